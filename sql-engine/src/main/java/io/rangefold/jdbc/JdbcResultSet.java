package io.rangefold.jdbc;

import io.rangefold.engine.client.LabelIndex;
import io.rangefold.engine.client.ResultColumn;
import io.rangefold.engine.client.RowCursor;
import io.rangefold.jdbc.defaults.ForwardOnlyResultSet;
import io.rangefold.jdbc.defaults.SelfWrapper;
import io.rangefold.jdbc.defaults.StatementDefaults;
import io.rangefold.runtime.error.RangefoldException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** A result, which is computed as it is read. */
final class JdbcResultSet implements ForwardOnlyResultSet, SelfWrapper {
  private final JdbcStatement statement;
  private final RowCursor cursor;
  private final JdbcResultSetMetaData metaData;
  private final LabelIndex labels;
  private final Class<?>[] classes;
  private final JdbcValues local;
  private boolean wasNull;
  private int fetchSize;

  JdbcResultSet(JdbcStatement statement, RowCursor cursor) {
    this.statement = statement;
    this.cursor = cursor;
    local = statement.connection().values(null);
    metaData = new JdbcResultSetMetaData(cursor.fields());
    labels = new LabelIndex(cursor.fields());
    classes = new Class<?>[cursor.fields().size()];
    Arrays.setAll(classes, i -> JdbcType.of(cursor.fields().get(i).type()).javaClass());
  }

  @Override
  public boolean next() throws SQLException {
    statement.checkOpen();
    try {
      return cursor.next();
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  private ResultColumn values(int column) throws SQLException {
    ResultColumn values = cursor.columns()[SqlExceptions.index(column, classes.length, "column")];
    wasNull = values.isNull(cursor.row());
    return values;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    try {
      return values(column).asBoolean(cursor.row());
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public byte getByte(int column) throws SQLException {
    Byte value = getObject(column, Byte.class);
    return value == null ? 0 : value;
  }

  @Override
  public short getShort(int column) throws SQLException {
    Short value = getObject(column, Short.class);
    return value == null ? 0 : value;
  }

  @Override
  public int getInt(int column) throws SQLException {
    try {
      return values(column).asInt(cursor.row());
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public long getLong(int column) throws SQLException {
    try {
      return values(column).asLong(cursor.row());
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return (float) getDouble(column);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    try {
      return values(column).asDouble(cursor.row());
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    try {
      return values(column).asString(cursor.row());
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    try {
      return values(column).asDecimal(cursor.row());
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    return getObject(column, byte[].class);
  }

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getObject(column, Date.class);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    return get(column, Date.class, statement.connection().values(calendar));
  }

  @Override
  public @Nullable Time getTime(int column) throws SQLException {
    return getObject(column, Time.class);
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    return get(column, Time.class, statement.connection().values(calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getObject(column, Timestamp.class);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    return get(column, Timestamp.class, statement.connection().values(calendar));
  }

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    return getObject(column, Array.class);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    return getObject(column, classes[SqlExceptions.index(column, classes.length, "column")]);
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    return Object.class.equals(type) ? type.cast(getObject(column)) : get(column, type, local);
  }

  private <T> @Nullable T get(int column, Class<T> type, JdbcValues reader) throws SQLException {
    try {
      return reader.read(values(column), cursor.row(), type);
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public int findColumn(String label) throws SQLException {
    try {
      return labels.indexOf(label) + 1;
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return metaData;
  }

  @Override
  public Statement getStatement() {
    return statement;
  }

  @Override
  public int getRow() {
    return cursor.isOnRow() ? StatementDefaults.narrow(cursor.rowsRead()) : 0;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return cursor.rowsRead() == 0 && SqlExceptions.call(cursor::hasNext);
  }

  @Override
  public boolean isFirst() {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() {
    return cursor.rowsRead() > 0 && !cursor.isOnRow();
  }

  @Override
  public boolean isLast() throws SQLException {
    return cursor.isOnRow() && !SqlExceptions.call(cursor::hasNext);
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    SqlExceptions.requireNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public boolean isClosed() {
    return cursor.isClosed() || statement.isClosed();
  }

  @Override
  public void close() {
    cursor.close();
    statement.resultClosed(this);
  }
}
