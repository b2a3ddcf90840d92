package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Ranks;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.type.Masks;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The folds of MIN and MAX of one word, as an {@link ExtremeTable} of their {@link Ranks}. NULL
 * takes the lowest rank, so a column with a value of that rank is left to the general structures.
 */
record RangeExtremes(RangeFoldInput fold, Ranks ranks) {
  static boolean suits(AggregateFunction function) {
    return (function.is(Trait.MINIMUM) || function.is(Trait.MAXIMUM))
        && function.resultType().isOneWord();
  }

  /** Returns null unless the aggregate and its values suit. */
  static @Nullable RangeStructure forward(RangeFoldInput fold) {
    return suits(fold.function())
        ? new RangeExtremes(fold, new Ranks(fold.function())).forward()
        : null;
  }

  /** Returns null unless the aggregate and its values suit. */
  static @Nullable Folded reverse(RangeFoldInput fold) {
    return suits(fold.function())
        ? new RangeExtremes(fold, new Ranks(fold.function())).reverse()
        : null;
  }

  private @Nullable RangeStructure forward() {
    Ranges ranges = fold.ranges();
    long[] leaves = rank(ranges.first(), ranges.span(), ExtremeTable.room(ranges));
    if (leaves == null) {
      return null;
    }
    ExtremeTable table = new ExtremeTable(fold.query(), ranges, leaves, fold.memory());
    table.summarize();
    return asked ->
        () -> {
          ColumnBuffer buffer = new ColumnBuffer();
          long[] greatest = new long[Batch.MAX_ROWS];
          return (from, count) -> {
            table.read(asked, from, count, greatest);
            return states(greatest, 0, count, buffer);
          };
        };
  }

  private @Nullable Folded reverse() {
    Ranges ranges = fold.ranges();
    long[] values = rank(0, ranges.count(), ranges.count());
    if (values == null) {
      return null;
    }
    long[] leaves = fold.memory().longs(ExtremeTable.room(ranges));
    new ExtremeTable(fold.query(), ranges, leaves, fold.memory()).spread(ranges, values);
    fold.memory().free(values);
    return () -> {
      ColumnBuffer buffer = new ColumnBuffer();
      return (from, count) -> states(leaves, from - ranges.first(), count, buffer);
    };
  }

  /** The ranks of some rows, in an array of the given length, or null if one is the lowest. */
  private long @Nullable [] rank(int first, int count, int length) {
    Column values = fold.arguments()[0];
    boolean[] nulls = values.nulls();
    long[] target = fold.memory().longs(length);
    AtomicBoolean lowest = new AtomicBoolean();
    fold.query()
        .parallelRanges(
            count,
            (from, to) -> {
              if (rank(values.words(), first, from, to, target)) {
                lowest.set(true);
              } else if (nulls != null) {
                blank(nulls, first, from, to, target);
              }
            });
    if (lowest.get()) {
      fold.memory().free(target);
      return null;
    }
    return target;
  }

  /** Returns whether a rank is the lowest. */
  private boolean rank(long[] words, int first, int from, int to, long[] target) {
    long lowest = 0;
    for (int i = from; i < to; i++) {
      target[i] = ranks.rank(words[first + i]);
      lowest |= isNone(target[i]);
    }
    return lowest != 0;
  }

  private static void blank(boolean[] nulls, int first, int from, int to, long[] target) {
    for (int i = from; i < to; i++) {
      target[i] = Masks.choose(Masks.of(nulls[first + i]), ExtremeTable.NONE, target[i]);
    }
  }

  private Column[] states(long[] greatest, int from, int count, ColumnBuffer buffer) {
    boolean absent = words(greatest, from, count, buffer.words(), buffer.nulls());
    return new Column[] {Column.ofWords(buffer.words(), absent ? buffer.nulls() : null)};
  }

  /** Returns whether a value is NULL. */
  private boolean words(long[] greatest, int from, int count, long[] words, boolean[] nulls) {
    long absent = 0;
    for (int i = 0; i < count; i++) {
      long none = isNone(greatest[from + i]);
      words[i] = ranks.word(greatest[from + i]) & ~none;
      nulls[i] = none != 0;
      absent |= none;
    }
    return absent != 0;
  }

  /** All ones for the lowest rank, the only one that keeps its sign when negated, and else 0. */
  private static long isNone(long rank) {
    return (rank & -rank) >> 63;
  }
}
