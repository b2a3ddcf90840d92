package io.rangefold.engine.file;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.arrow.TimeScale;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateCasts;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.NestedColumns;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Values;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a column one type where its files have several. No value is rounded or cut. */
final class Widening {
  private Widening() {}

  /**
   * One thread's conversion of the first rows of a column. It throws at a value that would change.
   */
  interface Converter {
    Column convert(Column column, int rows);
  }

  /**
   * The type that holds the values of both. A STRUCT gets the fields of both. Where there is no
   * such type the first stays, so that the parts that do agree can be read.
   */
  static DataType merge(DataType first, DataType second) {
    if (!first.isNested() || first.kind() != second.kind()) {
      return Objects.requireNonNullElse(common(first, second), first);
    } else if (first.kind() != TypeKind.STRUCT) {
      return first.withParts(List.of(merge(first.element(), second.element())));
    }
    List<Field> fields = new ArrayList<>(first.fields());
    for (Field field : second.fields()) {
      int index = first.fieldIndex(field.name());
      if (index < 0) {
        fields.add(field);
      } else {
        Field known = fields.get(index);
        fields.set(index, new Field(known.name(), merge(known.type(), field.type()), true));
      }
    }
    return DataType.struct(fields.stream().map(Field::name).toList(), Field.types(fields));
  }

  /** A type whose untyped parts have been given those of another, where that has them. */
  static DataType complete(DataType type, DataType other) {
    if (!type.isNested() || type.kind() != other.kind()) {
      return type.equals(DataType.UNTYPED) ? other : type;
    }
    List<DataType> parts = new ArrayList<>();
    for (int i = 0; i < type.fields().size(); i++) {
      int part = counterpart(other, type, i);
      parts.add(part < 0 ? type.part(i) : complete(type.part(i), other.part(part)));
    }
    return type.withParts(parts);
  }

  /** Whether a file's type converts to one into which it was merged. */
  static boolean fits(DataType from, DataType to) {
    if (!from.isNested() || from.kind() != to.kind()) {
      return to.equals(common(from, to));
    }
    return IntStream.range(0, to.fields().size())
        .allMatch(
            i -> {
              int part = counterpart(from, to, i);
              return part < 0 || fits(from.part(part), to.part(i));
            });
  }

  /**
   * Whether a type that {@link #fits} needs no conversion, as an INTEGER needs none to be BIGINT.
   */
  static boolean hasSameWords(DataType from, DataType to) {
    return from.equals(to)
        || (from.kind().isInteger() && to.kind().isInteger())
        || (from.kind().isFloating() && to.kind().isFloating());
  }

  /** The conversion of a type that {@link #fits}, apart from any parts that have only NULLs. */
  static Converter converter(DataType from, DataType to) {
    if (hasSameWords(from, to)) {
      return (column, rows) -> column;
    } else if (to.isNested() && from.kind() == to.kind()) {
      return to.kind() == TypeKind.STRUCT ? structs(from, to) : lists(from, to);
    } else if (from.equals(DataType.UNTYPED) || !fits(from, to)) {
      return (column, rows) -> nulls(to, column, rows);
    } else if (from.kind().isInteger() && to.kind().isFloating()) {
      return words(word -> toDouble(word, from));
    } else if (from.kind().isTimestamp()) {
      return words(Widening::toNanos);
    } else if (Coercion.isExact(to) && to.isOneWord()) {
      long factor = BigInteger.TEN.pow(to.scale() - from.scale()).longValueExact();
      return words(word -> word * factor);
    }
    return (column, rows) -> boxed(from, to, column, rows);
  }

  /** A boxed value in another type, or null if converting it back would not give it. */
  static @Nullable Object exactly(Object value, DataType from, DataType to) {
    return RangefoldException.unlessDataError(
        () -> {
          Object converted = Conversions.convert(value, to, ZoneOffset.UTC);
          return value.equals(Conversions.convert(converted, from, ZoneOffset.UTC))
              ? converted
              : null;
        });
  }

