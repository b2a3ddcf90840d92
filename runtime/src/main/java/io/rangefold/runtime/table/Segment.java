package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of one chunk. Immutable. */
final class Segment {
  private static final long NAN_KEY = DoubleOrder.key(Double.doubleToLongBits(Double.NaN));

  private final DataType type;
  private final PackedWords words;

  /** Absent from a wide column whose values all fit one word. */
  private final @Nullable PackedWords highs;

  private final @Nullable Dictionary dictionary;
  private final boolean @Nullable [] nulls;
  private final ZoneMap zoneMap;

  private Segment(
      DataType type,
      PackedWords words,
      @Nullable PackedWords highs,
      @Nullable Dictionary dictionary,
      boolean @Nullable [] nulls,
      ZoneMap zoneMap) {
    this.type = type;
    this.words = words;
    this.highs = highs;
    this.dictionary = dictionary;
    this.nulls = nulls;
    this.zoneMap = zoneMap;
    if (dictionary != null) {
      dictionary.markStored();
    }
  }

  /** Copies the first rows of a column, at least one, and shares its dictionary. */
  static Segment of(DataType type, Column column, int rows) {
    boolean[] flags = column.nulls();
    int nullCount = rows - RowLists.countPresent(flags, rows);
    boolean[] nulls = flags == null || nullCount == 0 ? null : Arrays.copyOf(flags, rows);
    return switch (type.layout()) {
      case WORD, WIDE -> ofNumbers(type, column, rows, nulls, nullCount);
      case BYTES -> {
        PackedWords codes =
            PackedWords.pack(column.words(), rows, 0, column.dictionary().size() - 1);
        yield new Segment(
            type, codes, null, column.dictionary(), nulls, ZoneMap.unordered(nullCount));
      }
    };
  }

  private static Segment ofNumbers(
      DataType type, Column column, int rows, boolean @Nullable [] nulls, int nullCount) {
    long[] words = column.words();
    if (type.kind().isFloating()) {
      PackedWords bits = PackedWords.pack(words, rows, Long.MIN_VALUE, Long.MAX_VALUE);
      return new Segment(type, bits, null, null, nulls, ZoneMap.ofDoubles(words, nulls, rows));
    }
    ZoneMap zoneMap = ZoneMap.ofIntegers(words, nulls, rows);
    if (ZoneMap.hasKeys(type) && column.fitsOneWord(rows)) {
      return new Segment(type, pack(words, rows, zoneMap), null, null, nulls, zoneMap);
    }
    PackedWords highs = pack(column.highs(), rows, ZoneMap.ofIntegers(column.highs(), null, rows));
    return new Segment(
        type, pack(words, rows, zoneMap), highs, null, nulls, ZoneMap.unordered(nullCount));
  }

  /** The same codes in a dictionary that gives them the same meaning. */
  Segment withDictionary(Dictionary extended) {
    return new Segment(type, words, highs, extended, nulls, zoneMap);
  }

  /**
   * A copy with other values in some rows, made without unpacking the rest. Null if they do not fit
   * the packing, or if the values are sorted, since only unpacking them shows whether they still
   * are.
   *
   * @param length the rows that this has
   * @param values if text, in a dictionary that gives this one's codes the same meaning
   * @param old the values that are replaced
   * @param mostOverlaid the most changed rows that may be kept beside the others, to spare a copy
   */
  @Nullable Segment with(
      int length, int[] rows, int count, Column values, Column old, int mostOverlaid) {
    if (highs != null || zoneMap.sorted() || !values.fitsOneWord(count)) {
      return null;
    }
    ZoneMap added = ZoneMap.of(type, values, count);
    Dictionary text = dictionary == null ? null : values.dictionary();
    PackedWords patched =
        text != null
            ? words.with(rows, values.words(), count, 0, text.size() - 1, mostOverlaid)
            : words.with(rows, values.words(), count, added.min(), added.max(), mostOverlaid);
    if (patched == null) {
      return null;
    }
    ZoneMap removed = ZoneMap.of(type, old, count);
    long nullCount = zoneMap.nulls() - removed.nulls() + added.nulls();
    boolean[] flags = null;
    if (nullCount > 0) {
      flags = nulls == null ? new boolean[length] : nulls.clone();
      for (int i = 0; i < count; i++) {
        flags[rows[i]] = values.isNull(i);
      }
    }
    ZoneMap both = zoneMap.then(added);
    ZoneMap bounds = new ZoneMap(both.min(), both.max(), nullCount, false, false);
    return new Segment(type, patched, null, text, flags, bounds).tightened(length, removed);
  }

  /** A copy without some rows, which ascend and are not all. Nothing else is unpacked. */
  Segment without(int length, int[] rows, int count) {
    ZoneMap removed = ZoneMap.of(type, read(0, rows, count, new ColumnBuffer(count)), count);
    long nullCount = zoneMap.nulls() - removed.nulls();
    return new Segment(
            type,
            words.without(length, rows, count),
            highs == null ? null : highs.without(length, rows, count),
            dictionary,
            nulls == null || nullCount == 0
                ? null
                : PackedWords.copyWithout(
                    nulls, 1, length, rows, count, new boolean[length - count]),
            new ZoneMap(
                zoneMap.min(), zoneMap.max(), nullCount, zoneMap.ascending(), zoneMap.sorted()))
        .tightened(length - count, removed);
  }

