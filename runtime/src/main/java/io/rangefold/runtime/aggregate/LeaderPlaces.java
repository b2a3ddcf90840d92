package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.List;
import java.util.Objects;

/** The {@link Leaders} of many sets: the indexes at one end of each. */
final class LeaderPlaces implements OrderStatistic.Places {
  private final Leaders function;
  private final Column limits;
  private final boolean fromEnd;
  private final Selections wanted;

  LeaderPlaces(Leaders function, OrderStatistic.Sets sets, Reservation memory) {
    this.function = function;
    limits = Objects.requireNonNull(sets.parameters());
    fromEnd = function.greatest() != sets.reversed();
    long[] indexes = memory.longs(sets.count());
    int[] firsts = memory.zeroedInts(sets.count() + 1);
    for (int set = 0; set < sets.count(); set++) {
      // A bad limit is an error only if there turns out to be a value.
      long limit = limits.isNull(set) ? 0 : Math.max(1, limits.words()[set]);
      long count = Math.min(limit, sets.sizes()[set]);
      if (count >= Integer.MAX_VALUE - Batch.MAX_ROWS - firsts[set]) {
        throw new RangefoldException(
            ErrorCode.LIMIT_EXCEEDED, "The lists of an aggregate have over 2 billion elements");
      }
      indexes[set] = fromEnd ? sets.sizes()[set] - count : 0;
      firsts[set + 1] = firsts[set] + (int) count;
    }
    wanted = Selections.of(indexes, firsts, sets.count(), memory);
  }

  @Override
  public List<Selections> wanted() {
    return List.of(wanted);
  }

  @Override
  public Column results(OrderStatistic.Values values, int[] sets, int count, Reservation lists) {
    NestedCodec element = new NestedCodec(function.resultType().element());
    ColumnBuilder results = new ColumnBuilder(function.resultType().layout(), count);
    Cursor cursor = new Cursor(values, sets, count);
    Text list = new Text();
    for (int i = 0; i < count; i++) {
      list.clear();
      for (int left = countOf(sets[i]); left > 0; left--) {
        cursor.appendNext(element, list);
      }
      if (list.length() == 0) {
        results.addNull();
      } else {
        Leaders.check(limits.words()[sets[i]]);
        results.addBytes(list.bytes(), list.start(), list.end());
        lists.resize(results.textBytes());
      }
    }
    return results.build();
  }

  private int countOf(int set) {
    return wanted.first(set + 1) - wanted.first(set);
  }

  /** Reads the selected values of some sets in turn, best first, a batch at a time. */
  private final class Cursor {
    private final OrderStatistic.Values values;
    private final int[] sets;
    private final int count;
    private final int[] rows = new int[Batch.MAX_ROWS];
    private final int[] owners = new int[Batch.MAX_ROWS];
    private Column[] batch = {};
    private int nextSet;
    private int step;
    private int loaded;
    private int next;

    Cursor(OrderStatistic.Values values, int[] sets, int count) {
      this.values = values;
      this.sets = sets;
      this.count = count;
    }

    /** Appends nothing if the key is NULL, as one that also reads another row may be. */
    void appendNext(NestedCodec element, Text list) {
      if (next == loaded) {
        load();
      }
      if (!batch[0].isNull(next)) {
        element.append(batch[batch.length - 1], next, list);
      }
      next++;
    }

    private void load() {
      for (loaded = next = 0; loaded < Batch.MAX_ROWS && nextSet < count; ) {
        int set = sets[nextSet];
        if (step < countOf(set)) {
          int answer = fromEnd ? wanted.first(set + 1) - ++step : wanted.first(set) + step++;
          rows[loaded] = wanted.rows()[answer];
          owners[loaded++] = set;
        } else {
          nextSet++;
          step = 0;
        }
      }
      batch = values.read(0, rows, owners, loaded);
    }
  }
}