  private static @Nullable DataType common(DataType one, DataType other) {
    if (one.equals(other) || other.equals(DataType.UNTYPED)) {
      return one;
    } else if (one.equals(DataType.UNTYPED)) {
      return other;
    } else if (one.kind().isNumber() && other.kind().isNumber()) {
      return Coercion.commonOperand(one, other);
    } else if (one.kind().isDated() && other.kind().isDated()) {
      return one.kind().isZoned() == other.kind().isZoned() ? Coercion.common(one, other) : null;
    }
    return isText(one) && isText(other) ? DataType.VARCHAR : null;
  }

  /** Writers that lack JSON or UUID write them as text. */
  private static boolean isText(DataType type) {
    return type.kind() == TypeKind.VARCHAR
        || type.kind() == TypeKind.JSON
        || type.kind() == TypeKind.UUID;
  }

  private static int counterpart(DataType from, DataType to, int part) {
    return to.kind() == TypeKind.STRUCT ? from.fieldIndex(to.fields().get(part).name()) : 0;
  }

  private static Converter lists(DataType from, DataType to) {
    NestedColumns reader = new NestedColumns(from);
    NestedColumns writer = new NestedColumns(to);
    Converter element = converter(from.element(), to.element());
    return (column, rows) -> {
      NestedColumns.Elements old = reader.elements(column, rows);
      Column values = element.convert(old.values(), old.offsets()[rows]);
      return writer.lists(new NestedColumns.Elements(old.offsets(), values), column.nulls(), rows);
    };
  }

  private static Converter structs(DataType from, DataType to) {
    NestedColumns reader = new NestedColumns(from);
    NestedColumns writer = new NestedColumns(to);
    int[] places = new int[to.fields().size()];
    Arrays.setAll(places, i -> counterpart(from, to, i));
    Converter[] parts = new Converter[places.length];
    Arrays.setAll(
        parts, i -> converter(places[i] < 0 ? to.part(i) : from.part(places[i]), to.part(i)));
    return (column, rows) -> {
      Column[] old = reader.fields(column, rows);
      Column[] fields = new Column[parts.length];
      Arrays.setAll(
          fields,
          i ->
              places[i] < 0
                  ? Column.ofNulls(to.part(i).layout(), rows)
                  : parts[i].convert(old[places[i]], rows));
      return writer.structs(fields, column.nulls(), rows);
    };
  }

  private static Column nulls(DataType to, Column column, int rows) {
    if (!IntStream.range(0, rows).allMatch(column::isNull)) {
      throw InputFile.damaged("the file has values where its statistics say that it has none");
    }
    return Column.ofNulls(to.layout(), rows);
  }

  private static Converter words(LongUnaryOperator conversion) {
    return (column, rows) -> {
      long[] words = new long[rows];
      Arrays.setAll(words, row -> conversion.applyAsLong(column.words()[row]));
      return Column.ofWords(words, column.nulls());
    };
  }

  private static long toNanos(long micros) {
    try {
      return DateCasts.toNanos(micros);
    } catch (RangefoldException e) {
      throw new RangefoldException(
          e.code(),
          "nanoseconds reach only from 1677 to 2262. Give %s = true to read microseconds"
              .formatted(TimeScale.FLOOR_OPTION));
    }
  }

  private static long toDouble(long integer, DataType from) {
    double converted = (double) integer;
    if ((long) converted != integer || integer == Long.MAX_VALUE) {
      throw misfit(integer, from, DataType.DOUBLE);
    }
    return Double.doubleToRawLongBits(converted);
  }

  private static Column boxed(DataType from, DataType to, Column column, int rows) {
    ColumnBuilder converted = new ColumnBuilder(to.layout(), rows);
    for (int row = 0; row < rows; row++) {
      Object value = Values.get(from, column, row);
      Object wider = value == null ? null : exactly(value, from, to);
      if (value != null && wider == null) {
        throw misfit(value, from, to);
      }
      Values.add(to, converted, wider);
    }
    return converted.build();
  }

  private static RangefoldException misfit(Object value, DataType from, DataType to) {
    return new RangefoldException(
        from.kind().isDated() ? ErrorCode.DATETIME_OUT_OF_RANGE : ErrorCode.NUMBER_OUT_OF_RANGE,
        "%s cannot hold %s exactly".formatted(to, TextForm.format(from, value, ZoneOffset.UTC)));
  }
}
