package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTypesTest extends FileFixture {
  private static final String VALUES = "SELECT v FROM '@/a.csv'";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 & -2 & +3                                 | BIGINT      | 1 & -2 & 3
          -9223372036854775808                        | BIGINT      | -9223372036854775808
          9223372036854775808 & 1                     | DECIMAL     | 9223372036854775808 & 1
          100000000000000000000                       | DECIMAL     | 100000000000000000000
          9007199254740993 & 0.5                      | DECIMAL     | 9007199254740993.0 & 0.5
          12345678901234567.89 & 1                    | DECIMAL     | 12345678901234567.89 & 1.00
          123456789012345678901234567890123456789     | VARCHAR     | 123456789012345678901234567890123456789
          0.30000000000000004 & 1e3 & .5 & NaN & -inf | DOUBLE      | 0.30000000000000004 & 1000.0 & 0.5 & NaN & -Infinity
          00123 & 5                                   | VARCHAR     | 00123 & 5
          +4930123456 & 5                             | VARCHAR     | +4930123456 & 5
          1e999 & 1e-999                              | VARCHAR     | 1e999 & 1e-999
          Nan & Inf                                   | VARCHAR     | Nan & Inf
          1 & n/a                                     | VARCHAR     | 1 & n/a
          1.234 & 2.500                               | DOUBLE      | 1.234 & 2.5
          1,234 & 1,234,567                           | BIGINT      | 1234 & 1234567
          1,234 & 2.5                                 | DOUBLE      | 1234.0 & 2.5
          1,234 & 2,5                                 | DOUBLE      | 1.234 & 2.5
          1.234,5 & 1 234,5 & 1.000                   | DOUBLE      | 1234.5 & 1234.5 & 1000.0
          (1.50) & 2.50- & −3.5                       | DOUBLE      | -1.5 & -2.5 & -3.5
          10.200.100.1 & 555 123 456                  | VARCHAR     | 10.200.100.1 & 555 123 456
          TRUE & false                                | BOOLEAN     | true & false
          03/04/2026 & 25/12/2026                     | DATE        | 2026-04-03 & 2026-12-25
          3/4/2026 & 12/25/2026                       | DATE        | 2026-03-04 & 2026-12-25
          03.04.2026 & 2026/4/3                       | DATE        | 2026-04-03 & 2026-04-03
          3 Apr 2026 & April 3, 2026 & 03-APR-2026    | DATE        | 2026-04-03 & 2026-04-03 & 2026-04-03
          2026-02-30                                  | VARCHAR     | 2026-02-30
          2026-04-03 & 2026-04-03T10:30               | TIMESTAMP   | 2026-04-03 00:00:00 & 2026-04-03 10:30:00
          4/13/2026 1:05 PM & 4/3/2026 12:00 AM       | TIMESTAMP   | 2026-04-13 13:05:00 & 2026-04-03 00:00:00
          2026-04-03T10:30:00+02:00                   | TIMESTAMPTZ | 2026-04-03 08:30:00+00
          2026-04-03 & infinity & -infinity           | DATE        | 2026-04-03 & infinity & -infinity
          infinity                                    | DATE        | infinity
          Infinity                                    | VARCHAR     | Infinity
          infinity & 1.5                              | DOUBLE      | Infinity & 1.5
          25/12/2026 9:05 & -Infinity                 | TIMESTAMP   | 2026-12-25 09:05:00 & -infinity
          2026-04-03 10:30:00.000001200 & infinity    | TIMESTAMP_NS | 2026-04-03 10:30:00.0000012 & infinity
          2026-04-03 & 1969-12-31T23:59:59.5000000    | TIMESTAMP_NS | 2026-04-03 00:00:00 & 1969-12-31 23:59:59.5
          2026-04-03T10:30:00.123456789+02:00         | TIMESTAMPTZ_NS | 2026-04-03 08:30:00.123456789+00
          9999-12-31 23:59:59.0000000                 | TIMESTAMP   | 9999-12-31 23:59:59
          2026-04-03 10:30:00.0000001 & 9999-12-31    | VARCHAR     | 2026-04-03 10:30:00.0000001 & 9999-12-31
          2026-04-03 10:30:00.0000000001              | VARCHAR     | 2026-04-03 10:30:00.0000000001
          10:30:00.0000001                            | VARCHAR     | 10:30:00.0000001
          9:05 & 23:59:59.5                           | TIME        | 09:05:00 & 23:59:59.5
          """)
  void typesAreInferredWithoutLoss(String cells, String type, String values)
      throws IOException, SQLException {
    writeColumn(cells.split(" & "));

    assertThat(columns(VALUES)).isEqualTo("v " + type);
    assertThat(rows(VALUES)).containsExactly(values.split(" & "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DOUBLE        | 0 & -12.50 & 0.001 & 999999999999999 & 0.30000000000000004 & -0.0
          DECIMAL(4, 2) | 0 & -99.99 & 1.5 & 0.005 & 100 & 2026-04-03
          INTEGER       | -2147483648 & 2147483648 & 7.5 & -
          TINYINT       | 127 & 128
          DATE          | 2024-02-29 & 2026-02-29 & 2026-1x-01 & 2026-04-03 10:30:00
          TIMESTAMP     | 1969-12-31T23:59:59 & 2026-04-03 24:00:01 & 2026-04-03 & 12 & 2026-04-03 10:30:00.1234567
          TIMESTAMP_NS  | 1677-09-21 00:12:43.145224194 & 2262-04-11 23:47:16.854775806 & 2262-04-12 & -infinity
          """)
  void aDeclaredTypeReadsAsACastDoes(String type, String cells) throws IOException {
    for (String cell : cells.split(" & ", -1)) {
      write("a.csv", "id,v\n1," + cell + "\n");

      assertThat(outcome("SELECT v FROM read_csv('@/a.csv', types = 'v " + type + "')"))
          .as(cell)
          .isEqualTo(outcome("SELECT CAST('" + cell + "' AS " + type + ")"));
    }
  }

  @Test
  void printedDoublesStayDoubles() throws IOException, SQLException {
    run(
        "CREATE TABLE t AS SELECT sin(n) * 10 ^ (n % 40 - 20) AS v FROM generate_series(1, 5000) s(n)");
    run("COPY t TO '@/a.csv'");

    assertThat(columns(VALUES)).isEqualTo("v DOUBLE");
    assertThat(rows(VALUES)).isEqualTo(rows("SELECT v FROM t"));
  }

  @Test
  void anAmbiguousDateNamesTheOptionThatSettlesIt() throws IOException, SQLException {
    writeColumn("03/04/2026", "05/05/2026");

    assertThat(error(VALUES)).contains("a.csv", "'03/04/2026'", "\"v\"", "dateformat");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', dateformat = '%d/%m/%Y')"))
        .startsWith("2026-04-03");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', dateformat = '%m/%d/%Y')"))
        .startsWith("2026-03-04");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', all_varchar = true)"))
        .startsWith("03/04/2026");
  }

  @ParameterizedTest
  @CsvSource({"%d-%b-%Y, 03-Apr-2026", "%Y%m%d, 20260403"})
  void aFormatWithoutAnOrderOfDayAndMonthSettlesNone(String format, String day)
      throws IOException, SQLException {
    String sql = "SELECT * FROM read_csv('@/a.csv', dateformat = '" + format + "')";
    write("a.csv", "a,b,c\n" + day + ",03/04/2026,25 Apr 2026\n");

    assertThat(rows(sql)).containsExactly("2026-04-03|03/04/2026|2026-04-25");
  }

  @Test
  void aFormatKeepsNanoseconds() throws IOException, SQLException {
    writeColumn("3.4.26 10h30m00.000000012", "infinity");

    assertThat(rows("SELECT v FROM read_csv('@/a.csv', timestampformat = '%d.%m.%y %Hh%Mm%S.%n')"))
        .containsExactly("2026-04-03 10:30:00.000000012", "infinity");
  }

  @Test
  void formatsReadOtherSpellings() throws IOException, SQLException {
    write("a.csv", "day,time,usual\n20260403,3.4.26 10h30,2026-01-02\n");
    String sql =
        "SELECT * FROM read_csv('@/a.csv', dateformat = '%Y%m%d', timestampformat = '%d.%m.%y %Hh%M')";

    assertThat(rows(sql)).containsExactly("2026-04-03|2026-04-03 10:30:00|2026-01-02");
  }

  @Test
  void anAmbiguousNumberNamesTheOptionThatSettlesIt() throws IOException, SQLException {
    writeColumn("1,234", "5");

    assertThat(error(VALUES)).contains("'1,234'", "decimal_separator");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', decimal_separator = '.')"))
        .startsWith("1234");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', decimal_separator = ',')"))
        .startsWith("1.234");

    write("a.csv", "price;v\n2,5;1.234\n");
    assertThat(error(VALUES)).contains("'1.234'", "decimal_separator");
    write("a.csv", "id;v\n1;1.200\n2;15\n");
    assertThat(error(VALUES)).contains("'1.200'", "decimal_separator");
    write("a.csv", "id;v\n1;1.200\n2;15.000\n");
    assertThat(rows(VALUES)).containsExactly("1.2", "15.0");
  }

  @Test
  void emptyTextIsAMissingNumberOnlyAmongQuotedNumbers() throws IOException, SQLException {
    write("a.csv", "a,b\n\"1\",1\n\"\",\"\"\n");

    assertThat(columns("SELECT * FROM '@/a.csv'")).isEqualTo("a BIGINT, b VARCHAR");
    assertThat(rows("SELECT * FROM '@/a.csv'")).containsExactly("1|1", "null|");
  }

  @Test
  void declaredTypesOverrideInference() throws IOException, SQLException {
    write("a.csv", "zip,price,n\n12345,1.50,12.0\n");
    String sql =
        "SELECT * FROM read_csv('@/a.csv', types = 'ZIP VARCHAR, price DECIMAL(9, 2), n INTEGER')";

    assertThat(columns(sql)).isEqualTo("zip VARCHAR, price DECIMAL, n INTEGER");
    assertThat(rows(sql)).containsExactly("12345|1.50|12");
    write("a.csv", "zip,price,n\n12345,1.50,12.5\n");
    assertThat(error(sql)).contains("a.csv", "line 2", "\"n\"", "'12.5'", "INTEGER");
  }

  @Test
  void aValueBeyondTheSampleWidensTheTypeOrNamesItsPlace() throws IOException, SQLException {
    int rows = 34_000;
    write("a.csv", "v,filler\n" + ("1," + "x".repeat(1000) + "\n").repeat(rows) + "0.5,x\n");

    assertThat(rows("SELECT SUM(v) FROM '@/a.csv'")).containsExactly(rows + ".5");
    assertThat(error(VALUES)).contains("a.csv", "line " + (rows + 2), "\"v\"", "sample_size = -1");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', sample_size = -1)")).endsWith("0.5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"567,488 433,399,120", "12,105 3,7"})
  void commasBetweenTabsMayMakeLists(String cells) throws IOException, SQLException {
    write("a.csv", "id\tv\n1\t" + cells.replace(" ", "\n2\t") + "\n");

    assertThat(error(VALUES)).contains("22018", "a list", "types", "decimal_separator");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', types = 'v VARCHAR')"))
        .containsExactly(cells.split(" "));
  }

  @Test
  void anAmountOrAnOptionMakesCommasBetweenTabsNumbers() throws IOException, SQLException {
    write("a.csv", "id\tv\n1\t1,234.5\n2\t12,105\n");
    assertThat(rows(VALUES)).containsExactly("1234.5", "12105.0");

    write("a.csv", "id\tv\n1\t12,000\n2\t4,500,250\n");
    assertThat(rows(VALUES)).containsExactly("12000", "4500250");

    write("a.csv", "price\tv\n1,05\t3,7\n");
    assertThat(rows("FROM '@/a.csv'")).containsExactly("1.05|3.7");

    write("a.csv", "id\tv\n1\t3,7\n");
    assertThat(rows("SELECT v FROM read_csv('@/a.csv', decimal_separator = ',')"))
        .containsExactly("3.7");
  }

  @Test
  void eachFileOfAGlobGivesItsOwnEvidence() throws IOException, SQLException {
    String both = "SELECT * FROM '@/*.csv'";
    write("a.csv", "v;day\n1,5;25/03/2026\n");
    write("b.csv", "v,day\n\"1,500\",2026-03-04\n");
    assertThat(error(both)).contains("b.csv", "'1,500'", "decimal_separator");

    write("b.csv", "v,day\n1.500,03/04/2026\n");
    assertThat(error(both)).contains("b.csv", "'03/04/2026'", "dateformat");

    write("b.csv", "v,day\n1.500,03/25/2026\n");
    assertThat(rows(both)).containsExactly("1.5|2026-03-25", "1.5|2026-03-25");
  }

  @Test
  void laterRowsAndFilesTypeWhatTheSampleLeftOpen() throws IOException, SQLException {
    String row = ",2026-04-03 10:30:00," + "x".repeat(1000) + "\n";
    write("a.csv", "v,ts,filler\n" + row.repeat(34_000) + "5,2026-04-03 10:30:00.000000001,x\n");

    assertThat(rows("SELECT SUM(v) FROM '@/a.csv'")).containsExactly("5");
    assertThat(rows("SELECT MAX(ts) FROM '@/a.csv'"))
        .containsExactly("2026-04-03 10:30:00.000000001");

    write("b.csv", "ts,v,filler\n2026-04-03 10:30:00.000000002Z,0.5,x\n");
    assertThat(columns("SELECT v, ts FROM '@/*.csv'")).isEqualTo("v DOUBLE, ts TIMESTAMPTZ_NS");
  }

  @Test
  void aLateDecimalCommaDecidesTheFirstRowsToo() throws IOException, SQLException {
    write("a.csv", "v;filler\n" + ("1.234;" + "x".repeat(1000) + "\n").repeat(34_000) + "0,5;x\n");

    assertThat(rows(VALUES + " LIMIT 1")).containsExactly("1234.0");
  }

  @Test
  void copyLearnsASpellingFromRowsBeyondTheSample() throws IOException, SQLException {
    run("CREATE TABLE t (n DOUBLE, day DATE, filler VARCHAR)");
    write("a.csv", ("1;;" + "x".repeat(1000) + "\n").repeat(3000) + "0,5;25/04/2026;x\n");
    run("COPY t FROM '@/a.csv'");

    assertThat(rows("SELECT SUM(n), MAX(day) FROM t")).containsExactly("3000.5|2026-04-25");
  }

  private String outcome(String sql) {
    try {
      return rows(sql).toString();
    } catch (SQLException e) {
      return e.getSQLState().substring(0, 2);
    }
  }

  private void writeColumn(String... cells) throws IOException {
    write("a.csv", "id,v\n1,\"" + String.join("\"\n1,\"", cells) + "\"\n");
  }
}
