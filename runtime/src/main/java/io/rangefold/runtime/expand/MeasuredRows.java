package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/**
 * Some rows of a batch, with their outputs counted and numbered from 0. It moves through the batch
 * in as few steps as memory allows, which is usually one.
 */
final class MeasuredRows {
  private final boolean padded;
  private final GeneratedValues[] generators;
  private final long[][] lengths;
  private final boolean[] complete;

  /** The greatest of a row's lengths. */
  private final long[] longest;

  /** The number of each row's first output, and then the number of outputs. */
  private final long[] starts = new long[Batch.MAX_ROWS + 1];

  private Batch input = new Batch(0);
  private int from;
  private int to;

  MeasuredRows(Expand expand, Query query, Reservation memory) {
    padded = expand.padded();
    generators =
        expand.generators().stream()
            .map(generator -> GeneratedValues.of(generator, query, memory))
            .toArray(GeneratedValues[]::new);
    lengths = new long[generators.length][Batch.MAX_ROWS];
    complete = new boolean[generators.length];
    longest = generators.length == 1 ? lengths[0] : new long[Batch.MAX_ROWS];
  }

  /** Moves to the first rows of a batch. */
  void begin(Batch batch) {
    input = batch;
    to = 0;
    advance();
  }

  /** Moves to the batch's next rows, if it has any. */
  boolean advance() {
    if (to == input.rows()) {
      return false;
    }
    from = to;
    to = input.rows();
    for (int i = 0; i < generators.length; i++) {
      int generator = i;
      NoInline.run(() -> to = generators[generator].measure(input, from, to, lengths[generator]));
    }
    for (int i = 0; generators.length > 1 && i < generators.length; i++) {
      for (int row = from; row < to; row++) {
        longest[row] = Math.max(i == 0 ? 0 : longest[row], lengths[i][row]);
      }
    }
    number();
    for (int i = 0; i < generators.length; i++) {
      complete[i] = !padded && Arrays.equals(lengths[i], from, to, longest, from, to);
    }
    return true;
  }

  Batch input() {
    return input;
  }

  int rows() {
    return to - from;
  }

  long outputs() {
    return starts[to];
  }

  GeneratedValues values(int generator) {
    return generators[generator];
  }

  long[] lengths(int generator) {
    return lengths[generator];
  }

  /** Whether a generator has a value for each of the outputs. */
  boolean isComplete(int generator) {
    return complete[generator];
  }

  long[] longest() {
    return longest;
  }

  /** Picks some outputs, from a number on. */
  void pick(long output, int count, Picks picks) {
    int row = from;
    for (int after = to; after - row > 1; ) {
      int middle = (row + after) >>> 1;
      if (starts[middle] <= output) {
        row = middle;
      } else {
        after = middle;
      }
    }
    picks.pick(starts, row, to, output, count);
  }

  /** Rows whose outputs a long could not number wait for the next step. */
  private void number() {
    long total = 0;
    starts[from] = 0;
    for (int row = from; row < to; row++) {
      total += padded ? longest[row] + ((longest[row] - 1) >>> (Long.SIZE - 1)) : longest[row];
      if (total < 0) {
        to = row;
        return;
      }
      starts[row + 1] = total;
    }
  }
}
