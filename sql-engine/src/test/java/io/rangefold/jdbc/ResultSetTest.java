package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.type.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultSetTest extends JdbcTest {
  @Test
  void getObjectGivesTheClassThatTheMetaDataNames() throws SQLException {
    ResultSet result =
        first(
            """
            SELECT TRUE, 1::TINYINT, 2::SMALLINT, 3, 4::BIGINT, 1.5::REAL, 2.5::DOUBLE, 1.20, 'é', X'0A',
              DATE '2026-01-02', TIME '03:04:05', TIMESTAMP '2026-01-02 03:04:05.000006',
              TIMESTAMPTZ '2026-01-02 03:04:05+00', INTERVAL '1 month 2 days'""");
    List<Object> values = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      values.add(result.getObject(i));
      assertThat(result.getObject(i).getClass().getName())
          .isEqualTo(result.getMetaData().getColumnClassName(i));
    }
    assertThat(values)
        .containsExactly(
            true,
            1,
            2,
            3,
            4L,
            1.5f,
            2.5,
            new BigDecimal("1.20"),
            "é",
            new byte[] {10},
            Date.valueOf("2026-01-02"),
            Time.valueOf("03:04:05"),
            Timestamp.valueOf("2026-01-02 03:04:05.000006"),
            OffsetDateTime.parse("2026-01-02T03:04:05Z"),
            new Interval(1, 2, 0));
  }

  @Test
  void gettersConvertAsCastDoes() throws SQLException {
    ResultSet result =
        first(
            "SELECT 2.5, '42', 3000000000, 0.1::DOUBLE, TIMESTAMP '2026-01-02 03:04:05', INTERVAL '90 minutes', 'x'");
    assertThat(result.getInt(1)).isEqualTo(3);
    assertThat(result.getDouble(1)).isEqualTo(2.5);
    assertThat(result.getLong(2)).isEqualTo(42);
    assertThat(result.getObject(3, BigInteger.class)).isEqualTo(3_000_000_000L);
    assertThat(result.getBigDecimal(4)).isEqualTo("0.1");
    assertThat(result.getObject(5, LocalDate.class)).isEqualTo("2026-01-02");
    assertThat(result.getObject(5, Instant.class)).isEqualTo("2026-01-02T03:04:05Z");
    assertThat(result.getObject(6, Duration.class)).hasMinutes(90);
    assertFails("22003", () -> result.getInt(3));
    assertFails("22018", () -> result.getLong(7));
    assertFails("22018", () -> result.getBigDecimal(7));
    assertFails("42804", () -> result.getObject(1, Thread.class));
  }

  @Test
  void nullReadsAsZeroOrNull() throws SQLException {
    ResultSet result =
        first("SELECT NULL::INTEGER, 0, NULL::VARCHAR, NULL::DECIMAL(30, 2), NULL::DATE");
    assertThat(result.getInt(1)).isZero();
    assertThat(result.wasNull()).isTrue();
    assertThat(result.getInt(2)).isZero();
    assertThat(result.wasNull()).isFalse();
    assertThat(result.getString(3)).isNull();
    assertThat(result.getDouble(4)).isZero();
    assertThat(result.getDate(5)).isNull();
    assertThat(result.wasNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0001-01-01 00:00:00",
        "1500-03-01 12:00:00.5",
        "1969-12-31 23:59:59.999999",
        "9999-12-31 23:59:59.000001"
      })
  void timestampsKeepTheirFieldsInEveryEra(String text) throws SQLException {
    ResultSet result = first("SELECT TIMESTAMP '" + text + "'");
    assertThat(result.getTimestamp(1)).isEqualTo(Timestamp.valueOf(text));
    assertThat(result.getObject(1, LocalDateTime.class)).isEqualTo(text.replace(' ', 'T'));
  }

  @Test
  void aCalendarPlacesAWallClockAndNotAnInstant() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    ResultSet result =
        first("SELECT TIMESTAMP '2026-01-02 09:00:00', TIMESTAMPTZ '2026-01-02 09:00:00+00'");
    assertThat(result.getTimestamp(1, tokyo).toInstant()).isEqualTo("2026-01-02T00:00:00Z");
    assertThat(result.getTimestamp(2, tokyo).toInstant()).isEqualTo("2026-01-02T09:00:00Z");
  }

  @Test
  void labelsMatchInAnyCase() throws SQLException {
    ResultSet result = first("SELECT 1 AS Total, 2.50 AS price");
    assertThat(result.getInt("TOTAL")).isEqualTo(1);
    assertThat(assertFails("42703", () -> result.getInt("totl")).getMessage()).contains("Total");
    ResultSetMetaData columns = result.getMetaData();
    assertThat(columns.getColumnLabel(1)).isEqualTo("Total");
    assertThat(columns.getColumnType(2)).isEqualTo(Types.DECIMAL);
    assertThat(columns.getScale(2)).isEqualTo(2);
  }

  @Test
  void positionsAreRightAcrossBatches() throws SQLException {
    ResultSet result =
        statement.executeQuery("SELECT i, 'v' || (i % 3) FROM generate_series(1, 2048) AS g(i)");
    assertThat(result.isBeforeFirst()).isTrue();
    for (int row = 1; row <= 2048; row++) {
      assertThat(result.next()).isTrue();
      assertThat(result.isLast()).isEqualTo(row == 2048);
      assertThat(result.getRow()).isEqualTo(row);
      assertThat(result.getInt(1)).isEqualTo(row);
      assertThat(result.getString(2)).isEqualTo("v" + row % 3);
    }
    assertThat(result.next()).isFalse();
    assertThat(result.next()).isFalse();
    assertThat(result.isAfterLast()).isTrue();
  }

  @Test
  void readingOffARowOrOutsideTheColumnsIsAnError() throws SQLException {
    ResultSet result = statement.executeQuery("SELECT 1");
    assertFails("24000", () -> result.getInt(1));
    result.next();
    assertFails("07009", () -> result.getInt(0));
    assertFails("07009", () -> result.getObject(2));
    result.close();
    assertFails("24000", () -> result.getInt(1));
    assertFails("24000", result::next);
  }

  @Test
  void aResultThatFailsNeverLooksFinished() throws SQLException {
    ResultSet result = first("SELECT 1 / (i - 500000) FROM generate_series(1, 1000000) AS g(i)");
    assertFails("22012", () -> rows(result));
    assertFails("22012", result::next);
  }

  @Test
  void aLabelFindsTheFirstColumnThatHasIt() throws SQLException {
    ResultSet result = first("SELECT 1 AS ID, 2 AS id, 3 AS n, 4 AS n");
    assertThat(result.getInt("id")).isEqualTo(1);
    assertThat(result.findColumn("n")).isEqualTo(3);
  }
}
