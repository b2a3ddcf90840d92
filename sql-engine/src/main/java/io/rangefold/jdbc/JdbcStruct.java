package io.rangefold.jdbc;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.client.ResultColumn;
import io.rangefold.jdbc.defaults.Unsupported;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A STRUCT. It has its own copy of the value, so it outlives its result. */
final class JdbcStruct implements Struct {
  private final JdbcValues values;
  private final ResultColumn struct;

  /** Takes a column of one row. */
  JdbcStruct(JdbcValues values, ResultColumn struct) {
    this.values = values;
    this.struct = struct;
  }

  Object boxed() {
    return requireNonNull(struct.boxed(0));
  }

  @Override
  public String getSQLTypeName() {
    return JdbcType.of(struct.type()).name();
  }

  @Override
  public Object[] getAttributes() throws SQLException {
    return SqlExceptions.call(
        () -> struct.fields(1).stream().map(field -> values.read(field, 0)).toArray());
  }

  @Override
  public Object[] getAttributes(Map<String, Class<?>> map) throws SQLException {
    Unsupported.typeMap(map);
    return getAttributes();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcStruct that && boxed().equals(that.boxed());
  }

  @Override
  public int hashCode() {
    return boxed().hashCode();
  }

  @Override
  public String toString() {
    return requireNonNull(struct.asString(0));
  }
}
