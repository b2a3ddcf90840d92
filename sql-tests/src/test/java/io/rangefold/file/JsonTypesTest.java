package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types that are inferred from files of JSON. */
class JsonTypesTest extends FileFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true;null | BOOLEAN | true;null
          -9223372036854775808;1 | BIGINT | -9223372036854775808;1
          10000000000000000000;1 | DECIMAL(38, 0) | 10000000000000000000;1
          1;0.30000000000000004;1e300 | DOUBLE | 1.0;0.30000000000000004;1e+300
          1.5;NaN;"-Infinity" | DOUBLE | 1.5;NaN;-Infinity
          9007199254740993;0.5 | DECIMAL(38, 1) | 9007199254740993.0;0.5
          12345678901234567.89;1e-3 | DECIMAL(38, 3) | 12345678901234567.890;0.001
          1e400;1 | JSON | 1e400;1
          0.1234567890123456789;1e30;NaN | JSON | 0.1234567890123456789;1e30;"NaN"
          "NaN";"12" | VARCHAR | NaN;12
          "Infinity" | VARCHAR | Infinity
          1;"1" | JSON | 1;"1"
          null | VARCHAR | null
          "2026-04-03" | DATE | 2026-04-03
          "2026-04-03";"2026-02-30" | VARCHAR | 2026-04-03;2026-02-30
          "10:30:00.5" | TIME | 10:30:00.5
          "2026-04-03";"2026-04-03T10:30" | TIMESTAMP | 2026-04-03 00:00:00;2026-04-03 10:30:00
          "2026-04-03T10:30:00.123456789" | TIMESTAMP_NS | 2026-04-03 10:30:00.123456789
          "2026-04-03T10:30:00.1234567891" | VARCHAR | 2026-04-03T10:30:00.1234567891
          "2026-04-03T10:30:00Z";"2026-04-03 10:30:00+02:00" | TIMESTAMPTZ | 2026-04-03 10:30:00+00;2026-04-03 08:30:00+00
          "2026-04-03T10:30:00Z";"2026-04-03T10:30:00" | VARCHAR | 2026-04-03T10:30:00Z;2026-04-03T10:30:00
          [];[[1]];[null, [2.5]] | DOUBLE[][] | [];[[1.0]];[NULL, [2.5]]
          [1];{"a": 1} | JSON | [1];{"a":1}
          {"b": 1};{};{"a": [], "b": 2} | STRUCT(b BIGINT, a VARCHAR[]) | {'b': 1, 'a': NULL};{'b': NULL, 'a': NULL};{'b': 2, 'a': []}
          {"a": 1, "A": 2} | MAP(VARCHAR, BIGINT) | {a=1, A=2}
          {} | MAP(VARCHAR, JSON) | {}
          """)
  void aColumnGetsATypeThatKeepsEveryValue(String values, String type, String expected)
      throws IOException, SQLException {
    write(
        "a.json",
        Stream.of(values.split(";", -1))
            .map(value -> "{\"v\": " + value + "}\n")
            .collect(Collectors.joining()));
    run("SET TimeZone = 'UTC'");

    assertThat(rows("SELECT DISTINCT typeof(v) FROM '@/a.json'")).containsExactly(type);
    assertThat(String.join(";", rows("SELECT CAST(v AS TEXT) FROM '@/a.json'")))
        .isEqualTo(expected);
  }

  @Test
  void keysThatAreDataMakeAMap() throws IOException, SQLException {
    write(
        "a.json",
        IntStream.range(0, 201)
            .mapToObj(i -> "{\"m\": {\"k%d\": {\"n\": %d}}}\n".formatted(i, i))
            .collect(Collectors.joining()));

    assertThat(rows("SELECT typeof(m), MAX(m['k7'].n) FROM '@/a.json' GROUP BY 1"))
        .containsExactly("MAP(VARCHAR, STRUCT(n BIGINT))|7");
  }

  @Test
  void keysThatDifferOnlyInCaseAreColumnsOfTheirOwn() throws IOException, SQLException {
    write("a.json", "{\"e\": 1, \"E\": 2, \"\": 3}");

    assertThat(columns("SELECT * FROM '@/a.json'"))
        .isEqualTo("e BIGINT, E_1 BIGINT, column2 BIGINT");
    assertThat(rows("SELECT * FROM '@/a.json'")).containsExactly("1|2|3");
    assertThat(rows("SELECT * FROM read_json('@/a.json', columns = {'E': 'INT'})"))
        .containsExactly("2");
  }

  @Test
  void optionsOverrideInference() throws IOException, SQLException {
    write(
        "a.json", "{\"d\": \"2026-04-03\", \"s\": {\"n\": 1.50, \"l\": [1]}, \"x\": 1, \"x\": 2}");

    assertThat(
            rows(
                "SELECT typeof(d), s.n FROM read_json('@/a.json', types = {'d': 'TEXT', 's': 'STRUCT(n DECIMAL(3, 2), l JSON)'})"))
        .containsExactly("VARCHAR|1.50");
    assertThat(rows("SELECT typeof(s) FROM read_json('@/a.json', maximum_depth = 2)"))
        .containsExactly("STRUCT(n DOUBLE, l JSON)");
    assertThat(error("SELECT * FROM read_json('@/a.json', types = 'z INT')")).startsWith("42703");
  }

  @Test
  void theAliasOfAFileIsItsRowEvenWithOneColumn() throws IOException, SQLException {
    write("a.json", "{\"a\": 1}");

    assertThat(rows("SELECT to_json(t) FROM read_json('@/a.json') t")).containsExactly("{\"a\":1}");
  }

  @Test
  void whatIsTooDeepForATypeStaysJson() throws IOException, SQLException {
    write("a.json", "{\"a\":".repeat(900) + "7" + "}".repeat(900));

    assertThat(rows("SELECT to_json(a) ->> ('$' || repeat('.a', 899)) FROM '@/a.json'"))
        .containsExactly("7");
  }

  @Test
  void lateValuesAndKeysWidenTheTypesOrFail() throws IOException, SQLException {
    String record =
        "{\"n\": 1, \"s\": {\"a\": 1}, \"none\": null, \"day\": \"2026-04-25\", \"pad\": \""
            + "x".repeat(1000)
            + "\"}\n";
    String early = record.repeat(33_000);
    write("a.json", early + "{\"n\": 1.5, \"s\": {\"b\": 2}, \"none\": 3}\n");

    assertThat(rows("SELECT SUM(n) FROM '@/a.json'")).containsExactly("33001.5");
    assertThat(rows("SELECT SUM(s.b) FROM '@/a.json'")).containsExactly("2");
    assertThat(rows("SELECT SUM(none) FROM '@/a.json'")).containsExactly("3");
    assertThat(rows("SELECT COUNT(DISTINCT s) FROM '@/a.json'")).containsExactly("2");
    assertThat(error("SELECT n FROM '@/a.json'"))
        .contains("line 33001, field \"n\"", "1.5", "sample_size = -1");
    assertThat(rows("SELECT n FROM read_json('@/a.json', sample_size = -1)")).endsWith("1.5");

    write("a.json", early + "{\"s\": {\"b\": 2}, \"day\": \"never\"}\n");
    assertThat(rows("SELECT s.* FROM '@/a.json' WHERE n IS NULL")).containsExactly("null|2");
    assertThat(rows("SELECT UNNEST(s) FROM '@/a.json' WHERE n IS NULL")).containsExactly("null|2");
    assertThat(rows("SELECT COUNT(*) FROM '@/a.json' WHERE day = 'never'")).containsExactly("1");

    write("a.json", early + "{\"late\": true}\n");
    assertThat(rows("SELECT n FROM '@/a.json'")).hasSize(33_001);
    run("CREATE TABLE t AS SELECT * EXCLUDE (pad) FROM '@/a.json'");
    assertThat(rows("SELECT COUNT(late) FROM t")).containsExactly("1");
    assertThat(error("SELECT * FROM '@/a.json'"))
        .contains("line 33001", "late", "sample_size = -1");
  }
}
