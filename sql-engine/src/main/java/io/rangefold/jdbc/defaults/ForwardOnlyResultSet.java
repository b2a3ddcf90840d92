package io.rangefold.jdbc.defaults;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses scrolling and locators, and derives the rarer getters from the common ones. */
public interface ForwardOnlyResultSet extends LabelledResultSet, ReadOnlyResultSet {
  @Deprecated
  @Override
  default @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(column);
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  default @Nullable InputStream getAsciiStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
  }

  @Deprecated
  @Override
  default InputStream getUnicodeStream(int column) throws SQLException {
    throw Unsupported.feature("getUnicodeStream");
  }

  @Override
  default @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  default @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  default void clearWarnings() {}

  @Override
  default String getCursorName() throws SQLException {
    throw Unsupported.feature("A named cursor");
  }

  @Override
  default @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  default void beforeFirst() throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default void afterLast() throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default boolean first() throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default boolean last() throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default boolean absolute(int row) throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default boolean relative(int rows) throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default boolean previous() throws SQLException {
    throw Unsupported.feature("Scrolling a result");
  }

  @Override
  default void setFetchDirection(int direction) throws SQLException {
    Unsupported.unless(direction == FETCH_FORWARD, "Scrolling a result");
  }

  @Override
  default int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  default int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  default @Nullable Object getObject(int column, Map<String, Class<?>> map) throws SQLException {
    return getObject(column);
  }

  @Override
  default Ref getRef(int column) throws SQLException {
    throw Unsupported.feature("Ref");
  }

  @Override
  default Blob getBlob(int column) throws SQLException {
    throw Unsupported.feature("Blob");
  }

  @Override
  default Clob getClob(int column) throws SQLException {
    throw Unsupported.feature("Clob");
  }

  @Override
  default URL getURL(int column) throws SQLException {
    throw Unsupported.feature("URL");
  }

  @Override
  default RowId getRowId(int column) throws SQLException {
    throw Unsupported.feature("RowId");
  }

  @Override
  default int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  default NClob getNClob(int column) throws SQLException {
    throw Unsupported.feature("NClob");
  }

  @Override
  default SQLXML getSQLXML(int column) throws SQLException {
    throw Unsupported.feature("SQLXML");
  }

  @Override
  default @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  default @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }
}
