package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The JVM is in New York and the connection in UTC. Unless a test says otherwise, the answers are
 * also those of PostgreSQL's driver.
 */
class TimeZoneTest extends JdbcTest {
  private final TimeZone original = TimeZone.getDefault();

  @BeforeEach
  void moveTheJvm() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterEach
  void moveItBack() {
    TimeZone.setDefault(original);
  }

  private static Calendar calendar(String name) {
    return switch (name) {
      case "jvm" -> null;
      case "custom" -> new GregorianCalendar(new SimpleTimeZone(-5_400_000, "mine"));
      case "misnamed" -> new GregorianCalendar(new SimpleTimeZone(10_800_000, "UTC"));
      default -> new GregorianCalendar(TimeZone.getTimeZone(name));
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          TIMESTAMPTZ '2026-03-01 02:00+00'    | jvm        | 2026-02-28T05:00:00Z | 2026-03-01T02:00:00Z
          TIMESTAMPTZ '2026-07-01 23:30+00'    | Asia/Tokyo | 2026-07-01T15:00:00Z | 2026-07-01T23:30:00Z
          TIMESTAMPTZ '2026-03-01 01:00+00'    | custom     | 2026-02-28T01:30:00Z | 2026-03-01T01:00:00Z
          TIMESTAMP '2026-03-01 02:00'         | jvm        | 2026-03-01T05:00:00Z | 2026-03-01T07:00:00Z
          TIMESTAMP '2026-03-01 02:00'         | custom     | 2026-03-01T01:30:00Z | 2026-03-01T03:30:00Z
          TIMESTAMP '2026-03-01 02:00'         | misnamed   | 2026-02-28T21:00:00Z | 2026-02-28T23:00:00Z
          TIMESTAMP '2026-03-08 02:30'         | jvm        | 2026-03-08T05:00:00Z | 2026-03-08T07:30:00Z
          TIMESTAMP '2026-11-01 01:30'         | jvm        | 2026-11-01T04:00:00Z | 2026-11-01T06:30:00Z
          TIMESTAMP '1883-01-01 10:00'         | jvm        | 1883-01-01T05:00:00Z | 1883-01-01T15:00:00Z
          DATE '2026-07-01'                    | Asia/Tokyo | 2026-06-30T15:00:00Z | 2026-06-30T15:00:00Z
          '2026-03-01 02:00:00+05'             | jvm        | 2026-02-28T05:00:00Z | 2026-02-28T21:00:00Z
          '2026-03-01 02:00:00.123456789'      | jvm        | 2026-03-01T05:00:00Z | 2026-03-01T07:00:00.123456789Z
          """)
  void gettersUseTheCalendarsZoneAndNeverTheConnections(
      String value, String zone, Instant day, Instant time) throws SQLException {
    ResultSet result = first("SELECT " + value);
    assertThat(result.getDate(1, calendar(zone)).getTime()).isEqualTo(day.toEpochMilli());
    assertThat(result.getTimestamp(1, calendar(zone)).toInstant()).isEqualTo(time);
  }

  /** PostgreSQL's driver needs a cast for some of these. The row is at 08:00 in New York. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ts = ? - INTERVAL '1' HOUR",
        "tz = ? - INTERVAL '1' HOUR",
        "tz = INTERVAL '-1' HOUR + ?",
        "tz BETWEEN ? - INTERVAL '1' HOUR AND ? - INTERVAL '59' MINUTE",
        "? - ts = INTERVAL '1' HOUR",
        "? - tz = INTERVAL '1' HOUR",
        "ts - ? = INTERVAL '-1' HOUR AND tz - ? = INTERVAL '-1' HOUR",
        "extract(epoch FROM tz - ?) = -3600",
        "date_trunc('day', ? - INTERVAL '1' HOUR) = ts::DATE"
      })
  void aTimestampInArithmeticIsWhatItMeets(String condition) throws SQLException {
    String row = "SELECT TIMESTAMP '2026-03-08 08:00' ts, TIMESTAMPTZ '2026-03-08 12:00+00' tz";
    try (PreparedStatement query =
        connection.prepareStatement("SELECT 1 FROM (" + row + ") t WHERE " + condition)) {
      for (int i = 1; i <= query.getParameterMetaData().getParameterCount(); i++) {
        query.setTimestamp(i, Timestamp.valueOf("2026-03-08 09:00:00"));
      }
      assertThat(query.executeQuery().next()).isTrue();
    }
  }

  @Test
  void eachParameterOfArithmeticTakesTheTypeThatMakesTheStatementValid() throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement(
            """
            SELECT tz = ? - INTERVAL '1' HOUR, d > ? - 5, tz > ? + INTERVAL '1' DAY
            FROM (SELECT TIMESTAMPTZ '2026-03-08 12:00+00' tz, DATE '2026-03-08' d, 2 n) t
            WHERE n = ? + 1 AND tz - ? < tz""")) {
      query.setString(1, "2026-03-08 15:00+02");
      query.setDate(2, Date.valueOf("2026-03-12"));
      query.setNull(3, Types.TIMESTAMP);
      query.setInt(4, 1);
      query.setString(5, "1 day");
      ResultSet result = query.executeQuery();
      assertThat(result.next()).isTrue();
      assertThat(result.getBoolean(1)).isTrue();
      assertThat(result.getBoolean(2)).isTrue();
      assertThat(result.getObject(3)).isNull();
    }
    assertThatThrownBy(() -> connection.prepareStatement("SELECT ? - INTERVAL '1' DAY > 5"))
        .hasMessageContaining("Cannot compare INTERVAL with INTEGER");
  }

  /** In summer PostgreSQL's driver is an hour off, since it applies the offset of January 1970. */
  @Test
  void theTimeOfAnInstantIsWhatTheJvmsClockShowed() throws SQLException {
    ResultSet result =
        first(
            "SELECT TIMESTAMPTZ '2026-03-01 02:00+00', TIMESTAMPTZ '2026-07-01 02:00+00', TIME '10:00'");
    assertThat(result.getTime(1)).isEqualTo(Time.valueOf("21:00:00"));
    assertThat(result.getTime(2)).isEqualTo(Time.valueOf("22:00:00"));
    assertThat(result.getTime(1, calendar("Asia/Tokyo")).getTime()).isEqualTo(7_200_000);
    assertThat(result.getTimestamp(3)).isEqualTo(Timestamp.valueOf("1970-01-01 10:00:00"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATE        | jvm        | 2026-02-28             | 2026-02-28
          DATE        | Asia/Tokyo | 2026-03-01             | 2026-03-01
          TIMESTAMP   | jvm        | 2026-02-28 00:00:00    | 2026-02-28 21:00:00
          TIMESTAMP   | custom     | 2026-03-01 00:00:00    | 2026-03-01 00:30:00
          TIMESTAMP   | misnamed   | 2026-03-01 00:00:00    | 2026-03-01 05:00:00
          TIMESTAMPTZ | jvm        | 2026-02-28 05:00:00+00 | 2026-03-01 02:00:00+00
          TIMESTAMPTZ | Asia/Tokyo | 2026-02-28 15:00:00+00 | 2026-03-01 02:00:00+00
          TIMESTAMPTZ | custom     | 2026-03-01 01:30:00+00 | 2026-03-01 02:00:00+00
          """)
  void settersUseTheCalendarsZoneAndNeverTheConnections(
      String type, String zone, String day, String time) throws SQLException {
    long millis = Instant.parse("2026-03-01T02:00:00Z").toEpochMilli();
    statement.execute("CREATE TABLE t (a %s, b %s)".formatted(type, type));
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    insert.setDate(1, new Date(millis), calendar(zone));
    insert.setTimestamp(2, new Timestamp(millis), calendar(zone));
    insert.execute();
    assertThat(rows("FROM t")).containsExactly(day + "|" + time);
  }

  @Test
  void aTargetOfTimestampKeepsAnInstantInTheHourThatRepeats() throws SQLException {
    Timestamp early = Timestamp.from(Instant.parse("2026-11-01T05:30:00Z"));
    PreparedStatement query =
        connection.prepareStatement("SELECT ?::TIMESTAMPTZ, ?::TIMESTAMP, ?::TIMESTAMP, ?::TIME");
    query.setObject(1, early, Types.TIMESTAMP);
    query.setObject(2, early, Types.TIMESTAMP);
    query.setObject(3, early, Types.DATE);
    query.setObject(4, early, Types.TIME);
    assertThat(rows(query.executeQuery()))
        .containsExactly("2026-11-01 05:30:00+00|2026-11-01 01:30:00|2026-11-01 00:00:00|01:30:00");
  }

  @Test
  void theJvmsOwnZoneMayBeACustomOne() throws SQLException {
    TimeZone.setDefault(new SimpleTimeZone(3_600_000, "mine"));
    assertThat(first("SELECT TIMESTAMP '1970-01-01 01:00'").getTimestamp(1).getTime()).isZero();
  }
}
