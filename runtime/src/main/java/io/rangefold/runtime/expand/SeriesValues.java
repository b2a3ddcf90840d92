package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.value.Progression;
import java.util.List;

/**
 * The terms of each row's series. Evenly spaced ones are computed as they are read. Those of the
 * calendar each follow from the one before, so they are stored as they are counted.
 */
final class SeriesValues implements GeneratedValues {
  private final Generator.Terms series;
  private final Reservation memory;
  private final Progression terms;

  /** Each row's first term, or where its terms are stored if it has no spacing. */
  private final long[] firsts = new long[Batch.MAX_ROWS];

  private final long[] spacings = new long[Batch.MAX_ROWS];
  private long[] stored = {};
  private int storedCount;

  SeriesValues(Generator.Terms series, Query query, Reservation memory) {
    this.series = series;
    this.memory = memory;
    terms =
        new Progression(
            series.type(), series.inclusive(), query.options().timeZone(), query::checkCancelled);
  }

  @Override
  public int measure(Batch input, int from, int to, long[] lengths) {
    Column start = input.column(series.start());
    Column stop = input.column(series.stop());
    Column step = input.column(series.step());
    int enough = memory.threshold(Threshold.EXPAND_STORED_VALUES);
    storedCount = 0;
    int row = from;
    for (; row < to && storedCount < enough; row++) {
      if (start.isNull(row) || stop.isNull(row) || step.isNull(row)) {
        lengths[row] = 0;
        continue;
      }
      long first = start.words()[row];
      lengths[row] = terms.begin(first, stop.words()[row], step.high(row), step.words()[row]);
      spacings[row] = terms.spacing();
      firsts[row] = terms.spacing() != 0 ? first : store(Math.toIntExact(lengths[row]));
    }
    return row;
  }

  @Override
  public Column read(Picks picks, List<Integer> path, ColumnBuffer buffer) {
    long[] words = buffer.words();
    for (int i = 0; i < picks.count; i++) {
      int row = picks.rows[i];
      long index = picks.index(i);
      words[i] =
          spacings[row] == 0
              ? stored[(int) (firsts[row] + index)]
              : terms.term(firsts[row], spacings[row], index);
    }
    return Column.ofWords(words, null);
  }

  private int store(int count) {
    int first = storedCount;
    storedCount += count;
    if (storedCount > stored.length) {
      long[] larger = memory.longs(Math.max(storedCount, 2 * first));
      System.arraycopy(stored, 0, larger, 0, first);
      memory.free(stored);
      stored = larger;
    }
    for (int i = first; i < storedCount; i++) {
      stored[i] = terms.next();
    }
    return first;
  }
}
