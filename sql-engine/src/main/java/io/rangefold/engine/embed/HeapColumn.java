package io.rangefold.engine.embed;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.client.JavaValues;
import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column whose values are in the application's arrays or objects. */
public record HeapColumn(Field field, int rows, Supplier<VectorReader> readers) {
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
        });
  }

  /** A column of values of any class that {@link JavaValues} knows. */
  public static HeapColumn of(
      String name, Class<?> javaClass, int rows, IntFunction<@Nullable Object> values) {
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
    }
    VectorReader reader =
        (from, count) -> {
          ColumnBuilder column = new ColumnBuilder(type.layout(), count);
          for (int row = from; row < from + count; row++) {
            Object value = JavaValues.toSql(values.apply(row));
            Values.add(type, column, Conversions.convert(value, type, ZoneOffset.UTC));
          }
          return column.build();
        };
    return new HeapColumn(new Field(name, type, true), rows, () -> reader);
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