  /** Keeps the zone map exact: if an extreme was removed, rows are read until it is found again. */
  private Segment tightened(int length, ZoneMap removed) {
    if (dictionary != null || highs != null) {
      return this;
    }
    long min = removed.min() > zoneMap.min() ? zoneMap.min() : Long.MAX_VALUE;
    long max = removed.max() < zoneMap.max() ? zoneMap.max() : Long.MIN_VALUE;
    ColumnBuffer buffer = new ColumnBuffer();
    for (int from = 0; from < length; from += Batch.MAX_ROWS) {
      if (min == zoneMap.min() && max == zoneMap.max()) {
        return this;
      }
      int count = Math.min(Batch.MAX_ROWS, length - from);
      ZoneMap found = ZoneMap.of(type, read(from, count, buffer), count);
      min = Math.min(min, found.min());
      max = Math.max(max, found.max());
    }
    ZoneMap exact = new ZoneMap(min, max, zoneMap.nulls(), zoneMap.ascending(), zoneMap.sorted());
    return new Segment(type, words, null, null, nulls, exact);
  }

  ZoneMap zoneMap() {
    return zoneMap;
  }

  /** Whether {@link #markOutside} marks exactly the rows outside a range. */
  boolean marksExactly() {
    return highs == null && words instanceof NarrowWords && nulls == null;
  }

  /** Whether some row is worth marking as outside a range. */
  boolean exceeds(WordRange range) {
    if (words instanceof NarrowWords narrow) {
      return highs == null && narrow.exceeds(range.min(), range.max());
    }
    return !(words instanceof PackedWords.Constant)
        && zoneMap.hasRange()
        && (!type.kind().isFloating() || zoneMap.max() < NAN_KEY)
        && (zoneMap.min() < range.min() || zoneMap.max() > range.max());
  }

  /**
   * Sets the bits of rows, counted from {@code from}, that lie outside a range that this {@link
   * #exceeds}.
   */
  void markOutside(int from, int count, WordRange range, long[] mask) {
    if (words instanceof NarrowWords narrow) {
      narrow.markOutside(from, count, range.min(), range.max(), mask);
    } else if (words instanceof OverlaidWords overlaid) {
      overlaid.markOutside(from, count, range.min(), range.max(), type.kind().isFloating(), mask);
    } else {
      ((PackedWords.Longs) words)
          .markOutside(from, count, range.min(), range.max(), type.kind().isFloating(), mask);
    }
  }

  @Nullable Dictionary dictionary() {
    return dictionary;
  }

  /** The bytes of the arrays. A dictionary is not counted, since segments share it. */
  long bytes() {
    return words.bytes() + (highs == null ? 0 : highs.bytes()) + (nulls == null ? 0 : nulls.length);
  }

  /** Each array is a piece of its own, since versions of a segment may share some of them. */
  void list(Ledger.Census census) {
    words.list(census);
    if (highs != null) {
      highs.list(census);
    }
    if (nulls != null) {
      census.count(nulls, nulls.length);
    }
    if (dictionary != null) {
      census.count(dictionary, dictionary.retainedBytes());
    }
  }

  /** The rows {@code [from, from + count)}. */
  Column read(int from, int count, ColumnBuffer buffer) {
    words.decode(from, count, buffer.words());
    if (highs != null) {
      highs.decode(from, count, buffer.highs());
    }
    if (nulls != null) {
      System.arraycopy(nulls, from, buffer.nulls(), 0, count);
    }
    return finish(buffer, count);
  }

  /** The rows {@code from + rows[i]}, for {@code i < count}. */
  Column read(int from, int[] rows, int count, ColumnBuffer buffer) {
    words.gather(from, rows, count, buffer.words());
    if (highs != null) {
      highs.gather(from, rows, count, buffer.highs());
    }
    if (nulls != null) {
      boolean[] target = buffer.nulls();
      for (int i = 0; i < count; i++) {
        target[i] = nulls[from + rows[i]];
      }
    }
    return finish(buffer, count);
  }

  private Column finish(ColumnBuffer buffer, int count) {
    long[] target = buffer.words();
    if (nulls != null && (zoneMap.min() > 0 || zoneMap.max() < 0 || highs != null)) {
      zeroNulls(target, buffer.nulls(), count);
    }
    if (type.isWide() && highs == null) {
      extendSigns(target, buffer.highs(), count);
    }
    return Column.of(
        type.layout(), buffer::words, dictionary, nulls == null ? null : buffer.nulls());
  }

  /** A NULL's word is 0, which does not survive packing unless it lies among the values. */
  private static void zeroNulls(long[] words, boolean[] nulls, int count) {
    for (int i = 0; i < count; i++) {
      words[i] &= ~Masks.of(nulls[i]);
    }
  }

  private static void extendSigns(long[] words, long[] highs, int count) {
    for (int i = 0; i < count; i++) {
      highs[i] = words[i] >> 63;
    }
  }

  private static PackedWords pack(long[] words, int rows, ZoneMap zoneMap) {
    return PackedWords.pack(words, rows, Math.min(zoneMap.min(), zoneMap.max()), zoneMap.max());
  }
}
