package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one thread's batches of an {@link Expand}, from any place among the measured outputs. */
final class OutputWriter {
  private final List<Expand.Output> outputs;
  private final boolean padded;
  private final int batchRows;
  private final BatchBuffer buffer;
  private final Picks picks = new Picks();
  private final @Nullable Gaps gaps;

  /** The room in which a generator that may lack some of the picked values reads the others. */
  private static final class Gaps {
    final Picks existing = new Picks();
    final int[] places = new int[Batch.MAX_ROWS];
    final ColumnBuffer values = new ColumnBuffer();
  }

  OutputWriter(Expand expand, Query query) {
    outputs = expand.outputs();
    padded = expand.padded();
    batchRows = query.batchRows();
    buffer = new BatchBuffer(outputs.size());
    gaps = padded || expand.generators().size() > 1 ? new Gaps() : null;
  }

  /** The first of the outputs {@code [from, to)}, which are at least one. */
  Batch write(MeasuredRows rows, long from, long to) {
    int count = (int) Math.min(batchRows, to - from);
    if (outputs.isEmpty()) {
      return new Batch(count);
    }
    NoInline.run(() -> rows.pick(from, count, picks));
    for (Expand.Output output : outputs) {
      if (output instanceof Expand.Generated values) {
        limitText(rows, values.generator());
      }
    }
    Column[] columns = new Column[outputs.size()];
    for (int i = 0; i < columns.length; i++) {
      int output = i;
      columns[i] = NoInline.get(() -> column(rows, outputs.get(output), buffer.column(output)));
    }
    return new Batch(picks.count, columns);
  }

  private void limitText(MeasuredRows rows, int generator) {
    GeneratedValues values = rows.values(generator);
    if (!values.hasMuchText()) {
      return;
    } else if (gaps == null || rows.isComplete(generator)) {
      picks.count = values.fitting(picks);
      return;
    }
    gaps.existing.pickExisting(picks, rows.lengths(generator), gaps.places);
    int fitting = values.fitting(gaps.existing);
    int count = 0;
    while (count < picks.count && gaps.places[count] < fitting) {
      count++;
    }
    picks.count = count;
  }

  private Column column(MeasuredRows rows, Expand.Output output, ColumnBuffer target) {
    if (output instanceof Expand.Repeated kept) {
      return target.gather(rows.input().column(kept.column()), picks.rows, picks.count);
    }
    if (!(output instanceof Expand.Generated generated)) {
      return positions(rows.longest(), target);
    }
    GeneratedValues values = rows.values(generated.generator());
    if (gaps == null || rows.isComplete(generated.generator())) {
      return values.read(picks, generated.path(), target);
    }
    gaps.existing.pickExisting(picks, rows.lengths(generated.generator()), gaps.places);
    Column existing = values.read(gaps.existing, generated.path(), gaps.values);
    return target.gatherOrNull(existing, gaps.places, picks.count);
  }

  private Column positions(long[] lengths, ColumnBuffer target) {
    long[] words = target.words();
    for (int i = 0; i < picks.count; i++) {
      words[i] = Math.min(picks.index(i) + 1, lengths[picks.rows[i]]);
    }
    for (int i = 0; padded && i < picks.count; i++) {
      target.nulls()[i] = words[i] == 0;
    }
    return Column.ofWords(words, padded ? target.nulls() : null);
  }
}
