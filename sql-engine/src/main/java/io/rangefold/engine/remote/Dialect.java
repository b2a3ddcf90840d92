package io.rangefold.engine.remote;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.UUID;

/**
 * What is known of the other database. Of any but PostgreSQL, that is only what JDBC tells.
 *
 * @param quote what encloses an identifier, or blank if nothing does
 * @param holdsUnicode whether it is sure to accept any character in a parameter
 */
record Dialect(String quote, boolean isPostgres, boolean holdsUnicode) {
  static Dialect of(Connection connection) throws SQLException {
    DatabaseMetaData metaData = connection.getMetaData();
    boolean postgres = isPostgres(connection);
    return new Dialect(
        metaData.getIdentifierQuoteString().strip(), postgres, postgres && storesUtf8(connection));
  }

  static boolean isPostgres(Connection connection) throws SQLException {
    return "PostgreSQL".equals(connection.getMetaData().getDatabaseProductName());
  }

  private static boolean storesUtf8(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT current_setting('server_encoding')")) {
      return result.next() && "UTF8".equals(result.getString(1));
    }
  }

  String identifier(String name) {
    if (quote.isEmpty() && !name.matches("[A-Za-z_]\\w*")) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The other database cannot quote the name \"" + name + '"');
    }
    return quote.isEmpty() ? name : quote + name.replace(quote, quote + quote) + quote;
  }

  /**
   * Whether the other database compares a value with a column of its type as we do, or else keeps
   * more rows. It must also accept the value, since an error would be one that we do not raise.
   */
  boolean canCompare(RemoteType type, Object value, boolean equality) {
    if (!type.isComparable()) {
      return false;
    }
    return switch (type.sqlType().kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> true;
      // Collations differ in their order, but under each of them a text equals itself.
      case VARCHAR -> equality && accepts((String) value);
      // PostgreSQL alone is known to sort NaN above all numbers, as we do.
      case BOOLEAN, REAL, DOUBLE, TIME, UUID -> isPostgres;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> isPostgres && hasPlainYear(value);
      case VARBINARY, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL, JSON, LIST, STRUCT, MAP -> false;
    };
  }

  /** Oracle takes empty text for NULL, and PostgreSQL refuses the character 0. */
  private boolean accepts(String text) {
    return !text.isEmpty() && text.chars().allMatch(c -> c > 0 && (holdsUnicode || c < 0x80));
  }

  private static boolean hasPlainYear(Object value) {
    String text = value.toString();
    return Character.isDigit(text.charAt(0)) && !text.startsWith("0000");
  }

  /**
   * Sets a value that {@link #canCompare} allowed. PostgreSQL reads untyped text as its column's
   * type, which keeps both the driver's time zone and any widening of a REAL out of it.
   */
  void bind(PreparedStatement statement, int number, Object value) throws SQLException {
    if (value instanceof BigDecimal exact) {
      statement.setBigDecimal(number, exact);
    } else if (isPostgres && !isInteger(value)) {
      statement.setObject(number, value.toString(), Types.OTHER);
    } else if (value instanceof Number integer) {
      statement.setLong(number, integer.longValue());
    } else {
      statement.setString(number, value.toString());
    }
  }

  private static boolean isInteger(Object value) {
    return value instanceof Number && !(value instanceof Double || value instanceof Float);
  }
}
