package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.assertFails;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.catalog.ListedTable;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Identity columns, checks and upserts, with several connections and with rows from outside. */
class IdentityTest {
  private final Session one = Session.open("", DEFAULTS);
  private final Session other = one.database().connect(DEFAULTS);

  @BeforeEach
  void createTable() {
    run(
        one,
        "CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n INTEGER CHECK (n > 0))");
  }

  @AfterEach
  void close() {
    one.close();
  }

  @Test
  void transactionsThatInsertAtOnceGetDifferentValuesAndAllCommit() {
    IntStream.range(0, 4)
        .parallel()
        .forEach(
            client -> {
              try (Session session = one.database().connect(DEFAULTS)) {
                for (int i = 0; i < 50; i++) {
                  run(session, "BEGIN");
                  run(session, "INSERT INTO t (n) VALUES (1), (2)");
                  run(session, i % 5 == 0 ? "ROLLBACK" : "COMMIT");
                }
              }
            });
    assertThat(run(one, "SELECT count(DISTINCT id) FROM t")).isEqualTo("320");
    assertThat(run(one, "INSERT INTO t DEFAULT VALUES RETURNING id")).isEqualTo("401");
  }

  @Test
  void rowsCannotBeCommittedPastARestartOrANewCheck() {
    for (String change : List.of("ALTER COLUMN id RESTART", "ADD CHECK (n < 5)")) {
      run(one, "BEGIN");
      run(one, "INSERT INTO t (n) VALUES (9)");
      run(other, "ALTER TABLE t " + change);
      assertFails(ErrorCode.WRITE_CONFLICT, one::commit);
    }
  }

  @Test
  void theSecondOfTwoUpsertsOfANewKeyMustRunAgain() {
    run(one, "CREATE TABLE c (k INTEGER PRIMARY KEY, n INTEGER)");
    String upsert = "INSERT INTO c VALUES (1, 1) ON CONFLICT DO UPDATE SET n = n + 1 RETURNING n";
    run(one, "BEGIN");
    assertThat(run(one, upsert)).isEqualTo("1");
    assertThat(run(other, upsert)).isEqualTo("1");
    assertFails(ErrorCode.WRITE_CONFLICT, one::commit);
    assertThat(run(one, upsert)).isEqualTo("2");
  }

  @Test
  void appendedRowsAreNumberedAndChecked() {
    assertThat(append("n", 3)).isOne();
    assertFails(ErrorCode.CHECK_VIOLATION, () -> append("n", 0));
    assertFails(ErrorCode.GENERATED_ALWAYS, () -> append("id", 9));
    assertThat(run(one, "SELECT * FROM t")).isEqualTo("1,3");
  }

  @Test
  void copyKeepsTheValuesThatAFileHasAndChecksItsRows(@TempDir Path folder) throws IOException {
    Session session = one.database().connect(Settings.of(Map.of("files", folder.toString())));
    Path file = folder.resolve("t.csv");
    Files.writeString(file, "id,n\n70,1\n");
    run(session, "COPY t FROM '" + file + "' (HEADER)");
    Files.writeString(file, "n\n2\n");
    run(session, "COPY t (n) FROM '" + file + "' (HEADER)");
    Files.writeString(file, "n\n3\n0\n");
    assertFails(
        ErrorCode.CHECK_VIOLATION, () -> run(session, "COPY t (n) FROM '" + file + "' (HEADER)"));
    assertThat(run(session, "SELECT * FROM t")).isEqualTo("70,1;1,2");
  }

  private long append(String column, int value) {
    List<Field> fields = List.of(new Field(column, DataType.INTEGER, true));
    return one.append("t", new ListedTable(fields, List.of(List.of(value))), new Cancellation());
  }
}
