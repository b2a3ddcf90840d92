package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that differ between the files of one table. */
class DriftTest extends FileFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      1 | 5000000000 | BIGINT | 1 | 5000000000
      1 | 2.5::DOUBLE | DOUBLE | 1.0 | 2.5
      1.5::DECIMAL(9, 1) | 2.25::DECIMAL(4, 2) | DECIMAL | 1.50 | 2.25
      9000000000000000000 | 2.25::DECIMAL(4, 2) | DECIMAL | 9000000000000000000.00 | 2.25
      1.5::DECIMAL(4, 1) | 2.25::DOUBLE | DOUBLE | 1.5 | 2.25
      DATE '2026-01-02' | TIMESTAMP '2026-01-02 03:04:05' | TIMESTAMP | 2026-01-02 00:00:00 | 2026-01-02 03:04:05
      """)
  void typesWidenInEitherOrder(String one, String other, String type, String first, String second)
      throws SQLException {
    for (String format : List.of("parquet", "arrow")) {
      run("COPY (SELECT %s AS v) TO '@/a.%s'".formatted(one, format));
      run("COPY (SELECT %s AS v) TO '@/b.%s'".formatted(other, format));
      String from = " FROM read_%1$s(['@/b.%1$s', '@/a.%1$s'])".formatted(format);

      assertThat(columns("SELECT v" + from)).startsWith("v " + type);
      assertThat(rows("SELECT v" + from)).containsExactly(second, first);
      assertThat(rows("SELECT v FROM '@/*." + format + "'")).containsExactly(first, second);
      assertThat(rows("SELECT v" + from + " WHERE v < " + other))
          .hasSize(one.startsWith("9") ? 0 : 1);
      assertThat(rows("SELECT v" + from + " WHERE v = " + one)).containsExactly(first);
    }
  }

  @Test
  void aValueThatTheWiderTypeWouldRoundIsAnError() throws SQLException {
    run("COPY (SELECT 9007199254740993 AS v) TO '@/a.parquet'");
    run("COPY (SELECT 0.5::DOUBLE AS v) TO '@/b.parquet'");

    assertThat(error("SELECT v FROM '@/*.parquet'"))
        .startsWith("22003")
        .contains("a.parquet", "9007199254740993");
  }

  @Test
  void onlyAColumnThatIsUsedCausesAnError() throws SQLException {
    run("COPY (SELECT 1 AS id, 1 AS odd, 1 AS gone) TO '@/a.parquet'");
    run("COPY (SELECT 'x' AS odd, 2 AS id, 2 AS added) TO '@/b.parquet'");

    assertThat(rows("SELECT id FROM '@/*.parquet'")).containsExactly("1", "2");
    assertThat(error("SELECT odd FROM '@/*.parquet'"))
        .contains("\"odd\"", "a.parquet", "b.parquet");
    assertThat(error("SELECT gone FROM '@/*.parquet'")).contains("\"gone\"", "union_by_name");
    assertThat(rows("SELECT gone, added FROM read_parquet('@/*.parquet', union_by_name = true)"))
        .containsExactly("1|null", "null|2");
  }

  @Test
  void aColumnOfOnlyNullsTakesTheOtherFilesType() throws SQLException {
    run("COPY (SELECT NULL::VARCHAR AS v) TO '@/a.parquet'");
    run("COPY (SELECT 3 AS v) TO '@/b.parquet'");

    assertThat(rows("SELECT count(*), sum(v) FROM '@/*.parquet'")).containsExactly("2|3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {'a': 1, 'b': 'x'} | {'B': 'y', 'a': 2.5, 'c': [1]} | {'a': 1.0, 'b': x, 'c': NULL} | {'a': 2.5, 'b': y, 'c': [1]}
      [{'a': 1}, NULL] | [{'z': {'q': 1}}] | [{'a': 1, 'z': NULL}, NULL] | [{'a': NULL, 'z': {'q': 1}}]
      MAP {1: 1, -2: NULL} | MAP {5000000000: 0.5} | {1=1.0, -2=NULL} | {5000000000=0.5}
      []::INTEGER[] | [{'a': 'x'}] | [] | [{'a': x}]
      [NULL, NULL]::DATE[] | ['x'] | [NULL, NULL] | [x]
      {'a': 1, 'b': NULL::INTEGER} | {'a': 2, 'b': 'x'} | {'a': 1, 'b': NULL} | {'a': 2, 'b': x}
      """)
  void thePartsOfNestedValuesWiden(String one, String other, String first, String second)
      throws SQLException {
    run("COPY (SELECT %s AS v) TO '@/a.parquet'".formatted(one));
    run("COPY (SELECT %s AS v) TO '@/b.parquet'".formatted(other));

    assertThat(rows("SELECT v FROM '@/*.parquet'")).containsExactly(first, second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void onlyAFieldThatIsUsedCausesAnError(String format) throws SQLException {
    run("COPY (SELECT {'id': 1, 'odd': 1} AS s) TO '@/a." + format + "'");
    run("COPY (SELECT {'odd': 'x', 'added': 5, 'id': 2} AS s) TO '@/b." + format + "'");

    assertThat(rows("SELECT s.id, s.added FROM '@'")).containsExactly("1|null", "2|5");
    assertThat(rows("SELECT s.id FROM '@' WHERE s.added IS NULL")).containsExactly("1");
    assertThat(error("SELECT s.odd FROM '@'"))
        .startsWith("42804")
        .contains("s.odd", "a." + format, "b." + format);
  }

  @Test
  void aPartThatNoFileFillsKeepsItsDeclaredType() throws SQLException {
    run("COPY (SELECT {'n': 1, 'day': NULL::DATE} AS s) TO '@/a.parquet'");
    run("COPY (SELECT {'n': 2.5::DOUBLE, 'day': NULL::DATE} AS s) TO '@/b.parquet'");

    assertThat(rows("SELECT DISTINCT typeof(s) FROM '@'"))
        .containsExactly("STRUCT(n DOUBLE, day DATE)");
  }

  @Test
  void csvFilesShareTheirTypesByName() throws IOException, SQLException {
    write("a.csv", "id,v,day\n1,1,03/04/2026\n");
    write("b.csv", "V,id,note\n2.5,2,x\n");

    assertThat(rows("SELECT id, v FROM '@/*.csv'")).containsExactly("1|1.0", "2|2.5");
    assertThat(rows("SELECT note FROM read_csv('@/*.csv', union_by_name = true)"))
        .containsExactly("null", "x");
    assertThat(error("SELECT day FROM '@/a.csv'")).contains("dateformat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet", "arrow"})
  void laterPartitionsMayWidenAndAddColumns(String format) throws SQLException {
    String to = ") TO '@/t' (APPEND, PARTITION_BY k, FORMAT " + format + ")";
    run("COPY (SELECT 1 AS k, 1 AS v" + to);
    run("COPY (SELECT 2 AS k, 2.5::DOUBLE AS v, 'x' AS brief" + to);
    run("COPY (SELECT 3 AS k, 3 AS v, 'y' AS kept" + to);

    for (int run = 0; run < 2; run++) {
      assertThat(rows("SELECT sum(v) FROM '@/t'")).containsExactly("6.5");
      assertThat(rows("SELECT v FROM '@/t' WHERE k = 2")).containsExactly("2.5");
      assertThat(rows("SELECT brief FROM '@/t' WHERE k = 2")).containsExactly("x");
      assertThat(rows("SELECT kept, k FROM '@/t' WHERE k = 3")).containsExactly("y|3");
      assertThat(rows("SELECT a.kept, b.brief FROM '@/t' a, '@/t' b WHERE a.k = 3 AND b.k = 2"))
          .containsExactly("y|x");
    }
    assertThat(rows("DESCRIBE SELECT * FROM '@/t'")).hasSize(4);
  }
}
