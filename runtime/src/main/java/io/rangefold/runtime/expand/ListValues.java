package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.value.NestedCodec;
import java.util.List;

/**
 * The elements of each row's list. Unless they have one width, their places are stored as they are
 * counted, so that no element is passed over twice.
 */
final class ListValues implements GeneratedValues {
  private final int column;
  private final Reservation memory;
  private final NestedCodec element;
  private final int width;
  private final boolean isBytes;

  /** Where each row's first element begins, or, if widths vary, where its places are stored. */
  private final int[] firsts = new int[Batch.MAX_ROWS];

  /** Where each element begins and ends, if widths vary. */
  private int[] starts = {};

  private int[] ends = {};

  private int capacity;
  private byte[] bytes = {};
  private long totalBytes;

  @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
  private int fetched;

  ListValues(Generator.Elements elements, Reservation memory) {
    this.memory = memory;
    column = elements.list();
    element = new NestedCodec(elements.type());
    width = element.width();
    isBytes = elements.type().hasDictionary();
  }

  @Override
  public int measure(Batch input, int from, int to, long[] lengths) {
    Column lists = input.column(column);
    bytes = lists.dictionary().bytes();
    findLists(lists, from, to, lengths);
    if (width == 0) {
      fetch(from, to, lengths);
      return findElements(from, to, lengths);
    }
    // A multiple of the width is divided exactly by this product, and several times faster.
    long reciprocal = (1L << Integer.SIZE) / width + 1;
    for (int row = from; row < to; row++) {
      lengths[row] = (lengths[row] * reciprocal) >>> Integer.SIZE;
    }
    return to;
  }

  @Override
  public boolean hasMuchText() {
    return isBytes && totalBytes > memory.threshold(Threshold.BATCH_TEXT_BYTES);
  }

  @Override
  public int fitting(Picks picks) {
    locate(picks);
    long left = memory.threshold(Threshold.BATCH_TEXT_BYTES);
    for (int i = 0; i < picks.count; i++) {
      left -= picks.parts.ends()[i] - picks.parts.starts()[i];
      if (left < 0) {
        return Math.max(1, i);
      }
    }
    return picks.count;
  }

  @Override
  public Column read(Picks picks, List<Integer> path, ColumnBuffer buffer) {
    NoInline.run(() -> locate(picks));
    return picks.parts.toColumn(element, path, buffer);
  }

  /** Notes where each list begins, and its length in bytes. */
  private void findLists(Column lists, int from, int to, long[] lengths) {
    int[] offsets = lists.dictionary().offsets();
    long[] codes = lists.words();
    boolean[] nulls = lists.nullFlags();
    long total = 0;
    for (int row = from; row < to; row++) {
      int code = (int) codes[row];
      firsts[row] = offsets[code];
      lengths[row] = nulls[row] ? 0 : offsets[code + 1] - offsets[code];
      total += lengths[row];
    }
    totalBytes = total;
  }

  /**
   * Reads both ends of each list. A table's lists lie anywhere in its dictionary, and these reads
   * wait for memory together, where those of the search would wait in turn.
   */
  private void fetch(int from, int to, long[] lengths) {
    int last = bytes.length - 1;
    for (int row = from; row < to && last >= 0; row++) {
      fetched +=
          bytes[Math.min(last, firsts[row])]
              + bytes[Math.min(last, firsts[row] + (int) lengths[row])];
    }
  }

  private int findElements(int from, int to, long[] lengths) {
    int enough = memory.threshold(Threshold.EXPAND_STORED_VALUES);
    byte[] lists = bytes;
    int size = 0;
    int row = from;
    for (; row < to && size < enough; row++) {
      int at = firsts[row];
      int end = at + (int) lengths[row];
      firsts[row] = size;
      for (; at < end; size++) {
        if (size == capacity) {
          starts = longer(starts, size);
          ends = longer(ends, size);
          capacity = Math.min(starts.length, ends.length);
        }
        starts[size] = at;
        at = element.skip(lists, at);
        ends[size] = at;
      }
      lengths[row] = (long) size - firsts[row];
    }
    return row;
  }

  private int[] longer(int[] places, int size) {
    int[] larger = memory.ints(Math.max(Batch.MAX_ROWS, 2 * size));
    System.arraycopy(places, 0, larger, 0, size);
    memory.free(places);
    return larger;
  }

  /** Finds where each picked element begins and ends. The picks follow one another. */
  private void locate(Picks picks) {
    int[] partStarts = picks.parts.starts();
    int[] partEnds = picks.parts.ends();
    int count = picks.count;
    picks.parts.reset(bytes, count);
    if (width > 0) {
      picks.locate(firsts, width, partStarts);
      for (int i = 0; isBytes && i < count; i++) {
        partEnds[i] = partStarts[i] + width;
      }
    } else if (count > 0) {
      int first = firsts[picks.rows[0]] + (int) picks.index(0);
      System.arraycopy(starts, first, partStarts, 0, count);
      System.arraycopy(ends, first, partEnds, 0, count);
    }
  }
}
