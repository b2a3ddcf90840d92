package io.rangefold.jdbc;

import static java.sql.Statement.NO_GENERATED_KEYS;
import static java.sql.Statement.RETURN_GENERATED_KEYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** RETURNING, and the keys that JDBC asks for. */
class GeneratedKeysTest extends JdbcTest {
  @BeforeEach
  void createTable() throws SQLException {
    statement.execute(
        """
        CREATE TABLE t (
          "order" INTEGER UNIQUE, id BIGINT GENERATED ALWAYS AS IDENTITY, n INTEGER DEFAULT 7 CHECK (n > 0))""");
  }

  @Test
  void returningIsAResultOfAQueryAndTheKeysOfAnUpdate() throws SQLException {
    assertThat(rows("INSERT INTO t VALUES (5, DEFAULT, 1) RETURNING id, n")).containsExactly("1|1");
    assertThat(statement.execute("UPDATE t SET n = 2 RETURNING n")).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.executeUpdate("DELETE FROM t RETURNING n")).isOne();
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("2");
    assertThat(statement.executeUpdate("INSERT INTO t DEFAULT VALUES", NO_GENERATED_KEYS)).isOne();
    assertThat(rows(statement.getGeneratedKeys())).isEmpty();
  }

  @Test
  void theChangeIsMadeWhetherOrNotItsRowsAreRead() throws SQLException {
    statement.setMaxRows(1);
    statement.executeQuery("INSERT INTO t (n) SELECT 1 FROM range(5000) RETURNING id").close();
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("5000");
  }

  @Test
  void keysAreTheIdentityOrThePrimaryKeyOrThoseThatAreListed() throws SQLException {
    assertThat(
            statement.execute("INSERT INTO t (n) VALUES (1), (2); -- two", RETURN_GENERATED_KEYS))
        .isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("1", "2");
    statement.executeUpdate("UPDATE t SET \"order\" = -id -- all", new String[] {"N", "order"});
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("1|-1", "2|-2");
    statement.executeUpdate("INSERT INTO t DEFAULT VALUES", new int[] {3, 2});
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("7|3");
    statement.executeUpdate(
        "CREATE TABLE u (k VARCHAR DEFAULT 'x' PRIMARY KEY)", RETURN_GENERATED_KEYS);
    statement.executeUpdate("INSERT INTO u DEFAULT VALUES", RETURN_GENERATED_KEYS);
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("x");
    assertFails("42703", () -> statement.executeUpdate("DELETE FROM t", new String[] {"n; --"}));
    assertFails("07009", () -> statement.executeUpdate("DELETE FROM t", new int[] {4}));
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("3");
  }

  @Test
  void aBatchGivesItsKeysInOrder() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (n) VALUES (?)", RETURN_GENERATED_KEYS);
    for (int n = 1; n <= 3000; n++) {
      insert.setInt(1, n);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).hasSize(3000).containsOnly(1);
    assertThat(rows(insert.getGeneratedKeys()))
        .isEqualTo(IntStream.rangeClosed(1, 3000).mapToObj(String::valueOf).toList());
    assertThat(rows("SELECT count(*) FROM t WHERE id = n")).containsExactly("3000");
  }

  @Test
  void eachRowOfABatchSeesThoseBeforeIt() throws SQLException {
    PreparedStatement upsert =
        connection.prepareStatement(
            """
            INSERT INTO t ("order", n) VALUES (?, ?)
            ON CONFLICT DO UPDATE SET n = n + excluded.n WHERE n < 5 RETURNING n, ? + 0""");
    int[][] values = {{1, 2, 10}, {1, 3, 20}, {1, 4, 30}, {2, 1, 40}};
    for (int[] row : values) {
      for (int i = 0; i < row.length; i++) {
        upsert.setInt(i + 1, row[i]);
      }
      upsert.addBatch();
    }
    assertThat(upsert.executeBatch()).containsExactly(1, 1, 0, 1);
    assertThat(rows(upsert.getGeneratedKeys())).containsExactly("2|10", "5|20", "1|40");
  }

  @Test
  void aBatchOfUpsertsMayRepeatItsKeys() throws SQLException {
    PreparedStatement upsert =
        connection.prepareStatement(
            """
            INSERT INTO t ("order", n) VALUES (?, 1)
            ON CONFLICT DO UPDATE SET n = n + excluded.n RETURNING "order", n""");
    Random random = new Random(1);
    Map<Integer, Integer> model = new HashMap<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      int key = random.nextInt(i < 50 ? 2 : 2000);
      expected.add(key + "|" + model.merge(key, 1, Integer::sum));
      upsert.setInt(1, key);
      upsert.addBatch();
    }
    assertThat(upsert.executeBatch()).hasSize(1500).containsOnly(1);
    assertThat(rows(upsert.getGeneratedKeys())).isEqualTo(expected);
    assertThat(rows("SELECT count(*), sum(n) FROM t")).containsExactly(model.size() + "|1500");
  }

  @Test
  void aBatchOfUpsertsTestsOnlyTheRowsThatItStores() throws SQLException {
    connection
        .createStatement()
        .execute("CREATE TABLE stock (k INT PRIMARY KEY, v INT NOT NULL CHECK (v >= 0))");
    upsertBatch("v = v + coalesce(excluded.v, 0)", 1, 5, 1, -2, 2, 1, 2, null);
    assertThat(rows("SELECT * FROM stock ORDER BY k")).containsExactly("1|3", "2|1");
  }

  @Test
  void eachUpsertOfABatchSeesTheEarlierOnesThroughAMacro() throws SQLException {
    connection
        .createStatement()
        .execute(
            "CREATE TABLE stock AS FROM (VALUES (1, 1), (2, 2)) s(k, v); ALTER TABLE stock ADD UNIQUE (k); CREATE MACRO top() AS (SELECT max(v) FROM stock)");
    upsertBatch("v = top() + excluded.v", 1, 10, 2, 10);
    assertThat(rows("SELECT * FROM stock ORDER BY k")).containsExactly("1|12", "2|22");
  }

  @Test
  void aBatchOfUpsertsCannotSwapTheValuesOfAnotherKey() throws SQLException {
    connection
        .createStatement()
        .execute(
            "CREATE TABLE stock (k INT PRIMARY KEY, v INT UNIQUE); INSERT INTO stock VALUES (1, 1), (2, 2)");
    assertThatThrownBy(() -> upsertBatch("v = excluded.v", 1, 2, 2, 1))
        .hasMessageContaining("Duplicate key (v) = (2)");
  }

  private void upsertBatch(String assignment, Integer... pairs) throws SQLException {
    PreparedStatement upsert =
        connection.prepareStatement(
            "INSERT INTO stock VALUES (?, ?) ON CONFLICT (k) DO UPDATE SET " + assignment);
    for (int i = 0; i < pairs.length; i += 2) {
      upsert.setObject(1, pairs[i]);
      upsert.setObject(2, pairs[i + 1]);
      upsert.addBatch();
    }
    upsert.executeBatch();
  }

  @Test
  void aBatchThatFailsACheckChangesNothing() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (n) VALUES (?)", RETURN_GENERATED_KEYS);
    for (int n = 2; n >= 0; n--) {
      insert.setInt(1, n);
      insert.addBatch();
    }
    assertFails("23514", insert::executeBatch);
    assertThat(rows(insert.getGeneratedKeys())).isEmpty();
    assertThat(rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aMergeTakesItsSourceFromParameters() throws SQLException {
    for (String source : new String[] {"(VALUES (?, ?)) s(k, v)", "(SELECT ? AS k, ? AS v) s"}) {
      PreparedStatement merge =
          connection.prepareStatement(
              """
              MERGE INTO t USING %s ON t."order" = s.k WHEN MATCHED THEN UPDATE SET n = n + v
              WHEN NOT MATCHED THEN INSERT ("order", n) VALUES (k, v) RETURNING n"""
                  .formatted(source));
      merge.setInt(1, source.length());
      merge.setInt(2, 4);
      assertThat(rows(merge.executeQuery())).containsExactly("4");
      assertThat(rows(merge.executeQuery())).containsExactly("8");
    }
  }

  @Test
  void metadataShowsTheIdentity() throws SQLException {
    assertThat(rows(connection.getMetaData().getColumns(null, null, "t", null), "IS_AUTOINCREMENT"))
        .containsExactly("NO", "YES", "NO");
  }
}
