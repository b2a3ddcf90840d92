package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nanoseconds, infinity and time zones in Parquet and Arrow files. */
class FileTimesTest extends FileFixture {
  private static final int JULIAN_1970 = 2_440_588;
  private static final int JULIAN_END_OF_9999 = 5_373_484;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void everyDigitAndBothInfinitiesComeBack(String format) throws SQLException {
    run(
        """
        CREATE TABLE t AS SELECT s::TIMESTAMP_NS AS n, s::TIMESTAMPTZ_NS AS nz,
          s::TIMESTAMP AS u, s::TIMESTAMPTZ AS uz, s::TIMESTAMP::DATE AS d
        FROM (VALUES ('1969-12-31 23:59:59.999999999'), ('infinity'), (NULL), ('-infinity')) v(s)""");
    run("COPY t TO '@/a." + format + "'");

    assertThat(columns("FROM '@/a." + format + "'")).isEqualTo(columns("FROM t"));
    assertThat(rows("FROM '@/a." + format + "'")).isEqualTo(rows("FROM t"));
  }

  @Test
  void duckDbReadsAndWritesTheSameWords() throws SQLException {
    String values =
        """
        SELECT s::TIMESTAMP_NS AS n, s::%s AS m, s::TIMESTAMP::DATE AS d
        FROM (VALUES ('2026-03-02 14:30:00.000000001'), ('infinity'), ('-infinity')) v(s)""";
    String texts = "SELECT n::VARCHAR, m::VARCHAR, d::VARCHAR FROM '@/%s.parquet'";
    run("COPY (" + values.formatted("TIMESTAMP") + ") TO '@/ours.parquet'");
    try (Connection duck = duckDb()) {
      run(duck, "COPY (" + values.formatted("TIMESTAMP_MS") + ") TO '@/theirs.parquet'");

      assertThat(rows(texts.formatted("theirs")))
          .isEqualTo(rows(duck, texts.formatted("ours")))
          .containsExactly(
              "2026-03-02 14:30:00.000000001|2026-03-02 14:30:00|2026-03-02",
              "infinity|infinity|infinity",
              "-infinity|-infinity|-infinity");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void aGlobHasTheFinestUnitOfItsFiles(String format) throws SQLException {
    run("COPY (SELECT TIMESTAMP '2026-01-01 00:00:00.000001' AS t) TO '@/1." + format + "'");
    run("COPY (SELECT TIMESTAMP_NS '2026-01-01 00:00:00.000001001' AS t) TO '@/2." + format + "'");
    run("COPY (SELECT TIMESTAMP 'infinity' AS t) TO '@/3." + format + "'");
    String all = "SELECT t FROM '@/*." + format + "'";

    assertThat(rows(all))
        .containsExactly("2026-01-01 00:00:00.000001", "2026-01-01 00:00:00.000001001", "infinity");
    assertThat(rows(all + " WHERE t = TIMESTAMP '2026-01-01 00:00:00.000001'")).hasSize(1);
    assertThat(rows(all + " WHERE t > TIMESTAMP '9999-01-01'")).containsExactly("infinity");

    run("COPY (SELECT TIMESTAMP '9999-01-01' AS t) TO '@/4." + format + "'");
    assertThat(error(all)).contains("22008", "4." + format, "\"t\"", "floor_nanoseconds");
    assertThat(rows("FROM read_%1$s('@/*.%1$s', floor_nanoseconds = true)".formatted(format)))
        .endsWith("2026-01-01 00:00:00.000001", "infinity", "9999-01-01 00:00:00");
  }

  @Test
  void rowGroupsAreSkippedByBoundsOfEitherPrecision() throws SQLException {
    run(
        """
        CREATE TABLE t AS SELECT CAST('1969-12-31 23:59:59.99999' || n AS TIMESTAMP_NS) AS ns,
          CAST('1969-12-31 23:59:59.99999' || n AS TIMESTAMP) AS us
        FROM generate_series(1000, 9999, 250) g(n)""");
    run("COPY t TO '@/a.parquet' (ROW_GROUP_SIZE 3)");

    for (String column : new String[] {"ns", "us"}) {
      for (String operator : new String[] {"<", "<=", "=", ">=", ">"}) {
        for (String bound :
            new String[] {
              "TIMESTAMP '1969-12-31 23:59:59.999994'",
              "TIMESTAMP_NS '1969-12-31 23:59:59.999994250'",
              "TIMESTAMP '9999-12-31'",
              "TIMESTAMP_NS '-infinity'"
            }) {
          String where = " WHERE " + column + operator + bound;
          assertThat(rows("FROM '@/a.parquet'" + where))
              .as(where)
              .isEqualTo(rows("FROM t" + where));
        }
      }
    }
  }

  @Test
  void aTimestampWithOnlyAConvertedTypeIsAnInstant() throws IOException, SQLException {
    copyResource("legacy_timestamp.parquet");
    run("SET time_zone = 'America/New_York'");

    assertThat(rows("SELECT ts FROM '@/legacy_timestamp.parquet'"))
        .contains("2026-02-28 21:00:00-05");
  }

  @Test
  void int96HasNanosecondsOnlyIfItsValuesDo() throws IOException, SQLException {
    writeInt96("(VALUES (0, 1000, %d), (0, 0, %d))".formatted(JULIAN_1970, JULIAN_END_OF_9999));
    assertThat(rows("FROM '@/a.parquet'"))
        .containsExactly("1970-01-01 00:00:00.000001", "9999-12-31 00:00:00");

    writeInt96("(VALUES (0, 1001, %d))".formatted(JULIAN_1970 - 1));
    assertThat(rows("FROM '@/a.parquet'")).containsExactly("1969-12-31 00:00:00.000001001");
  }

  @Test
  void int96ThatNoTypeHoldsNamesTheOptionThatReadsIt() throws IOException, SQLException {
    writeInt96("(VALUES (0, 1001, %d), (0, 0, %d))".formatted(JULIAN_1970, JULIAN_END_OF_9999));

    assertThat(rows("SELECT COUNT(*) FROM '@/a.parquet'")).containsExactly("2");
    assertThat(error("SELECT t FROM '@/a.parquet'")).contains("22008", "floor_nanoseconds");
    assertThat(rows("FROM read_parquet('@/a.parquet', floor_nanoseconds = true)"))
        .containsExactly("1970-01-01 00:00:00.000001", "9999-12-31 00:00:00");
  }

  @Test
  void int96WithNanosecondsBeyondTheSampleLosesNone() throws IOException, SQLException {
    writeInt96(
        "(SELECT 0, n / 70000, %d FROM generate_series(1, 70000) g(n))".formatted(JULIAN_1970));
    String last = "1970-01-01 00:00:00.000000001";

    assertThat(rows("SELECT MAX(t) FROM '@/a.parquet'")).containsExactly(last);
    assertThat(error("SELECT t FROM '@/a.parquet'")).contains("22008", "sample_size = -1");
    assertThat(rows("FROM read_parquet('@/a.parquet', sample_size = -1)")).endsWith(last);
  }

  @ParameterizedTest
  @EnumSource
  void theEndsOfEveryUnitAreInfinite(TimeUnit unit) throws IOException, SQLException {
    writeArrow(
        new ArrowType.Timestamp(unit, null), Long.MAX_VALUE, 0, -Long.MAX_VALUE, Long.MIN_VALUE);

    for (boolean floors : new boolean[] {false, true}) {
      assertThat(rows("FROM read_arrow('@/a.arrows', floor_nanoseconds = " + floors + ")"))
          .containsExactly("infinity", "1970-01-01 00:00:00", "-infinity", "-infinity");
    }
  }

  @Test
  void theLeastIntegerInParquetIsMinusInfinityInValuesAndBounds() throws IOException, SQLException {
    run(
        """
        COPY (SELECT d::INTEGER AS d, t::BIGINT AS t FROM (VALUES ('0', '0'),
          ('-2147483648', '-9223372036854775808')) v(d, t)) TO '@/a.parquet'""");
    ParquetFooter.edit(
        folder.resolve("a.parquet"),
        footer -> {
          footer.getSchema().get(1).setConverted_type(ConvertedType.DATE);
          footer.getSchema().get(2).setConverted_type(ConvertedType.TIMESTAMP_MICROS);
        });

    assertThat(rows("FROM '@/a.parquet' WHERE d = '-infinity' AND t = '-infinity'"))
        .containsExactly("-infinity|-infinity");
  }

  @Test
  void theEndsOfBothKindsOfDateAreInfinite() throws IOException, SQLException {
    writeArrow(new ArrowType.Date(DateUnit.MILLISECOND), Long.MAX_VALUE, Long.MIN_VALUE);
    Files.write(
        folder.resolve("b.arrows"),
        ArrowSamples.ofIntegers(
            new ArrowType.Date(DateUnit.DAY), 32, Integer.MAX_VALUE, Integer.MIN_VALUE));

    assertThat(rows("FROM '@/*.arrows'"))
        .containsExactly("infinity", "-infinity", "infinity", "-infinity");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void timesAndDurationsDropNanosecondsOnlyWhenAsked(boolean duration)
      throws IOException, SQLException {
    ArrowType type =
        duration
            ? new ArrowType.Duration(TimeUnit.NANOSECOND)
            : new ArrowType.Time(TimeUnit.NANOSECOND, 64);
    writeArrow(type, 2000);
    assertThat(rows("FROM '@/a.arrows'")).containsExactly("00:00:00.000002");

    writeArrow(type, 2001);
    assertThat(error("SELECT v FROM '@/a.arrows'"))
        .contains("22008", "a.arrows", "\"v\"", "2001 nanoseconds", "floor_nanoseconds");
    assertThat(rows("FROM read_arrow('@/a.arrows', floor_nanoseconds = true)"))
        .containsExactly("00:00:00.000002");
  }

  @Test
  void parquetTimesDropNanosecondsOnlyWhenAsked() throws SQLException {
    try (Connection duck = duckDb()) {
      run(duck, "COPY (SELECT '01:02:03.000004005'::TIME_NS AS t) TO '@/a.parquet'");
    }
    run("CREATE TABLE times (t TIME)");

    assertThat(error("COPY times FROM '@/a.parquet'")).contains("22008", "floor_nanoseconds");
    run("COPY times FROM '@/a.parquet' (FLOOR_NANOSECONDS true)");
    assertThat(rows("FROM times")).containsExactly("01:02:03.000004");
  }

  private void writeArrow(ArrowType type, long... values) throws IOException {
    Files.write(folder.resolve("a.arrows"), ArrowSamples.ofIntegers(type, 64, values));
  }

  /**
   * An INTERVAL is stored as three integers, as an INT96 is. The rows have the high and the low
   * half of the nanoseconds of the day, and the Julian day.
   */
  private void writeInt96(String rows) throws IOException, SQLException {
    run(
        """
        COPY (SELECT low * INTERVAL '1 month' + high * INTERVAL '1 day'
          + julian * INTERVAL '1 millisecond' AS t FROM %s v(high, low, julian)) TO '@/a.parquet'"""
            .formatted(rows));
    ParquetFooter.edit(
        folder.resolve("a.parquet"),
        footer -> {
          footer.getSchema().get(1).setType(Type.INT96).unsetConverted_type();
          footer
              .getRow_groups()
              .forEach(group -> group.getColumns().get(0).getMeta_data().setType(Type.INT96));
        });
  }
}
