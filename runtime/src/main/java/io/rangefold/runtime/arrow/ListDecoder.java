package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.MapEntries;
import io.rangefold.runtime.value.PartBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Decodes maps, and lists of every layout. It leaves out the elements that NULL rows have. */
final class ListDecoder extends ArrayDecoder {
  private final ArrowType layout;
  private final ArrayDecoder child;
  private final PartBuffer elements;
  private final PartBuffer lists;
  private final @Nullable MapEntries maps;
  private final Validity validity = new Validity();
  private final long[] starts = new long[Batch.MAX_ROWS + 1];
  private final long[] sizes = new long[Batch.MAX_ROWS];
  private final int[] firsts = new int[Batch.MAX_ROWS + 1];
  private final byte[] scratch = new byte[Long.BYTES * starts.length];

  ListDecoder(
      String name,
      ArrowType layout,
      DataType type,
      ArrayDecoder child,
      @Nullable Reservation memory) {
    super(name);
    this.layout = layout;
    this.child = child;
    this.elements = new PartBuffer(type.element(), memory);
    this.lists = new PartBuffer(type, memory);
    this.maps = layout instanceof ArrowType.Map ? new MapEntries(type, elements, memory) : null;
  }

  @Override
  Column read(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    boolean[] nulls = validity.nulls(array, from, count, hidden);
    locate(array, from, count);
    readElements(array.children().get(0), nulls, count);
    if (maps != null) {
      try {
        maps.check(firsts, count, /* lastWins= */ false);
      } catch (RangefoldException e) {
        throw named(e);
      }
    }
    return lists.listColumn(elements, firsts, nulls, count);
  }

  private void locate(ArrowArray array, int from, int count) {
    boolean large =
        layout instanceof ArrowType.LargeList || layout instanceof ArrowType.LargeListView;
    int width = large ? Long.BYTES : Integer.BYTES;
    if (layout instanceof ArrowType.FixedSizeList fixed) {
      Arrays.fill(sizes, fixed.getListSize());
      Arrays.setAll(starts, row -> ((long) from + row) * fixed.getListSize());
    } else if (layout instanceof ArrowType.ListView || layout instanceof ArrowType.LargeListView) {
      readNumbers(array.buffers().get(1), width, from, count, starts);
      readNumbers(array.buffers().get(2), width, from, count, sizes);
    } else {
      readNumbers(array.buffers().get(1), width, from, count + 1, starts);
      for (int row = 0; row < count; row++) {
        sizes[row] = starts[row + 1] - starts[row];
      }
    }
  }

  private void readNumbers(ArrowArray.Buffer buffer, int width, int from, int count, long[] out) {
    buffer.copy((long) from * width, scratch, 0, count * width);
    LittleEndian.widen(scratch, 0, width, out, count);
  }

  /** The elements of lists that lie one after another are decoded together. */
  private void readElements(ArrowArray values, boolean @Nullable [] nulls, int count) {
    elements.clear();
    int runStart = 0;
    int runEnd = 0;
    for (int row = 0; row < count; row++) {
      firsts[row] = elements.size() + runEnd - runStart;
      if ((nulls == null || !nulls[row]) && sizes[row] != 0) {
        Objects.checkFromIndexSize(starts[row], sizes[row], values.rows());
        if (starts[row] != runEnd) {
          readRun(values, runStart, runEnd);
          runStart = (int) starts[row];
        }
        runEnd = (int) (starts[row] + sizes[row]);
      }
    }
    readRun(values, runStart, runEnd);
    firsts[count] = elements.size();
  }

  private void readRun(ArrowArray values, int from, int to) {
    for (int at = from, count; at < to; at += count) {
      count = Math.min(Batch.MAX_ROWS, to - at);
      elements.addAll(child.decode(values, at, count), 0, count);
    }
  }
}
