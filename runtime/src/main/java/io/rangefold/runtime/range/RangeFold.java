package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.Linear;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;

/**
 * Folds an aggregate over m ranges of n ordinals in O(n + m), however wide the ranges are.
 *
 * <p>Counts and sums use {@link PrefixSums} forward and a {@link DifferenceArray} in reverse. MIN
 * and MAX of one word use an {@link ExtremeTable}, and aggregates that choose a row {@link
 * RangeChoices}. Every other aggregate, and sums of doubles that fixed point cannot hold, use a
 * {@link BlockTable}, which never subtracts. Where the ranges are so few or narrow that a structure
 * would cost more than it saves, {@link RangeScan} visits them. All work is confined to the
 * ordinals from {@link Ranges#first} to {@link Ranges#end}.
 *
 * <p>A NULL argument adds nothing. To learn which ordinals were touched at all, fold a count
 * without arguments.
 */
public final class RangeFold {
  /** The {@link Lanes} of a sum of one word, and of two. */
  private static final int WORDS_OF_NARROW_SUM = 2;

  private static final int WORDS_OF_WIDE_SUM = 4;

  /** The leaves, prefixes and suffixes of an {@link ExtremeTable}, and its sparse table. */
  private static final double WORDS_OF_EXTREME = 4.5;

  /** The same, or the sort that precedes it, and the lists of rows of {@link RangeChoices}. */
  private static final double WORDS_OF_CHOICE = 8;

  /** The nodes of a {@link BlockTable}. */
  private static final double NODES_PER_ORDINAL = 3.7;

  private RangeFold() {}

  /** The most that a fold takes for each ordinal, in either direction. */
  public static long bytesPerOrdinal(AggregateFunction function, boolean wideArguments) {
    if (function.is(Trait.COUNTS)) {
      return Long.BYTES;
    } else if (function.is(Trait.SUBTRACTS)
        && function.linear().summand() == Linear.Summand.INTEGER) {
      return (long) Long.BYTES * (wideArguments ? WORDS_OF_WIDE_SUM : WORDS_OF_NARROW_SUM);
    } else if (RangeExtremes.suits(function)) {
      return (long) (Long.BYTES * WORDS_OF_EXTREME);
    } else if (function instanceof Choice choice) {
      return (long) (Long.BYTES * WORDS_OF_CHOICE)
          + choice.keys().stream().mapToLong(key -> key.type().layout().rowBytes()).sum();
    }
    return (long) (NODES_PER_ORDINAL * (double) function.slotBytes());
  }

  /**
   * Folds, for each range, the rows of the arguments that lie in it. States are numbered as the
   * ranges are.
   *
   * @throws IllegalArgumentException if a range reaches past the arguments
   */
  public static Folded forward(
      Query query,
      AggregateFunction function,
      Column[] arguments,
      Ranges ranges,
      Reservation memory) {
    requireRows(arguments, ranges.end());
    return new ForwardFold(query, function, arguments, ranges, memory).over(ranges);
  }

  /**
   * Folds, for each ordinal, the rows of the arguments whose ranges hold it: row {@code i} goes
   * with range {@code i}. States are numbered by ordinal, from {@link Ranges#first} to {@link
   * Ranges#end}.
   *
   * @throws IllegalArgumentException if there are more ranges than rows
   */
  public static Folded reverse(
      Query query,
      AggregateFunction function,
      Column[] arguments,
      Ranges ranges,
      Reservation memory) {
    requireRows(arguments, ranges.count());
    RangeFoldInput fold = new RangeFoldInput(query, function, arguments, ranges, memory);
    if (!scanBeatsStructure(fold)) {
      if (function instanceof Choice choice) {
        return RangeChoices.reverse(fold, choice);
      }
      Lanes lanes = Lanes.of(fold, 0, ranges.count(), true);
      if (lanes != null) {
        query.counters().note("difference array");
        return new DifferenceArray(fold, lanes);
      }
      Folded ranked = RangeExtremes.reverse(fold);
      if (ranked != null) {
        query.counters().note("table of extremes");
        return ranked;
      }
      if (!scanBeatsBlockTable(fold)) {
        RunningFold running = RunningFold.of(fold);
        if (running != null) {
          return running.reverse();
        }
        query.counters().note("block table");
        return new BlockTable(fold).reverse();
      }
    }
    query.counters().note("scanned ranges");
    return RangeScan.reverse(fold);
  }

  /** Whether a scan costs less than the aggregate's cheapest structure. */
  static boolean scanBeatsStructure(RangeFoldInput fold) {
    Query query = fold.query();
    if (fold.function() instanceof Choice) {
      return scans(
          fold,
          query.threshold(Threshold.RANKED_ROW_PAIRS),
          -query.threshold(Threshold.CHOSEN_ROW_PAIRS));
    }
    return scans(fold, query.threshold(Threshold.SUMS_PAIRS_PER_100_ORDINALS) / 100.0, 0);
  }

  static boolean scanBeatsBlockTable(RangeFoldInput fold) {
    int pairs = fold.query().threshold(Threshold.BLOCK_TABLE_PAIRS);
    return scans(fold, pairs, pairs);
  }

  private static boolean scans(RangeFoldInput fold, double pairsPerOrdinal, double pairsPerRange) {
    Ranges ranges = fold.ranges();
    return switch (fold.query().options().tuning().fold()) {
      case SCAN -> true;
      case STRUCTURE -> ranges.width() == 0;
      case AUTO ->
          ranges.count() == 1
              || ranges.width()
                  <= Math.max(0, pairsPerOrdinal * ranges.span() + pairsPerRange * ranges.count());
    };
  }

  private static void requireRows(Column[] arguments, int rows) {
    for (Column argument : arguments) {
      boolean[] nulls = argument.nulls();
      if (argument.words().length < rows || (nulls != null && nulls.length < rows)) {
        throw new IllegalArgumentException("An argument has fewer than " + rows + " rows");
      }
    }
  }
}
