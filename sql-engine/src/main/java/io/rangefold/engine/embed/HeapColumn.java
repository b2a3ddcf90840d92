package io.rangefold.engine.embed;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.client.JavaValues;
import io.rangefold.engine.session.TimestampTypes;
import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are in the application's arrays or objects.
 *
 * @param toAppend makes the column as it is to be copied into a table, if that differs
 */
public record HeapColumn(
    Field field,
    int rows,
    Supplier<VectorReader> readers,
    @Nullable Supplier<HeapColumn> toAppend) {
  /** Writes the words of the rows {@code [from, from + count)} to the start of an array. */
  private interface Copier {
    void copy(int from, int count, long[] words);
  }

  public static HeapColumn of(String name, long[] values) {
    return ofWords(
        name,
        DataType.BIGINT,
        values.length,
        (from, count, words) -> System.arraycopy(values, from, words, 0, count));
  }

  public static HeapColumn of(String name, int[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = values[from + i];
          }
        };
    return ofWords(name, DataType.INTEGER, values.length, copier);
  }

  public static HeapColumn of(String name, double[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = Double.doubleToRawLongBits(values[from + i]);
          }
        };
    return ofWords(name, DataType.DOUBLE, values.length, copier);
  }

  public static HeapColumn of(String name, float[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = Double.doubleToRawLongBits(values[from + i]);
          }
        };
    return ofWords(name, DataType.REAL, values.length, copier);
  }

  public static HeapColumn of(String name, boolean[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = values[from + i] ? 1 : 0;
          }
        };
    return ofWords(name, DataType.BOOLEAN, values.length, copier);
  }

  private static HeapColumn ofWords(String name, DataType type, int rows, Copier copier) {
    return new HeapColumn(
        new Field(name, type, false),
        rows,
        () -> {
          Column column = Column.ofWords(new long[Math.min(rows, Batch.MAX_ROWS)], null);
          return (from, count) -> {
            copier.copy(from, count, column.words());
            return column;
          };
        },
        null);
  }

  /**
   * A column of values of any class that {@link JavaValues} knows.
   *
   * @param changing whether the application may replace the values between statements
   */
  public static HeapColumn of(
      String name,
      Class<?> javaClass,
      int rows,
      boolean changing,
      IntFunction<@Nullable Object> values) {
    DataType type =
        javaClass == BigDecimal.class ? decimalFor(rows, values) : JavaValues.typeOf(javaClass);
    if (javaClass.isPrimitive()) {
      Copier copier =
          (from, count, words) -> {
            for (int i = 0; i < count; i++) {
              words[i] = Values.word(type, requireNonNull(values.apply(from + i)));
            }
          };
      return ofWords(name, type, rows, copier);
    } else if (!type.kind().isTimestamp()) {
      return ofObjects(name, type, rows, values, null);
    }
    // A table's column drops the digits that it lacks, but a query must not lose them unseen.
    DataType found = timestampFor(type, rows, values);
    return ofObjects(
        name,
        found,
        rows,
        found.kind().hasNanos()
            ? values
            : row -> withoutNanos(name, JavaValues.toSql(values.apply(row))),
        () ->
            ofObjects(
                name, changing ? timestampFor(type, rows, values) : found, rows, values, null));
  }

  private static HeapColumn ofObjects(
      String name,
      DataType type,
      int rows,
      IntFunction<@Nullable Object> values,
      @Nullable Supplier<HeapColumn> toAppend) {
    VectorReader reader =
        (from, count) -> {
          ColumnBuilder column = new ColumnBuilder(type.layout(), count);
          for (int row = from; row < from + count; row++) {
            Object value = JavaValues.toSql(values.apply(row));
            Values.add(
                type,
                column,
                type.kind() == TypeKind.DECIMAL
                    ? Conversions.convert(value, type, ZoneOffset.UTC)
                    : value);
          }
          return column.build();
        };
    return new HeapColumn(new Field(name, type, true), rows, () -> reader, toAppend);
  }

  /** The type with nanoseconds, if some of these timestamps need it and all are in its range. */
  private static DataType timestampFor(
      DataType type, int rows, IntFunction<@Nullable Object> values) {
    IntFunction<@Nullable Object> boxed = row -> JavaValues.toSql(values.apply(row));
    boolean nanos =
        IntStream.range(0, rows).anyMatch(row -> TimestampTypes.needsNanos(boxed.apply(row)))
            && IntStream.range(0, rows)
                .mapToObj(boxed)
                .filter(Objects::nonNull)
                .noneMatch(TimestampTypes::isBeyondNanos);
    return DataType.timestamp(type.kind().isZoned(), nanos);
  }

  private static @Nullable Object withoutNanos(String name, @Nullable Object value) {
    if (TimestampTypes.needsNanos(value)) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE,
          ("Column \"%s\" holds microseconds, since it has a year outside 1677 to 2262 or had no"
                  + " nanoseconds when it was built, but %s has nanoseconds. Truncate the values, use"
                  + " MAX for an open end, or build the TableData again")
              .formatted(name, value));
    }
    return value;
  }

  /** The type that holds each of these numbers exactly, in one word if it can. */
  private static DataType decimalFor(int rows, IntFunction<@Nullable Object> values) {
    long scale = 0;
    long integerDigits = 0;
    for (int row = 0; row < rows; row++) {
      if (values.apply(row) instanceof BigDecimal number) {
        scale = Math.max(scale, number.scale());
        integerDigits = Math.max(integerDigits, (long) number.precision() - number.scale());
      }
    }
    long digits = integerDigits + scale;
    if (digits > DataType.MAX_DIGITS) {
      throw new RangefoldException(
          ErrorCode.NUMBER_OUT_OF_RANGE,
          "A column of BigDecimals needs %d digits, and DECIMAL has at most %d"
              .formatted(digits, DataType.MAX_DIGITS));
    }
    return DataType.decimal(
        digits > DataType.MAX_WORD_DIGITS ? DataType.MAX_DIGITS : DataType.MAX_WORD_DIGITS,
        (int) scale);
  }
}
