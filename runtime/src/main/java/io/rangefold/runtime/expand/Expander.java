package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Stage;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thread's work for an {@link Expand}. It can stop and resume at any value of a row. */
final class Expander implements Stage {
  private final Expand expand;
  private final Query query;
  private final int width;
  private final GeneratorReader[] readers;

  /** The generators whose values are wanted, and not just their number. */
  private final int[] wanted;

  private final long[] lengths;
  private final BatchBuffer repeated;
  private final int[] sources = new int[Batch.MAX_ROWS];
  private final long @Nullable [] positions;
  private final boolean @Nullable [] padding;
  private Batch input = new Batch(0);
  private int row = -1;
  private boolean isPadding;
  private long length;
  private long done;

  Expander(Expand expand, Query query) {
    this.expand = expand;
    this.query = query;
    width = expand.input().types().size();
    readers =
        expand.generators().stream()
            .map(generator -> GeneratorReader.of(generator, query))
            .toArray(GeneratorReader[]::new);
    wanted =
        IntStream.range(0, readers.length)
            .filter(i -> expand.outputs().contains(width + i))
            .toArray();
    lengths = new long[readers.length];
    repeated = new BatchBuffer(expand.outputs().size());
    boolean numbers = expand.outputs().contains(width + readers.length);
    positions = numbers ? new long[Batch.MAX_ROWS] : null;
    padding = numbers && expand.padded() ? new boolean[Batch.MAX_ROWS] : null;
  }

  @Override
  public @Nullable Batch first(Batch batch) {
    begin(batch);
    return next();
  }

  @Override
  public @Nullable Batch next() {
    return next(query.batchRows());
  }

  /** Moves to before the first row of a batch. */
  void begin(Batch batch) {
    input = batch;
    row = -1;
    length = 0;
    done = 0;
  }

  /** Moves to the first output of a row, and returns the number of its outputs. */
  long open(int index) {
    row = index;
    done = 0;
    length = 0;
    for (int i = 0; i < readers.length; i++) {
      lengths[i] = readers[i].open(input, index);
      length = Math.max(length, lengths[i]);
    }
    isPadding = length == 0 && expand.padded();
    length = isPadding ? 1 : length;
    return length;
  }

  /** Moves forward to one of the outputs of a row. */
  void seek(int index, long output) {
    if (index != row) {
      open(index);
    }
    for (int i : wanted) {
      readers[i].skip(remaining(i, output - done));
    }
    done = output;
  }

  /** The next outputs, at most so many, or null if the batch has no more. */
  @Nullable Batch next(int limit) {
    for (int i : wanted) {
      readers[i].clear();
    }
    int size = fill(limit);
    if (size == 0) {
      return null;
    }
    Column[] columns = new Column[expand.outputs().size()];
    Arrays.setAll(columns, output -> column(output, size));
    return new Batch(size, columns);
  }

  private int fill(int limit) {
    int size = 0;
    while (size < limit && (done < length || row + 1 < input.rows())) {
      if (done == length && open(row + 1) == 0) {
        continue;
      }
      long run = Math.min(length - done, limit - size);
      for (int i : wanted) {
        run = Math.min(run, Math.max(size == 0 ? 1 : 0, readers[i].room()));
      }
      if (run == 0) {
        break;
      }
      write(size, (int) run);
      size += (int) run;
    }
    return size;
  }

  private void write(int at, int count) {
    for (int i : wanted) {
      int present = (int) remaining(i, count);
      if (present > 0) {
        readers[i].write(at, present);
      }
      if (present < count) {
        readers[i].writeNulls(at + present, count - present);
      }
    }
    Arrays.fill(sources, at, at + count, row);
    for (int i = 0; positions != null && i < count; i++) {
      positions[at + i] = isPadding ? 0 : done + i + 1;
    }
    if (padding != null) {
      Arrays.fill(padding, at, at + count, isPadding);
    }
    done += count;
  }

  /** For how many of the next outputs a generator has a value. */
  private long remaining(int generator, long outputs) {
    return Math.max(0, Math.min(outputs, lengths[generator] - done));
  }

  private Column column(int output, int size) {
    int column = expand.outputs().get(output);
    if (column < width) {
      return repeated.column(output).gather(input.column(column), sources, size);
    }
    return column < width + readers.length
        ? readers[column - width].column()
        : Column.ofWords(Objects.requireNonNull(positions), padding);
  }
}
