package io.rangefold.jdbc;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.client.ResultColumn;
import io.rangefold.jdbc.defaults.Unsupported;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A LIST. It has its own copy of the value, so it outlives its result and needs no freeing. */
final class JdbcArray implements Array {
  private final JdbcValues values;
  private final ResultColumn list;

  /** Takes a column of one row. */
  JdbcArray(JdbcValues values, ResultColumn list) {
    this.values = values;
    this.list = list;
  }

  Object boxed() {
    return requireNonNull(list.boxed(0));
  }

  private JdbcType elementType() {
    return JdbcType.of(list.type().element());
  }

  @Override
  public String getBaseTypeName() {
    return elementType().name();
  }

  @Override
  public int getBaseType() {
    return elementType().code();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, Integer.MAX_VALUE);
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    ResultColumn.Parts elements = list.elements(0);
    int size = size(elements, index, count);
    Class<?> javaClass = elementType().javaClass();
    @Nullable Object[] array = (Object[]) java.lang.reflect.Array.newInstance(javaClass, size);
    SqlExceptions.run(
        () ->
            Arrays.setAll(
                array, i -> values.read(elements.values(), (int) index - 1 + i, javaClass)));
    return array;
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, Integer.MAX_VALUE);
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    ResultColumn.Parts elements = list.elements(0);
    Listing listing =
        new Listing(
            List.of(
                new Field("INDEX", DataType.INTEGER, false),
                new Field("VALUE", list.type().element(), true)),
            values.connection().timeZone());
    int size = size(elements, index, count);
    for (int number = (int) index; number < index + size; number++) {
      listing.add(number, elements.values().boxed(number - 1));
    }
    return listing.toResultSet(new JdbcStatement(values.connection()));
  }

  /** How many elements a slice has. It may begin just after the last. */
  private static int size(ResultColumn.Parts elements, long index, int count) throws SQLException {
    SqlExceptions.requireNotNegative(count, "count");
    if (index < 1 || index > elements.count() + 1L) {
      throw SqlExceptions.of(
          ErrorCode.INVALID_INDEX,
          "There is no element %d: they are counted from 1, and there are %d"
              .formatted(index, elements.count()));
    }
    return (int) Math.min(count, elements.count() - index + 1);
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    Unsupported.typeMap(map);
    return getArray();
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    Unsupported.typeMap(map);
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    Unsupported.typeMap(map);
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    Unsupported.typeMap(map);
    return getResultSet(index, count);
  }

  @Override
  public void free() {}

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcArray array && boxed().equals(array.boxed());
  }

  @Override
  public int hashCode() {
    return boxed().hashCode();
  }

  @Override
  public String toString() {
    return requireNonNull(list.asString(0));
  }
}
