package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that name and type CSV columns, and the types that only they can give. */
class CsvColumnsTest extends FileFixture {
  private static final String TYPES =
      "l VARCHAR[], s STRUCT(a INTEGER, \"b c\" DATE[]), m MAP(VARCHAR, DOUBLE), u UUID, j JSON";

  @Test
  void nestedValuesUuidsAndJsonSurviveARoundTrip() throws SQLException {
    run("CREATE TABLE t (" + TYPES + ")");
    run(
        """
        INSERT INTO t VALUES
          (['a,b', 'it''s', '"', '', NULL, 'NULL', ' [x] ', 'a' || chr(10), '\\'], {'a': 1, 'b c': [DATE '2026-01-02']},
           MAP {'k=1': 0.1, '': NULL}, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": [1, "x,y"]}'),
          (NULL, NULL, NULL, NULL, NULL),
          ([], {'a': NULL, 'b c': []}, MAP {}, NULL, '""')""");
    run("COPY t TO '@/t.csv'");
    run("CREATE TABLE u (" + TYPES + ")");
    run("COPY u FROM '@/t.csv'");

    List<String> expected = rows("SELECT * FROM t");
    assertThat(rows("SELECT * FROM u")).isEqualTo(expected);
    assertThat(rows("SELECT * FROM read_csv('@/t.csv', columns = '" + TYPES + "')"))
        .isEqualTo(expected);
    try (Connection duck = duckDb()) {
      run(
          duck,
          "CREATE TABLE t (" + TYPES + "); COPY t FROM '@/t.csv' (HEADER); COPY t TO '@/back.csv'");
    }
    assertThat(rows("SELECT * FROM read_csv('@/back.csv', types = '" + TYPES + "')"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"INTEGER[]", "STRUCT(a INTEGER)", "UUID", "JSON"})
  void aBadValueIsReportedWithItsPlace(String type) throws IOException {
    write("a.csv", "id,v\n1,\n2,[oops\n");

    assertThat(error("SELECT * FROM read_csv('@/a.csv', types = {'v': '" + type + "'})"))
        .contains("a.csv", "line 3", "\"v\"", "[oops");
  }

  @Test
  void namesReplaceTheHeaderOrStandForIt() throws IOException, SQLException {
    write("with.csv", "a,b,c\n1,x,2\n");
    write("without.csv", "1,x,2\n");

    assertThat(columns("SELECT * FROM read_csv('@/with.csv', names = ['id', 's'])"))
        .isEqualTo("id BIGINT, s VARCHAR, c BIGINT");
    assertThat(rows("SELECT id, n FROM read_csv('@/*.csv', names = ['id', 's', 'n'])"))
        .containsExactly("1|2", "1|2");
    assertThat(error("SELECT * FROM read_csv('@/with.csv', names = ['a', 'b', 'c', 'd'])"))
        .contains("with.csv");
  }

  @Test
  void columnsGiveNamesAndTypesByPosition() throws IOException, SQLException {
    write("with.csv", "a,b\n01,2\n");
    write("without.csv", "03,4\n");

    assertThat(
            rows(
                "SELECT zip, n FROM read_csv('@/*.csv', columns = {'zip': 'VARCHAR', 'n': 'DOUBLE'})"))
        .containsExactly("01|2.0", "03|4.0");
    assertThat(
            error(
                "SELECT * FROM read_csv('@/with.csv', columns = {'zip': 'VARCHAR'}, delim = ',')"))
        .contains("with.csv");
    assertThat(error("SELECT * FROM read_csv('@/with.csv', columns = {'zip': 'TEXT, n INTEGER'})"))
        .startsWith("22023");
  }

  @Test
  void newNamesDoNotTurnAHeaderOfTextIntoARow() throws IOException, SQLException {
    write("a.csv", "name,city\nAda,Rome\n");

    for (String option : List.of("names = ['n', 'c']", "columns = 'n TEXT, c TEXT'")) {
      String read = "FROM read_csv('@/a.csv', " + option;
      assertThat(error(read + ")")).contains("line 1 is ambiguous", "header = true");
      assertThat(rows(read + ", header = true)")).containsExactly("Ada|Rome");
      assertThat(rows(read + ", header = false)")).containsExactly("name|city", "Ada|Rome");
    }
    assertThat(rows("FROM read_csv('@/a.csv', names = ['NAME', 'CITY'])"))
        .containsExactly("Ada|Rome");
  }

  @Test
  void severalTextsMayMeanNull() throws IOException, SQLException {
    write("a.csv", "n,s\n1,NA\nNA,\"NA\"\n-,\n");

    assertThat(rows("SELECT n + 1, s FROM read_csv('@/a.csv', nullstr = ['NA', '-', ''])"))
        .containsExactly("2|null", "null|NA", "null|null");
    assertThat(error("COPY (SELECT 1) TO '@/b.csv' (NULLSTR ['a', 'b'])")).contains("one text");
  }
}
