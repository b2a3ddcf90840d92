package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nanoseconds and infinity, in parameters and results. */
class TimestampValuesTest extends JdbcTest {
  private static final LocalDateTime FINE = LocalDateTime.parse("2026-03-02T14:30:00.000001200");
  private static final LocalDateTime FAR = LocalDateTime.parse("9999-12-31T00:00");

  static Stream<Arguments> values() {
    return Stream.of(
        arguments("TIMESTAMP_NS", FINE, "2026-03-02 14:30:00.0000012"),
        arguments("TIMESTAMP_NS", Timestamp.valueOf(FINE), "2026-03-02 14:30:00.0000012"),
        arguments(
            "TIMESTAMPTZ(9)", Instant.ofEpochSecond(0, -1), "1969-12-31 23:59:59.999999999+00"),
        arguments(
            "TIMESTAMPTZ(9)",
            Timestamp.from(Instant.ofEpochSecond(0, 1)),
            "1970-01-01 00:00:00.000000001+00"),
        arguments(
            "TIMESTAMPTZ(9)", OffsetDateTime.parse(FINE + "Z"), "2026-03-02 14:30:00.0000012+00"),
        arguments("DATE", LocalDate.MAX, "infinity"),
        arguments("DATE", new Date(-9_223_372_036_832_400_000L), "-infinity"),
        arguments("TIMESTAMP", LocalDateTime.MIN, "-infinity"),
        arguments("TIMESTAMP", new Timestamp(9_223_372_036_825_200_000L), "infinity"),
        arguments("TIMESTAMP_NS", LocalDateTime.MAX, "infinity"),
        arguments("TIMESTAMPTZ", Instant.MAX, "infinity"),
        arguments("TIMESTAMPTZ", OffsetDateTime.MIN, "-infinity"),
        arguments("TIMESTAMPTZ", new Date(9_223_372_036_825_200_000L), "infinity"),
        arguments("TIMESTAMPTZ(9)", OffsetDateTime.MAX.toZonedDateTime(), "infinity"));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueGoesInAndComesBackUnchanged(String type, Object value, String text)
      throws SQLException {
    statement.execute("CREATE TABLE t (x " + type + ")");
    insert(value, value);
    assertThat(answer("SELECT x FROM t WHERE x = ?", value)).containsExactly(text, text);
    assertThat(first("FROM t").getObject(1, value.getClass())).isEqualTo(value);
  }

  @Test
  void aPlanThatMetOnlyFiniteTimesStillHandlesInfinity() throws SQLException {
    Statement writer = connection.createStatement();
    writer.execute(
        "CREATE TABLE spans (d DATE, ts TIMESTAMP);"
            + "INSERT INTO spans VALUES ('2026-03-08', '2026-03-08 10:00:01.5'), (NULL, NULL)");
    PreparedStatement parts =
        connection.prepareStatement(
            "SELECT concat(month(d), ' ', hour(ts), ' ', extract(second FROM ts), ' ',"
                + " date_diff('hour', d, ts)) FROM spans");
    PreparedStatement days = connection.prepareStatement("SELECT d - DATE '2026-03-01' FROM spans");
    assertThat(rows(parts.executeQuery())).containsExactly("3 10 1.5 10", "   ");
    assertThat(rows(days.executeQuery())).containsExactly("7", "null");

    writer.execute("UPDATE spans SET d = '-infinity', ts = 'infinity' WHERE d IS NULL");

    assertThat(rows(parts.executeQuery())).containsExactly("3 10 1.5 10", "   ");
    assertThatThrownBy(() -> rows(days.executeQuery()))
        .hasMessageContaining("Cannot subtract infinite");
  }

  @Test
  void aColumnDropsTheNanosecondsThatItLacks() throws SQLException {
    statement.execute("CREATE TABLE t (x TIMESTAMP)");
    insert(FINE, FAR, FINE.toString(), FINE.withNano(0));
    assertThat(rows("SELECT COUNT(*) FROM t WHERE x = '2026-03-02 14:30:00.000001'"))
        .containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource({"=,1", ">=,1", "<=,1", "<,0", ">,0", "<>,0"})
  void aRowIsFoundByTheTimeThatItWasWrittenWith(String comparison, String count)
      throws SQLException {
    statement.execute("CREATE TABLE t (x TIMESTAMP)");
    insert(FINE);
    for (Object bound : List.of(FINE, FINE.toString())) {
      assertThat(answer("SELECT COUNT(*) FROM t WHERE x " + comparison + " ?", bound))
          .containsExactly(count);
    }
  }

  @Test
  void nanosecondsCountInAComparison() throws SQLException {
    statement.execute("CREATE TABLE t (x TIMESTAMP_NS)");
    insert(FINE.minusNanos(1), FINE.plusNanos(800));
    PreparedStatement query = connection.prepareStatement("SELECT COUNT(*) FROM t WHERE x >= ?");
    for (Object bound : List.of(FINE, FINE.toString(), Timestamp.valueOf(FINE))) {
      query.setObject(1, bound, Types.TIMESTAMP);
      assertThat(rows(query.executeQuery())).containsExactly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TIMESTAMP_NS", "TIMESTAMPTZ(9)", "VARCHAR"})
  void aBatchKeepsNanosecondsThatItsFirstRowLacks(String type) throws SQLException {
    statement.execute("CREATE TABLE t (x " + type + ")");
    insert(FINE.withNano(0), FINE, FINE);
    assertThat(rows("SELECT COUNT(*) FROM t WHERE x::VARCHAR LIKE '%.0000012%'"))
        .containsExactly("2");
  }

  @Test
  void aYearBeyondNanosecondsComparesWithThemButIsNotStored() throws SQLException {
    statement.execute("CREATE TABLE t (x TIMESTAMP_NS)");
    insert(FINE);
    for (Object bound : List.of(FAR, FAR.toString(), FAR.toLocalDate(), FAR.minusNanos(1))) {
      assertThat(answer("SELECT COUNT(*) FROM t WHERE x < ?", bound)).containsExactly("1");
    }
    assertFails("22008", () -> insert(FINE, FAR));
  }

  @Test
  void oneStatementServesValuesWithAndWithoutNanoseconds() throws SQLException {
    assertThat(answer("SELECT ?", FAR)).containsExactly("9999-12-31 00:00:00");
    assertThat(answer("SELECT ?", FINE)).containsExactly("2026-03-02 14:30:00.0000012");
    assertThat(answer("SELECT ?", FAR)).containsExactly("9999-12-31 00:00:00");
  }

  @Test
  void gettersKeepNanosecondsFromOneKindToTheOther() throws SQLException {
    ResultSet result = first("SELECT TIMESTAMP_NS '" + FINE + "', TIMESTAMP 'infinity'");
    assertThat(result.getObject(1)).isEqualTo(Timestamp.valueOf(FINE));
    assertThat(result.getObject(1, Instant.class)).isEqualTo(FINE + "Z");
    assertThat(result.getMetaData().getScale(1)).isEqualTo(9);
    assertThat(result.getObject(2, LocalDate.class)).isEqualTo(LocalDate.MAX);
    assertFails("22018", () -> result.getTime(2));
  }

  private void insert(Object... values) throws SQLException {
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    for (Object value : values) {
      insert.setObject(1, value);
      insert.addBatch();
    }
    insert.executeBatch();
  }

  private List<String> answer(String sql, Object value) throws SQLException {
    PreparedStatement query = connection.prepareStatement(sql);
    query.setObject(1, value);
    return rows(query.executeQuery());
  }
}
