package io.rangefold.engine.embed;

import io.rangefold.engine.mapping.Converter;
import io.rangefold.engine.mapping.JavaType;
import io.rangefold.engine.mapping.ObjectType;
import io.rangefold.engine.mapping.Parts;
import io.rangefold.engine.mapping.Property;
import io.rangefold.engine.mapping.Typing;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.Values;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One column of a table whose rows are objects. */
public final class ObjectColumn {
  private final String name;
  private final String place;
  private final JavaType type;
  private final boolean nullable;
  private final Converter getter;

  private ObjectColumn(
      String name, String place, JavaType type, boolean nullable, Converter getter) {
    this.name = name;
    this.place = place;
    this.type = type;
    this.nullable = nullable;
    this.getter = getter;
  }

  /** The columns of a record or a bean, or the one column of any other class. */
  static List<ObjectColumn> of(Class<?> rowClass) {
    if (!(JavaType.of(rowClass) instanceof ObjectType object)) {
      return List.of(ofValues("value", rowClass));
    }
    return IntStream.range(0, object.types().size())
        .mapToObj(i -> of(object.properties().get(i), object.types().get(i)))
        .toList();
  }

  private static ObjectColumn of(Property property, JavaType type) {
    Converter getter =
        row -> {
          if (row == null) {
            throw new RangefoldException(ErrorCode.NULL_NOT_ALLOWED, "A row's object is null");
          }
          return property.getter().apply(row);
        };
    return new ObjectColumn(
        property.name(), property.place(), type, !property.javaClass().isPrimitive(), getter);
  }

  /** A column whose values are the objects themselves. */
  public static ObjectColumn ofValues(String name, Class<?> javaClass) {
    return new ObjectColumn(
        name, "column \"" + name + '"', JavaType.of(javaClass), true, row -> row);
  }

  /** The column's name, and the type that holds its values in these rows. */
  Field field(Iterable<?> rows, Typing typing) {
    Iterable<?> values = Parts.of(rows, getter::convert);
    DataType found = RangefoldException.in(place, () -> type.typeFor(values, typing));
    return new Field(name, found.settled(), nullable);
  }

  /** The value in one row, as the application has it. */
  @Nullable Object value(@Nullable Object row) {
    return getter.convert(row);
  }

  /** Makes the column of some rows. See {@link JavaType#toSql}. */
  Function<List<?>, Column> converter(DataType target, boolean exact) {
    Converter toSql = type.toSql(target, exact);
    return rows -> {
      ColumnBuilder column = new ColumnBuilder(target.layout(), rows.size());
      try {
        for (Object row : rows) {
          Values.add(target, column, toSql.convert(getter.convert(row)));
        }
      } catch (RangefoldException e) {
        throw e.in(place);
      }
      return column.build();
    };
  }
}
