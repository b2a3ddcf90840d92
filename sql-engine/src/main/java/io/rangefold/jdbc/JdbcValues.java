package io.rangefold.jdbc;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.client.ResultColumn;
import io.rangefold.engine.mapping.JavaValues;
import io.rangefold.engine.mapping.ParameterObjects;
import io.rangefold.engine.mapping.Typing;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between SQL values and the classes that only JDBC has, at any depth. */
record JdbcValues(JdbcConnection connection, LegacyTimes times) {
  /** As {@link ResultColumn#as}. The parts of an array, a struct or a MAP have JDBC's classes. */
  <T> @Nullable T read(ResultColumn column, int row, Class<T> type) {
    TypeKind kind = column.type().kind();
    if (column.isNull(row)) {
      return null;
    } else if (kind == TypeKind.LIST && type == Array.class) {
      return type.cast(new JdbcArray(this, column.only(row)));
    } else if (kind == TypeKind.STRUCT && type == Struct.class) {
      return type.cast(new JdbcStruct(this, column.only(row)));
    } else if (kind == TypeKind.MAP && type == Map.class) {
      return type.cast(map(column.elements(row)));
    } else if (type == Array.class || type == Struct.class) {
      throw column.in(JavaValues.unreadable(column.type(), type));
    }
    return times.read(column, row, type);
  }

  /** The value as {@code getObject} gives it. */
  @Nullable Object read(ResultColumn column, int row) {
    return read(column, row, JdbcType.of(column.type()).javaClass());
  }

  private Map<@Nullable Object, @Nullable Object> map(ResultColumn.Parts entries) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    List<ResultColumn> pair = entries.values().fields(entries.count());
    for (int i = 0; i < entries.count(); i++) {
      map.put(read(pair.get(0), i), read(pair.get(1), i));
    }
    if (map.size() < entries.count()) {
      throw entries.values().in(JavaValues.equalKeys());
    }
    return map;
  }

  /** The boxed form of a value whose place suggests a type. */
  @Nullable Object toSql(@Nullable Object value, DataType expected) throws SQLException {
    return value == null || ParameterObjects.isPlain(value)
        ? value
        : ParameterObjects.box(plain(value, expected, 0), expected);
  }

  /** The value without JDBC's classes. */
  private @Nullable Object plain(@Nullable Object value, DataType expected, int depth)
      throws SQLException {
    if (value == null || JavaValues.knows(value.getClass())) {
      return value;
    } else if (depth > DataType.MAX_DEPTH) {
      throw Typing.tooDeep();
    } else if (value instanceof Array array) {
      return value instanceof JdbcArray ours
          ? ours.boxed()
          : plain(array.getArray(), expected, depth + 1);
    } else if (value instanceof Struct struct) {
      return value instanceof JdbcStruct ours
          ? ours.boxed()
          : struct(expected, struct.getAttributes(), depth);
    } else if (value instanceof Collection<?> || value instanceof Object[]) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object element :
          value instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value) {
        elements.add(plain(element, part(expected, TypeKind.LIST, 0), depth + 1));
      }
      return elements;
    }
    return value instanceof Map<?, ?> map
        ? plain(map, expected, depth)
        : times.toSql(value, expected.kind());
  }

  private Map<?, ?> plain(Map<?, ?> map, DataType expected, int depth) throws SQLException {
    DataType entry = part(expected, TypeKind.MAP, 0);
    Map<@Nullable Object, @Nullable Object> plain = new LinkedHashMap<>();
    for (Map.Entry<?, ?> each : map.entrySet()) {
      DataType value =
          expected.kind() == TypeKind.STRUCT
              ? part(expected, TypeKind.STRUCT, expected.fieldIndex(String.valueOf(each.getKey())))
              : part(entry, TypeKind.STRUCT, 1);
      plain.put(
          plain(each.getKey(), part(entry, TypeKind.STRUCT, 0), depth + 1),
          plain(each.getValue(), value, depth + 1));
    }
    return plain;
  }

  /** Text, which suggests nothing, unless the type is of this kind and has the part. */
  private static DataType part(DataType type, TypeKind kind, int index) {
    return type.kind() == kind && index >= 0 ? type.part(index) : DataType.VARCHAR;
  }

  /**
   * A DECIMAL without a precision keeps the digits of the elements. As in PostgreSQL's driver, an
   * array of arrays may name the type of its innermost elements.
   */
  Array createArray(String typeName, @Nullable Object[] elements) throws SQLException {
    connection.checkOpen();
    try {
      DataType type = elementType(Parser.type(typeName), elements.getClass().getComponentType());
      boolean anyScale = type.kind() == TypeKind.DECIMAL && !typeName.contains("(");
      @Nullable Object[] parts =
          anyScale ? new BigDecimal[elements.length] : new Object[elements.length];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = cast(elements[i], type, anyScale, "element " + (i + 1), 0);
      }
      Object list =
          anyScale
              ? ParameterObjects.box(parts, null)
              : NestedValue.of(DataType.list(type), Arrays.asList(parts));
      return new JdbcArray(this, column("array", (NestedValue) requireNonNull(list)));
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  private static DataType elementType(DataType named, Class<?> element) {
    boolean isList = element.isArray() && element != byte[].class;
    return isList && !named.isNested() && named.kind() != TypeKind.JSON
        ? DataType.list(elementType(named, element.getComponentType()))
        : named;
  }

  Struct createStruct(String typeName, @Nullable Object[] attributes) throws SQLException {
    connection.checkOpen();
    try {
      return new JdbcStruct(this, column("struct", struct(Parser.type(typeName), attributes, 0)));
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e);
    }
  }

  private NestedValue struct(DataType type, @Nullable Object[] attributes, int depth)
      throws SQLException {
    if (type.kind() != TypeKind.STRUCT || type.fields().size() != attributes.length) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "A Struct of %d attributes needs a STRUCT of as many fields, not %s"
              .formatted(attributes.length, type));
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (Field field : type.fields()) {
      parts.add(
          cast(
              attributes[parts.size()],
              field.type(),
              false,
              "field \"" + field.name() + '"',
              depth + 1));
    }
    return NestedValue.of(type, parts);
  }

  private @Nullable Object cast(
      @Nullable Object value, DataType type, boolean anyScale, String place, int depth)
      throws SQLException {
    try {
      Object boxed = ParameterObjects.box(plain(value, type, depth), type);
      return boxed != null && anyScale
          ? JavaValues.fromSql(boxed, BigDecimal.class, connection.timeZone())
          : Conversions.convert(boxed, type, connection.timeZone());
    } catch (RangefoldException e) {
      throw e.in(place);
    }
  }

  private ResultColumn column(String label, NestedValue value) {
    return new ResultColumn(
        label, value.type(), connection.timeZone(), Values.column(value.type(), value));
  }
}
