package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.Utf8;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Json;
import io.rangefold.runtime.value.Uuids;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Decodes the arrays that have no children and no dictionary. */
final class FlatDecoder extends ArrayDecoder {
  private final ArrowType arrowType;
  private final DataType type;
  private final TimeScale times;
  private final Validity validity = new Validity();
  private final ColumnBuffer output = new ColumnBuffer();
  private byte[] scratch = new byte[0];

  FlatDecoder(String name, ArrowType arrowType, DataType type, boolean floorsNanos) {
    super(name);
    this.arrowType = arrowType;
    this.type = type;
    this.times = new TimeScale(name, type, floorsNanos);
  }

  @Override
  Column read(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    if (arrowType instanceof ArrowType.Null) {
      return Column.ofNulls(type.layout(), Batch.MAX_ROWS);
    }
    boolean[] nulls = validity.nulls(array, from, count, hidden);
    return switch (type.layout()) {
      case WORD, WIDE -> numbers(array.buffers().get(1), from, count, nulls);
      case BYTES -> strings(array, from, count, nulls);
    };
  }

  private Column strings(ArrowArray array, int from, int count, boolean @Nullable [] nulls) {
    Dictionary strings =
        NoInline.get(() -> ArrowStrings.copy(arrowType, array, from, count, nulls));
    if (type.kind() != TypeKind.VARBINARY && !Utf8.isValid(strings)) {
      throw invalid("holds text that is not UTF-8");
    }
    long[] codes = output.words();
    for (int i = 0; i < count; i++) {
      codes[i] = i;
    }
    clear(codes, nulls, count);
    Column column = Column.ofCodes(codes, strings, nulls);
    if (type.kind() == TypeKind.JSON) {
      try {
        Json.check(column, count);
      } catch (RangefoldException e) {
        throw named(e);
      }
    }
    return column;
  }

  private Column numbers(ArrowArray.Buffer data, int from, int count, boolean @Nullable [] nulls) {
    long[] words = output.words();
    int width = ArrowTypes.width(arrowType);
    if (width == 0) {
      byte[] bits = copy(data, from >>> 3, ((from & 7) + count + 7) >>> 3);
      for (int i = 0; i < count; i++) {
        words[i] = Validity.bit(bits, (from & 7) + i);
      }
    } else if (width <= Long.BYTES) {
      LittleEndian.widen(copy(data, (long) from * width, count * width), 0, width, words, count);
    } else {
      split(copy(data, (long) from * width, count * width), width, count, nulls);
    }
    if (type.kind() == TypeKind.UUID) {
      uuids(words, output.highs(), count);
      clear(output.highs(), nulls, count);
    }
    clear(words, nulls, count);
    convert(words, count, width);
    Column column = Column.of(type.layout(), output::words, null, nulls);
    boolean isDate32 = type.kind() == TypeKind.DATE && width == Integer.BYTES;
    if (!isDate32 && !Words.fit(type, column, count)) {
      throw outOfRange();
    }
    return column;
  }

  /** Reads values of 16 or 32 bytes, of which whatever the type has no room for must be sign. */
  private void split(byte[] bytes, int width, int count, boolean @Nullable [] nulls) {
    long[] lows = output.words();
    long[] highs = output.highs();
    int kept = type.layout().wordsPerRow() * Long.BYTES;
    for (int i = 0; i < count; i++) {
      lows[i] = LittleEndian.getLong(bytes, i * width);
      highs[i] = LittleEndian.getLong(bytes, i * width + Long.BYTES);
      for (int at = kept; at < width; at += Long.BYTES) {
        long sign = bytes[i * width + kept - 1] >> 7;
        if (LittleEndian.getLong(bytes, i * width + at) != sign && (nulls == null || !nulls[i])) {
          throw outOfRange();
        }
      }
    }
    clear(highs, nulls, count);
  }

  private void convert(long[] words, int count, int width) {
    if (arrowType instanceof ArrowType.Int integer && !integer.getIsSigned()) {
      Words.unsigned(words, count, integer.getBitWidth());
    } else if (type.kind() == TypeKind.REAL && width == Float.BYTES) {
      Words.fromFloatBits(words, count);
    } else if (type.kind() == TypeKind.REAL) {
      Words.fromHalfFloatBits(words, count);
    } else if (type.kind() == TypeKind.DATE && width == Long.BYTES) {
      TimeScale.fromDateMillis(words, count);
    } else if (type.kind() == TypeKind.DATE) {
      TimeScale.fromDays(words, count);
    } else if (arrowType instanceof ArrowType.Time time) {
      times.from(unit(time.getUnit().name()), words, count);
    } else if (arrowType instanceof ArrowType.Timestamp timestamp) {
      times.from(unit(timestamp.getUnit().name()), words, count);
    } else if (arrowType instanceof ArrowType.Duration duration) {
      times.from(unit(duration.getUnit().name()), words, count);
    } else if (arrowType instanceof ArrowType.Interval) {
      intervals(words, output.highs(), count, width);
    } else if (type.isWide() && width <= Long.BYTES) {
      Arrays.setAll(output.highs(), i -> words[i] >> 63);
    }
  }

  /** Turns the two halves of each UUID, read as little-endian words, into its words. */
  private static void uuids(long[] lows, long[] highs, int count) {
    for (int i = 0; i < count; i++) {
      long first = Long.reverseBytes(lows[i]);
      lows[i] = Long.reverseBytes(highs[i]);
      highs[i] = Uuids.flip(first);
    }
  }

  /** Arrow has three intervals: months; days and milliseconds; months, days and nanoseconds. */
  private void intervals(long[] lows, long[] highs, int count, int width) {
    if (width == 16) {
      times.from(TimeUnit.NANOSECONDS, highs, count);
    }
    for (int i = 0; i < count; i++) {
      int first = (int) lows[i];
      int second = (int) (lows[i] >> Integer.SIZE);
      lows[i] = width == 4 ? 0 : width == 8 ? 1000L * second : highs[i];
      highs[i] =
          width == 8
              ? Interval.highWord(0, first)
              : Interval.highWord(first, width == 4 ? 0 : second);
    }
  }

  private static TimeUnit unit(String arrowName) {
    return TimeUnit.valueOf(arrowName + "S");
  }

  private byte[] copy(ArrowArray.Buffer buffer, long from, int length) {
    if (scratch.length < length) {
      scratch = new byte[length];
    }
    buffer.copy(from, scratch, 0, length);
    return scratch;
  }

  /** Arrow leaves the value of a NULL undefined. */
  private static void clear(long[] words, boolean @Nullable [] nulls, int count) {
    if (nulls != null) {
      for (int i = 0; i < count; i++) {
        words[i] = nulls[i] ? 0 : words[i];
      }
    }
  }

  private RangefoldException outOfRange() {
    return invalid("holds a value outside the range of " + type);
  }
}
