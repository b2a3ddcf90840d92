package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Quantile} of many sets. It wants the index of the lower value and, if it interpolates,
 * that of the upper one. An index is -1 where no value is needed.
 */
final class QuantilePlaces implements OrderStatistic.Places {
  private final Quantile quantile;
  private final @Nullable Column fractions;
  private final long[] sizes;
  private final List<Selections> wanted = new ArrayList<>();

  QuantilePlaces(Query query, Quantile quantile, OrderStatistic.Sets sets, Reservation memory) {
    this.quantile = quantile;
    fractions = sets.parameters();
    sizes = sets.sizes();
    for (int step = 0; step <= (quantile.interpolates() ? 1 : 0); step++) {
      long[] indexes = memory.longs(sets.count());
      int offset = step;
      query.parallelRanges(
          sets.count(), (from, to) -> locate(offset, sets.reversed(), from, to, indexes));
      wanted.add(Selections.of(indexes, null, sets.count(), memory));
    }
  }

  @Override
  public List<Selections> wanted() {
    return wanted;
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

  @Override
  public Column results(OrderStatistic.Values values, int[] sets, int count, Reservation lists) {
    List<Column> bounds = new ArrayList<>();
    int[] rows = new int[count];
    for (int i = 0; i < wanted.size(); i++) {
      RowLists.gather(wanted.get(i).rows(), sets, 0, count, rows);
      bounds.add(values.read(i, rows, sets, count)[0]);
    }
    return results(bounds, sets, count);
  }

  private Column results(List<Column> values, int[] sets, int count) {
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
