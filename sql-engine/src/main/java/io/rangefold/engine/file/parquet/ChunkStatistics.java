package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Values;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What a column chunk's statistics prove about its values. It ignores the bounds that writers are
 * known to get wrong: those that {@link CreatedBy} does not trust, the deprecated min and max of
 * anything but signed numbers, and any bound that is NaN.
 */
final class ChunkStatistics {
  private final ParquetColumn column;
  private final DataType type;

  /** One for each row or, in a list, for each element and each list without elements. */
  private final long entries;

  private final Statistics stored;

  /** The least and the greatest value, if the type has words and they are known. */
  private final @Nullable Column bounds;

  /** Takes a field that can be read. Nothing is known of the values of a nested one. */
  ChunkStatistics(ParquetField field, RowGroup group) {
    this.column = field.columns().findFirst().orElseThrow();
    this.type = column.readable().type();
    this.entries =
        column.maxRepetition() == 0 ? group.getNum_rows() : column.chunkIn(group).getNum_values();
    Statistics own = field.column() == null ? null : column.chunkIn(group).getStatistics();
    this.stored = Objects.requireNonNullElseGet(own, Statistics::new);
    this.bounds = type.hasDictionary() || !isWriterTrusted() ? null : decodeBounds();
  }

  /** -1 if it is not known. Some writers do not count the rows in which a STRUCT itself is NULL. */
  long nulls() {
    if (column.maxDefinition() == 0) {
      return 0;
    }
    boolean inOptional = column.maxDefinition() > (column.isOptional() ? 1 : 0);
    return !stored.isSetNull_count() || (inOptional && stored.getNull_count() == 0)
        ? -1
        : stored.getNull_count();
  }

  /** -1 if it is not known. */
  long distinct() {
    return stored.isSetDistinct_count() ? stored.getDistinct_count() : -1;
  }

  boolean isAllNull() {
    return nulls() == entries && !stored.isSetMin_value() && !stored.isSetMin();
  }

  /** No value's word is smaller. It tells something only where words are integers. */
  long minWord() {
    return bounds != null && type.isIntegerWord() ? bounds.words()[0] : Long.MIN_VALUE;
  }

  long maxWord() {
    return bounds != null && type.isIntegerWord() ? bounds.words()[1] : Long.MAX_VALUE;
  }

  /** Whether it is certain that no value lies within a hint's bounds, which have the given type. */
  boolean excludes(ColumnBound hint, DataType hintType) {
    Object lower = hint.lower();
    Object upper = hint.upper();
    if (isAllNull()) {
      return true;
    } else if (type.hasDictionary()) {
      return isWriterTrusted()
          && hasOrderedBounds()
          && column.readable().form() == Meaning.Form.SAME
          && excludesBytes(lower, upper);
    } else if (bounds == null) {
      return false;
    } else if (type.kind().isFloating()) {
      // The bounds leave NaN out, so only an upper bound on the hint can rule it out.
      double least = Double.longBitsToDouble(bounds.words()[0]);
      double greatest = Double.longBitsToDouble(bounds.words()[1]);
      double to = upper == null ? Double.NaN : ((Number) upper).doubleValue();
      double from = lower == null ? Double.NaN : ((Number) lower).doubleValue();
      return !Double.isNaN(to) && (least > to || greatest < from);
    }
    return (lower != null && compare(bounds, 1, wide(hintType, lower)) < 0)
        || (upper != null && compare(bounds, 0, wide(hintType, upper)) > 0);
  }

  /** The greatest value may have been cut short, so whatever begins with it may be there. */
  private boolean excludesBytes(@Nullable Object lower, @Nullable Object upper) {
    byte[] greatest = stored.getMax_value();
    if (Arrays.compareUnsigned(stored.getMin_value(), greatest) > 0) {
      return false;
    }
    byte[] from = lower == null ? new byte[0] : Values.bytes(lower);
    int shared = Math.min(from.length, greatest.length);
    return Arrays.compareUnsigned(greatest, 0, shared, from, 0, shared) < 0
        || (upper != null
            && Arrays.compareUnsigned(stored.getMin_value(), Values.bytes(upper)) > 0);
  }

  private boolean isWriterTrusted() {
    return switch (column.trust()) {
      case NOTHING -> false;
      case SIGNED_INTEGERS -> isSignedNumber() && !type.kind().isFloating();
      case EVERY_TYPE -> true;
    };
  }

  private boolean hasOrderedBounds() {
    return stored.isSetMin_value()
        && stored.isSetMax_value()
        && (column.ordered() || isSignedNumber());
  }

  private boolean isSignedNumber() {
    return !column.storesBytes() && column.readable().form() != Meaning.Form.UNSIGNED;
  }

  private @Nullable Column decodeBounds() {
    Meaning.Form form = column.readable().form();
    if (form == Meaning.Form.JULIAN_NANOS || form == Meaning.Form.INTERVAL || column.width() == 0) {
      return null;
    } else if (hasOrderedBounds()) {
      return decode(stored.getMin_value(), stored.getMax_value());
    }
    boolean older = stored.isSetMin() && stored.isSetMax() && isSignedNumber();
    return older ? decode(stored.getMin(), stored.getMax()) : null;
  }

  private @Nullable Column decode(byte[] least, byte[] greatest) {
    int width = column.width();
    if (least.length != width || greatest.length != width) {
      return null;
    }
    byte[] both = Arrays.copyOf(least, 2 * width + Scratch.PADDING);
    System.arraycopy(greatest, 0, both, width, width);
    try {
      Column pair = new Converter(column).readPlain(new Bytes(both, 0, 2 * width), 2);
      return isAscending(pair) ? pair : null;
    } catch (RangefoldException outsideTheType) {
      return null;
    }
  }

  private boolean isAscending(Column pair) {
    long[] words = pair.words();
    return type.kind().isFloating()
        ? Double.longBitsToDouble(words[0]) <= Double.longBitsToDouble(words[1])
        : compare(pair, 0, new Int128(pair.high(1), words[1])) <= 0;
  }

  private static int compare(Column pair, int row, Int128 value) {
    return Int128.compare(pair.high(row), pair.words()[row], value.high(), value.low());
  }

  private static Int128 wide(DataType type, Object value) {
    long word = Values.word(type, value);
    return type.isWide() ? new Int128(Values.high(type, value), word) : Int128.of(word);
  }
}
