package io.rangefold.jdbc.defaults;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * Sends every typed setter to {@link #setObject(int, Object)}, since a value tells its type, and
 * refuses locators.
 */
public interface PreparedStatementDefaults extends PreparedStatement, StatementDefaults {
  int ANY_SCALE = -1;

  /** Sets a parameter to a value that is first converted to one of {@link Types}. */
  void setConverted(int index, @Nullable Object value, int type, int scale) throws SQLException;

  @Override
  default int executeUpdate() throws SQLException {
    return StatementDefaults.narrow(executeLargeUpdate());
  }

  @Override
  default void setNull(int index, int sqlType) throws SQLException {
    setObject(index, null);
  }

  @Override
  default void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBigDecimal(int index, BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setString(int index, String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBytes(int index, byte[] value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDate(int index, Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTime(int index, Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTimestamp(int index, Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setAsciiStream(int index, InputStream value, int length) throws SQLException {
    setObject(index, StreamValues.ascii(value, length));
  }

  @Deprecated
  @Override
  default void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    throw Unsupported.feature("setUnicodeStream");
  }

  @Override
  default void setBinaryStream(int index, InputStream value, int length) throws SQLException {
    setObject(index, StreamValues.bytes(value, length));
  }

  @Override
  default void setObject(int index, Object value, int type) throws SQLException {
    setObject(index, value, type, ANY_SCALE);
  }

  @Override
  default void setCharacterStream(int index, Reader reader, int length) throws SQLException {
    setObject(index, StreamValues.text(reader, length));
  }

  @Override
  default void setRef(int index, Ref value) throws SQLException {
    throw Unsupported.feature("Ref");
  }

  @Override
  default void setBlob(int index, Blob value) throws SQLException {
    throw Unsupported.feature("Blob");
  }

  @Override
  default void setClob(int index, Clob value) throws SQLException {
    throw Unsupported.feature("Clob");
  }

  @Override
  default void setArray(int index, Array value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNull(int index, int sqlType, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  default void setURL(int index, URL value) throws SQLException {
    throw Unsupported.feature("URL");
  }

  @Override
  default void setRowId(int index, RowId value) throws SQLException {
    throw Unsupported.feature("RowId");
  }

  @Override
  default void setNString(int index, String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNCharacterStream(int index, Reader value, long length) throws SQLException {
    setObject(index, StreamValues.text(value, length));
  }

  @Override
  default void setNClob(int index, NClob value) throws SQLException {
    throw Unsupported.feature("NClob");
  }

  @Override
  default void setClob(int index, Reader reader, long length) throws SQLException {
    setObject(index, StreamValues.text(reader, length));
  }

  @Override
  default void setBlob(int index, InputStream stream, long length) throws SQLException {
    setObject(index, StreamValues.bytes(stream, length));
  }

  @Override
  default void setNClob(int index, Reader reader, long length) throws SQLException {
    setObject(index, StreamValues.text(reader, length));
  }

  @Override
  default void setSQLXML(int index, SQLXML value) throws SQLException {
    throw Unsupported.feature("SQLXML");
  }

  @Override
  default void setObject(int index, Object value, int type, int scaleOrLength) throws SQLException {
    long length = scaleOrLength < 0 ? Long.MAX_VALUE : scaleOrLength;
    if (value instanceof Reader reader) {
      setConverted(index, StreamValues.text(reader, length), type, ANY_SCALE);
    } else if (value instanceof InputStream stream) {
      boolean text = type == Types.CHAR || type == Types.VARCHAR || type == Types.LONGVARCHAR;
      setConverted(
          index,
          text ? StreamValues.ascii(stream, length) : StreamValues.bytes(stream, length),
          type,
          ANY_SCALE);
    } else {
      setConverted(index, value, type, scaleOrLength);
    }
  }

  @Override
  default void setAsciiStream(int index, InputStream value, long length) throws SQLException {
    setObject(index, StreamValues.ascii(value, length));
  }

  @Override
  default void setBinaryStream(int index, InputStream value, long length) throws SQLException {
    setObject(index, StreamValues.bytes(value, length));
  }

  @Override
  default void setCharacterStream(int index, Reader reader, long length) throws SQLException {
    setObject(index, StreamValues.text(reader, length));
  }

  @Override
  default void setAsciiStream(int index, InputStream value) throws SQLException {
    setObject(index, StreamValues.ascii(value, Long.MAX_VALUE));
  }

  @Override
  default void setBinaryStream(int index, InputStream value) throws SQLException {
    setObject(index, StreamValues.bytes(value, Long.MAX_VALUE));
  }

  @Override
  default void setCharacterStream(int index, Reader reader) throws SQLException {
    setObject(index, StreamValues.text(reader, Long.MAX_VALUE));
  }

  @Override
  default void setNCharacterStream(int index, Reader value) throws SQLException {
    setObject(index, StreamValues.text(value, Long.MAX_VALUE));
  }

  @Override
  default void setClob(int index, Reader reader) throws SQLException {
    setObject(index, StreamValues.text(reader, Long.MAX_VALUE));
  }

  @Override
  default void setBlob(int index, InputStream stream) throws SQLException {
    setObject(index, StreamValues.bytes(stream, Long.MAX_VALUE));
  }

  @Override
  default void setNClob(int index, Reader reader) throws SQLException {
    setObject(index, StreamValues.text(reader, Long.MAX_VALUE));
  }

  @Override
  default void setObject(int index, Object value, SQLType type, int scale) throws SQLException {
    Unsupported.unless(type instanceof JDBCType, "A type of another vendor");
    setObject(index, value, type.getVendorTypeNumber(), scale);
  }

  @Override
  default void setObject(int index, Object value, SQLType type) throws SQLException {
    setObject(index, value, type, ANY_SCALE);
  }
}
