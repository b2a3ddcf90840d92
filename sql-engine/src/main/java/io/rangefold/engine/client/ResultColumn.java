package io.rangefold.engine.client;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.mapping.Converter;
import io.rangefold.engine.mapping.JavaType;
import io.rangefold.engine.mapping.JavaValues;
import io.rangefold.engine.session.TimestampTypes;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.NestedColumns;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One batch of one column of a result. Reading a value as another type converts it as CAST does,
 * and reading NULL as a primitive gives zero. Thread-safe.
 */
public final class ResultColumn {
  /** A larger dictionary is not worth a table of its strings, since it may serve one batch only. */
  private static final int MAX_REMEMBERED_STRINGS = 4 * Batch.MAX_ROWS;

  private static final Pattern HAS_OFFSET = Pattern.compile(":\\d\\d(\\.\\d*)? ?[-+Z]");

  private final String label;
  private final DataType type;
  private final ZoneId zone;
  private final boolean integer;
  private final boolean floating;
  private final boolean shortDecimal;
  private final Column column;
  private final long[] words;

  /** The strings made so far from the column's dictionary, by code, or null if none are kept. */
  private final @Nullable String @Nullable [] strings;

  /** The class as which nested values were last read, or null. */
  private volatile @Nullable Reading reading;

  private record Reading(Class<?> javaClass, Converter converter) {}

  /** A column with no rows yet. */
  ResultColumn(Field field, ZoneId zone) {
    this(field.name(), field.type(), zone, Column.ofNulls(field.type().layout(), 0));
  }

  public ResultColumn(String label, DataType type, ZoneId zone, Column column) {
    this(label, type, zone, column, null);
  }

  private ResultColumn(
      String label,
      DataType type,
      ZoneId zone,
      Column column,
      @Nullable String @Nullable [] strings) {
    this.label = label;
    this.type = type;
    this.zone = zone;
    this.column = column;
    this.strings = strings;
    words = column.words();
    integer = type.kind().isInteger() || type.kind() == TypeKind.BOOLEAN;
    floating = type.kind().isFloating();
    shortDecimal = type.kind() == TypeKind.DECIMAL && type.isOneWord();
  }

  /** The same column's next batch. */
  @SuppressWarnings("ReferenceEquality") // Only the same dictionary is sure to have the same codes.
  ResultColumn then(Column next) {
    if (type.kind() != TypeKind.VARCHAR || next.dictionary() == column.dictionary()) {
      return new ResultColumn(label, type, zone, next, strings);
    }
    Dictionary dictionary = next.dictionary();
    boolean repeats = dictionary.isDistinct() && dictionary.size() <= MAX_REMEMBERED_STRINGS;
    return new ResultColumn(
        label, type, zone, next, repeats ? new String[dictionary.size()] : null);
  }

  public DataType type() {
    return type;
  }

  public Column column() {
    return column;
  }

  public boolean isNull(int row) {
    return column.isNull(row);
  }

  public boolean asBoolean(int row) {
    return integer ? words[row] != 0 : convert(row, Boolean.class, false);
  }

  public int asInt(int row) {
    long word = words[row];
    return integer && word == (int) word ? (int) word : convert(row, Integer.class, 0);
  }

  public long asLong(int row) {
    return integer ? words[row] : convert(row, Long.class, 0L);
  }

  public double asDouble(int row) {
    long word = words[row];
    if (floating) {
      return Double.longBitsToDouble(word);
    } else if (integer) {
      return (double) word;
    }
    return shortDecimal ? Decimals.toDouble(word, type.scale()) : convert(row, Double.class, 0.0);
  }

  /** The value as SQL prints it. */
  public @Nullable String asString(int row) {
    if (type.kind() != TypeKind.VARCHAR) {
      return TextForm.format(type, column, row, zone);
    }
    @Nullable String[] known = strings;
    if (known == null || isNull(row)) {
      return (String) Values.get(type, column, row);
    }
    String text = known[(int) words[row]];
    if (text == null) {
      text = (String) Values.get(type, column, row);
      known[(int) words[row]] = text;
    }
    return text;
  }

  public @Nullable BigDecimal asDecimal(int row) {
    return shortDecimal && !isNull(row)
        ? BigDecimal.valueOf(words[row], type.scale())
        : as(row, BigDecimal.class);
  }

  /** The word that a value other than NULL has in a date or time type. */
  public long asWord(int row, DataType target) {
    return type.kind() == target.kind()
        ? words[row]
        : Values.word(target, present(row, Values.boxedClass(target)));
  }

  /** The nanoseconds that a timestamp other than NULL has beyond its microseconds. */
  public int extraNanos(int row) {
    if (type.kind() == TypeKind.VARCHAR && TimestampTypes.needsNanos(asString(row))) {
      return Nanos.rest(asWord(row, DataType.TIMESTAMP_NS));
    }
    return type.kind().hasNanos() ? Nanos.rest(words[row]) : 0;
  }

  /** Whether the value is a point in time, and not the reading of a clock. */
  public boolean isInstant(int row) {
    return type.kind().isZoned()
        || (type.kind() == TypeKind.VARCHAR
            && HAS_OFFSET.matcher(present(row, String.class)).find());
  }

  private <T> T present(int row, Class<T> javaClass) {
    return requireNonNull(as(row, javaClass));
  }

  /** The value in its {@linkplain Values boxed form}. */
  public @Nullable Object boxed(int row) {
    return type.kind() == TypeKind.VARCHAR ? asString(row) : Values.get(type, column, row);
  }

  /** The value as any class that {@link JavaType} knows, or as its own for {@code Object}. */
  public <T> @Nullable T as(int row, Class<T> javaClass) {
    if (javaClass == Values.boxedClass(type)) {
      return javaClass.cast(boxed(row));
    }
    try {
      if (!JavaValues.knows(javaClass)) {
        return javaClass.cast(converter(javaClass).convert(boxed(row)));
      }
      Object value = javaClass == String.class ? asString(row) : boxed(row);
      return value == null ? null : JavaValues.fromSql(value, javaClass, zone);
    } catch (RangefoldException e) {
      throw in(e);
    }
  }

  private Converter converter(Class<?> javaClass) {
    Reading last = reading;
    if (last == null || last.javaClass != javaClass) {
      last = new Reading(javaClass, JavaType.of(javaClass).fromSql(type, zone));
      reading = last;
    }
    return last.converter;
  }

  /** Some values of one type, such as the elements of a list. */
  public record Parts(ResultColumn values, int count) {}

  /** The elements of a LIST, or the entries of a MAP. */
  public Parts elements(int row) {
    NestedColumns.Elements all = new NestedColumns(type).elements(only(row).column, 1);
    return new Parts(new ResultColumn(label, type.element(), zone, all.values()), all.offsets()[1]);
  }

  /** The fields of the first rows of a STRUCT column. */
  public List<ResultColumn> fields(int rows) {
    Column[] all = new NestedColumns(type).fields(column, rows);
    return IntStream.range(0, all.length)
        .mapToObj(
            i ->
                new ResultColumn(
                    label + "." + type.fields().get(i).name(), type.part(i), zone, all[i]))
        .toList();
  }

  /** A copy of one row, which outlives the batch. */
  public ResultColumn only(int row) {
    return new ResultColumn(label, type, zone, Values.column(type, boxed(row)));
  }

  /** The same failure, naming this column. */
  public RangefoldException in(RangefoldException failure) {
    return failure.in("column \"" + label + '"');
  }

  private <T> T convert(int row, Class<T> javaClass, T zero) {
    T value = as(row, javaClass);
    return value == null ? zero : value;
  }
}
