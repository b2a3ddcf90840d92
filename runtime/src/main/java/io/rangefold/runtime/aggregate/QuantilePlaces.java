package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Quantile} of many sets of values, for a caller that can find any place of a sorted set.
 * It says which indexes are needed, and makes the results from the values there.
 */
public final class QuantilePlaces {
  private final Quantile quantile;
  private final @Nullable Column fractions;
  private final long[] sizes;

  /**
   * Takes the number of values in each set.
   *
   * @param fractions for each set, or null for the median
   */
  public QuantilePlaces(Quantile quantile, @Nullable Column fractions, long[] sizes) {
    this.quantile = quantile;
    this.fractions = fractions;
    this.sizes = sizes;
  }

  /**
   * For each set the index of the lower value and, if the quantile interpolates, in a second array
   * that of the upper one. An index is -1 where no value is needed.
   *
   * @param reversed whether the indexes are to count from the greatest value
   */
  public List<long[]> indexes(Query query, int sets, boolean reversed, Reservation memory) {
    List<long[]> indexes = new ArrayList<>();
    for (int step = 0; step <= (quantile.interpolates() ? 1 : 0); step++) {
      long[] own = memory.longs(sets);
      int offset = step;
      query.parallelRanges(sets, (from, to) -> locate(offset, reversed, from, to, own));
      indexes.add(own);
    }
    return indexes;
  }

  private void locate(int offset, boolean reversed, int from, int to, long[] indexes) {
    for (int set = from; set < to; set++) {
      double fraction = Quantile.fraction(fractions, set);
      // A bad fraction is an error only if there turns out to be a value.
      double place = Quantile.isFraction(fraction) ? quantile.place(fraction, sizes[set]) : 0;
      long index = (long) place + offset;
      long unneeded =
          Masks.of(sizes[set] == 0)
              | Masks.of(place <= index - 1)
              | Masks.of(fractions != null && fractions.isNull(set));
      indexes[set] = (reversed ? sizes[set] - 1 - index : index) | unneeded;
    }
  }

  /**
   * The results of the sets {@code sets[0, count)}, at most a batch.
   *
   * @param values for each array of indexes, the values of those sets; NULL for an index of -1
   */
  public Column results(List<Column> values, int[] sets, int count) {
    Column lower = values.get(0);
    for (int i = 0; fractions != null && i < count; i++) {
      if (!lower.isNull(i)) {
        Quantile.check(Quantile.fraction(fractions, sets[i]));
      }
    }
    if (!quantile.interpolates()) {
      return lower;
    }
    ColumnBuilder results = new ColumnBuilder(quantile.resultType().layout(), count);
    for (int i = 0; i < count; i++) {
      if (lower.isNull(i)) {
        results.addNull();
      } else {
        double place = quantile.place(Quantile.fraction(fractions, sets[i]), sizes[sets[i]]);
        double share = place - (double) (long) place;
        Interpolation.add(
            quantile.type(), lower, i, values.get(share > 0 ? 1 : 0), i, share, results);
      }
    }
    return results.build();
  }
}
