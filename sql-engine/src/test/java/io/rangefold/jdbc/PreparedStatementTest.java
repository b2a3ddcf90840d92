package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rangefold.runtime.type.Interval;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.Calendar;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedStatementTest extends JdbcTest {
  static Stream<Arguments> values() {
    return Stream.of(
        arguments("BOOLEAN", true),
        arguments("TINYINT", Byte.MIN_VALUE),
        arguments("SMALLINT", Short.MAX_VALUE),
        arguments("INTEGER", Integer.MIN_VALUE),
        arguments("BIGINT", Long.MAX_VALUE),
        arguments("REAL", 0.1f),
        arguments("DOUBLE", Double.NEGATIVE_INFINITY),
        arguments("DECIMAL(38, 10)", new BigDecimal("-1234567890123456789012345678.0123456789")),
        arguments("VARCHAR", "it's 😀; -- ?"),
        arguments("VARCHAR", new UUID(1, 2)),
        arguments("VARCHAR", DayOfWeek.MONDAY),
        arguments("VARBINARY", new byte[] {0, -1}),
        arguments("DATE", LocalDate.of(1, 1, 1)),
        arguments("DATE", Date.valueOf("1500-03-01")),
        arguments("TIME", LocalTime.parse("23:59:59.999999")),
        arguments("TIME", Time.valueOf("01:02:03")),
        arguments("TIMESTAMP", LocalDateTime.parse("1969-12-31T23:59:59.999999")),
        arguments("TIMESTAMP", Timestamp.valueOf("2026-01-02 03:04:05.123456")),
        arguments("TIMESTAMPTZ", Timestamp.valueOf("2026-01-02 03:04:05.123456")),
        arguments("TIMESTAMPTZ", Instant.parse("2026-01-02T03:04:05.123456Z")),
        arguments("TIMESTAMPTZ", OffsetDateTime.parse("2026-01-02T03:04:05.123456Z")),
        arguments("INTERVAL", new Interval(1, -2, 3)),
        arguments("INTERVAL", Duration.parse("-PT36H0.000001S")),
        arguments("INTERVAL", Period.of(1, 2, 3)));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueIsStoredFoundAndReadBackUnchanged(String type, Object value) throws SQLException {
    statement.execute("CREATE TABLE t (x " + type + ")");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    insert.setObject(1, value);
    assertThat(insert.executeUpdate()).isEqualTo(1);
    insert.addBatch();
    insert.setNull(1, Types.OTHER);
    insert.addBatch();
    assertThat(insert.executeBatch()).containsExactly(1, 1);

    assertThat(first("SELECT x FROM t").getObject(1, value.getClass())).isEqualTo(value);
    PreparedStatement find = connection.prepareStatement("SELECT COUNT(*) FROM t WHERE x = ?");
    find.setObject(1, value);
    assertThat(rows(find.executeQuery())).containsExactly("2");
  }

  @Test
  void aParameterIsNotRoundedToTheTypeThatItIsComparedWith() throws SQLException {
    PreparedStatement query =
        connection.prepareStatement("SELECT x FROM (VALUES (1), (2)) AS t(x) WHERE x > ?");
    query.setDouble(1, 1.5);
    assertThat(rows(query.executeQuery())).containsExactly("2");
    query.setLong(1, Long.MIN_VALUE);
    assertThat(rows(query.executeQuery())).containsExactly("1", "2");
  }

  @Test
  void aCalendarSaysWhoseClockATimestampIsReadFrom() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT CAST(? AS TIMESTAMP)");
    query.setTimestamp(
        1, Timestamp.from(Instant.EPOCH), Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")));
    assertThat(rows(query.executeQuery())).containsExactly("1970-01-01 09:00:00");
  }

  @Test
  void aBatchKeepsTheBytesThatWereSet() throws SQLException {
    statement.execute("CREATE TABLE t (x VARBINARY)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    byte[] reused = new byte[1];
    for (reused[0] = 1; reused[0] <= 2; reused[0]++) {
      insert.setBytes(1, reused);
      insert.addBatch();
    }
    insert.executeBatch();
    assertThat(rows("SELECT x FROM t")).containsExactly("\\x01", "\\x02");
  }

  @Test
  void aBatchThatFailsChangesNothing() throws SQLException {
    statement.execute("CREATE TABLE t (x INTEGER PRIMARY KEY)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    for (int value : new int[] {1, 2, 1}) {
      insert.setInt(1, value);
      insert.addBatch();
    }
    assertThat((Throwable) assertFails("23505", insert::executeBatch))
        .isInstanceOf(BatchUpdateException.class);
    assertThat(rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aStatementFollowsATableThatIsReplaced() throws SQLException {
    statement.execute("CREATE TABLE t AS SELECT 1 AS x");
    PreparedStatement query = connection.prepareStatement("SELECT * FROM t");
    assertThat(rows(query.executeQuery())).containsExactly("1");
    statement.execute("CREATE OR REPLACE TABLE t AS SELECT 'a' AS y, 2 AS z");
    assertThat(rows(query.executeQuery())).containsExactly("a|2");
  }

  @Test
  void typesAreKnownBeforeExecution() throws SQLException {
    statement.execute("CREATE TABLE t (day DATE, price DECIMAL(9, 2))");
    PreparedStatement query = connection.prepareStatement("SELECT price FROM t WHERE day = ?");
    assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
    assertThat(query.getMetaData().getPrecision(1)).isEqualTo(9);
  }

  @Test
  void misuseIsNamed() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT 1 + ?");
    assertFails("07001", query::executeQuery);
    assertFails("07009", () -> query.setInt(2, 0));
    assertFails("42804", () -> query.setObject(1, new Object()));
    assertFails("HY010", () -> query.executeQuery("SELECT 1"));
    assertFails("07001", () -> statement.executeQuery("SELECT 1 + ?"));
  }

  @Test
  void aStreamIsReadWhenItIsSet() throws SQLException {
    try (Connection own = DriverManager.getConnection("jdbc:rangefold:");
        PreparedStatement query =
            own.prepareStatement("SELECT upper(?), hex(?::BLOB), ?::VARCHAR")) {
      query.setCharacterStream(1, new StringReader("été long"), 3);
      query.setBinaryStream(2, new ByteArrayInputStream(new byte[] {1, 2}));
      query.setAsciiStream(3, null);
      ResultSet row = query.executeQuery();
      row.next();

      assertThat(row.getString(1)).isEqualTo("ÉTÉ");
      assertThat(row.getString(2)).isEqualTo("0102");
      assertThat(row.getString(3)).isNull();
    }
  }

  static Stream<Arguments> targets() {
    return Stream.of(
        arguments("12", JDBCType.INTEGER, -1, 12),
        arguments(7, JDBCType.BIGINT, -1, 7L),
        arguments(7, JDBCType.DOUBLE, -1, 7.0),
        arguments(7, JDBCType.VARCHAR, -1, "7"),
        arguments(7, JDBCType.NUMERIC, -1, new BigDecimal("7")),
        arguments(true, JDBCType.DECIMAL, -1, BigDecimal.ONE),
        arguments("2.345", JDBCType.NUMERIC, -1, new BigDecimal("2.345")),
        arguments(new BigDecimal("2.345"), JDBCType.NUMERIC, 2, new BigDecimal("2.35")),
        arguments(2.5, JDBCType.DECIMAL, 3, new BigDecimal("2.500")),
        arguments("true", JDBCType.BIT, -1, true),
        arguments("2026-03-01", JDBCType.DATE, -1, Date.valueOf("2026-03-01")),
        arguments(
            Timestamp.valueOf("2026-03-01 10:00:00"), JDBCType.VARCHAR, -1, "2026-03-01 10:00:00"),
        arguments(new StringReader("abcdef"), JDBCType.LONGVARCHAR, 3, "abc"),
        arguments(Period.ofDays(1), JDBCType.OTHER, -1, new Interval(0, 1, 0)));
  }

  @ParameterizedTest
  @MethodSource("targets")
  void setObjectConvertsToItsTargetTypeAndScale(
      Object value, JDBCType type, int scale, Object expected) throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT ?");
    if (scale < 0) {
      query.setObject(1, value, type);
    } else {
      query.setObject(1, value, type, scale);
    }
    ResultSet result = query.executeQuery();
    result.next();
    assertThat(result.getObject(1)).isEqualTo(expected);
  }

  @Test
  void aTargetTypeDecidesTheArithmeticOrRefusesTheValue() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT 7 / ?");
    query.setObject(1, 2, Types.DECIMAL);
    assertThat(rows(query.executeQuery())).containsExactly("3.5");
    query.setObject(1, 2.0, Types.INTEGER);
    assertThat(rows(query.executeQuery())).containsExactly("3");
    assertFails("22003", () -> query.setObject(1, 70_000, Types.SMALLINT));
    assertFails("22018", () -> query.setObject(1, "many", Types.INTEGER));
    assertFails("HYC00", () -> query.setObject(1, 1, Types.ARRAY));
  }
}
