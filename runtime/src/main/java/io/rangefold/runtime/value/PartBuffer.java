package io.rangefold.runtime.value;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Values of one type, encoded one after another, from which a columnar format's nested values are
 * put together a level at a time. A list costs one copy, however many elements it has.
 *
 * <p>It serves one thread, and holds at most {@link Text#MAX_BYTES} until it is cleared.
 */
public final class PartBuffer {
  /** The keys of a map of up to so many entries are compared pairwise. */
  private static final int FEW_KEYS = 32;

  /** Far below the limit, since some rows are much larger than the average. */
  private static final int USUAL_BYTES = 1 << 20;

  private final NestedCodec codec;
  private final @Nullable Reservation memory;
  private final Text bytes;

  /** Only a column's own values have it. They are stored without the marks of a part. */
  private final @Nullable ColumnBuffer rows;

  /** The length of each value, or 0 if there are offsets. */
  private final int width;

  private int[] offsets = new int[1];
  private int size;
  private boolean someNull;

  private PartBuffer(DataType type, @Nullable ColumnBuffer rows, @Nullable Reservation memory) {
    this.codec = new NestedCodec(type);
    this.memory = memory;
    this.bytes = memory == null ? new Text() : new Text(memory);
    this.rows = rows;
    this.width = rows == null ? codec.width() : 0;
  }

  /** A buffer for any number of elements, entries or fields. */
  public static PartBuffer ofParts(DataType type, @Nullable Reservation memory) {
    return new PartBuffer(type, null, memory);
  }

  /** A buffer for a batch of nested values, which end as {@link #toColumn}. */
  public static PartBuffer ofRows(DataType type, @Nullable Reservation memory) {
    return new PartBuffer(type, new ColumnBuffer(), memory);
  }

  /** How many rows to put together at once, where so many take about so many bytes. */
  public static int rowsAtOnce(long rows, double bytes) {
    return (int) Math.max(1, Math.min(Batch.MAX_ROWS, (double) rows * USUAL_BYTES / bytes));
  }

  public int size() {
    return size;
  }

  public PartBuffer clear() {
    if (memory != null && bytes.isLong()) {
      memory.checkCancelled();
    }
    bytes.clear();
    size = 0;
    someNull = false;
    return this;
  }

  /** Adds the rows {@code [from, from + count)} of a column to a buffer of parts. */
  public void addAll(Column values, int from, int count) {
    if (values.isOneWord()) {
      codec.appendAll(values, from, count, bytes);
      size += count;
      return;
    }
    for (int row = from; row < from + count; row++) {
      codec.append(values, row, bytes);
      end(false);
    }
  }

  public void addNull() {
    if (rows == null) {
      codec.appendNull(bytes);
    }
    end(true);
  }

  /** Adds the LIST of some elements. */
  public void addList(PartBuffer elements, int from, int to) {
    open();
    elements.copy(from, to, bytes);
    close();
  }

  /**
   * Adds the MAP of some entries. A NULL key is an error.
   *
   * @param lastWins whether a key that comes again takes the later value, or is an error too
   */
  public void addMap(PartBuffer entries, int from, int to, boolean lastWins) {
    if (to - from <= FEW_KEYS && entries.haveDistinctKeys(from, to)) {
      addList(entries, from, to);
      return;
    }
    open();
    int start = bytes.end();
    if (lastWins) {
      entries.lastOfEachKey(from, to).forEach(entry -> entries.copy(entry, entry + 1, bytes));
    } else {
      entries.copy(from, to, bytes);
    }
    MapKeys.check(codec, new Text().view(bytes.bytes(), start, bytes.end()));
    close();
  }

  /** Adds the STRUCT of one value of each field. */
  public void addStruct(PartBuffer[] fields, int index) {
    open();
    for (PartBuffer field : fields) {
      field.copy(index, index + 1, bytes);
    }
    close();
  }

  /** The rows, which are at least one. Its arrays are valid until the buffer is used again. */
  public Column toColumn() {
    ColumnBuffer output = Objects.requireNonNull(rows);
    Dictionary values =
        new Dictionary(bytes.toBytes(), Arrays.copyOf(offsets, size + 1), size, false);
    return Column.ofCodes(output.words(), values, someNull ? output.nulls() : null);
  }

  private void open() {
    if (rows == null) {
      codec.open(bytes);
    }
  }

  private void close() {
    if (rows == null) {
      codec.close(bytes);
    }
    end(false);
  }

  private void end(boolean isNull) {
    if (rows != null) {
      rows.words()[size] = isNull ? 0 : size;
      rows.nulls()[size] = isNull;
      someNull |= isNull;
    }
    size++;
    if (width == 0) {
      if (size == offsets.length) {
        growOffsets();
      }
      offsets[size] = bytes.end();
    }
  }

  private void growOffsets() {
    if (memory != null) {
      memory.grow((long) Integer.BYTES * offsets.length);
    }
    offsets = Arrays.copyOf(offsets, 2 * offsets.length);
  }

  private int start(int index) {
    return width == 0 ? offsets[index] : width * index;
  }

  private void copy(int from, int to, Text out) {
    out.append(bytes.bytes(), start(from), start(to));
  }

  /** No key's encoding begins with another's, so one length serves to compare two. */
  private boolean haveDistinctKeys(int from, int to) {
    byte[] array = bytes.bytes();
    for (int entry = from; entry < to; entry++) {
      int key = NestedCodec.contents(start(entry));
      if (NestedCodec.isNull(array, start(entry)) || NestedCodec.isNull(array, key)) {
        return false;
      }
      int length = codec.part(0).skip(array, key) - key;
      for (int earlier = from; earlier < entry; earlier++) {
        if (ByteStrings.same(array, key, array, NestedCodec.contents(start(earlier)), length)) {
          return false;
        }
      }
    }
    return true;
  }

  private Collection<Integer> lastOfEachKey(int from, int to) {
    byte[] array = bytes.bytes();
    Map<ByteBuffer, Integer> last = new LinkedHashMap<>();
    for (int entry = from; entry < to; entry++) {
      int key = NestedCodec.contents(start(entry));
      int end = NestedCodec.isNull(array, start(entry)) ? key : codec.part(0).skip(array, key);
      last.put(ByteBuffer.wrap(array, key, end - key), entry);
    }
    return last.values();
  }
}
