package io.rangefold.engine.embed;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.mapping.Converter;
import io.rangefold.engine.mapping.Getter;
import io.rangefold.engine.mapping.JavaType;
import io.rangefold.engine.mapping.JavaValues;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One column of a table whose rows are objects. */
public final class ObjectColumn {
  private final String name;
  private final JavaType type;

  /** Null if the values are the objects themselves. */
  private final @Nullable Property property;

  private ObjectColumn(String name, JavaType type, @Nullable Property property) {
    this.name = name;
    this.type = type;
    this.property = property;
  }

  /** The columns of a record or a bean, or the one column of any other class. */
  static List<ObjectColumn> of(Class<?> rowClass) {
    if (!(JavaType.of(rowClass) instanceof ObjectType object)) {
      return List.of(ofValues("value", rowClass));
    }
    List<ObjectColumn> columns = new ArrayList<>();
    for (Property property : object.properties()) {
      columns.add(new ObjectColumn(property.name(), object.types().get(columns.size()), property));
    }
    return columns;
  }

  /** A column whose values are the objects themselves. */
  public static ObjectColumn ofValues(String name, Class<?> javaClass) {
    return new ObjectColumn(name, JavaType.of(javaClass), null);
  }

  /** The column's name, and the type that holds its values in these rows. */
  Field field(Iterable<?> rows, Typing typing) {
    Iterable<?> values = property == null ? rows : Parts.of(rows, property.getter());
    DataType found = RangefoldException.in(place(), () -> type.typeFor(values, typing));
    return new Field(
        name, found.settled(), property == null || !property.javaClass().isPrimitive());
  }

  /** Whether a row's value is sure to stay as it is, and so to keep its type. */
  boolean isImmutable() {
    return property != null
        && property.owner().isRecord()
        && JavaValues.knows(property.javaClass());
  }

  /** Reads the word of a row, for a column of a primitive number or of booleans. */
  ToLongFunction<Object> words() {
    return requireNonNull(property).getter().words();
  }

  /** Makes the column of some rows. See {@link JavaType#toSql}. */
  Function<List<?>, Column> converter(DataType target, boolean exact) {
    Converter toSql = type.toSql(target, exact);
    Getter getter = property == null ? null : property.getter();
    return rows -> {
      ColumnBuilder column = new ColumnBuilder(target.layout(), rows.size());
      try {
        for (Object row : rows) {
          Values.add(
              target, column, toSql.convert(getter == null ? row : getter.apply(present(row))));
        }
      } catch (RangefoldException e) {
        throw e.in(place());
      }
      return column.build();
    };
  }

  /** A row whose properties are to be read. */
  static Object present(@Nullable Object row) {
    if (row == null) {
      throw new RangefoldException(ErrorCode.NULL_NOT_ALLOWED, "A row's object is null");
    }
    return row;
  }

  private String place() {
    return property == null ? "column \"" + name + '"' : property.place();
  }
}
