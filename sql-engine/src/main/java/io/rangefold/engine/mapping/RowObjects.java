package io.rangefold.engine.mapping;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes one object of each row of a result. */
public final class RowObjects {
  private RowObjects() {}

  /**
   * A function of a row's boxed values. A record or a bean takes the columns, or the fields of the
   * only column if that is a STRUCT for which it has no property. Any other class takes the only
   * column.
   */
  public static Function<IntFunction<@Nullable Object>, ? extends @Nullable Object> maker(
      Class<?> javaClass, List<Field> columns, ZoneId zone) {
    JavaType type = JavaType.of(javaClass);
    Field first = columns.get(0);
    boolean oneStruct = columns.size() == 1 && first.type().kind() == TypeKind.STRUCT;
    if (type instanceof ObjectType object && (!oneStruct || object.takes(first))) {
      return object.fromRows(columns, zone);
    }
    String place = "column \"" + first.name() + '"';
    Converter converter =
        RangefoldException.in(place, () -> type.fromSql(first.type(), zone)).in(place);
    if (columns.size() > 1) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "A %s takes one column, but the result has %d; use a record or a bean"
              .formatted(javaClass.getTypeName(), columns.size()));
    }
    return row -> converter.convert(row.apply(0));
  }
}
