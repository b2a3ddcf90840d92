package io.rangefold.runtime.value;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Values of one type, encoded one after another, from which a columnar format's nested values are
 * put together a level at a time. A list costs one copy, however many elements it has.
 *
 * <p>It serves one thread, and its size is limited until it is cleared.
 */
public final class PartBuffer {
  /** Far below the limit, since some rows are much larger than the average. */
  private static final int USUAL_BYTES = 1 << 20;

  /**
   * A few bytes of a file can spell out a huge list, which is copied as it grows and at its end.
   */
  public static final int MAX_BYTES =
      (int) Math.min(Text.MAX_BYTES, Runtime.getRuntime().maxMemory() / 16);

  private final NestedCodec codec;
  private final @Nullable Reservation memory;
  private final Text bytes;
  private final ColumnBuffer output = new ColumnBuffer();

  /** Value {@code i} is {@code bytes[offsets[i], offsets[i + 1])}. */
  private int[] offsets = new int[1];

  private int size;

  public PartBuffer(DataType type, @Nullable Reservation memory) {
    this.codec = new NestedCodec(type);
    this.memory = memory;
    this.bytes = memory == null ? new Text() : new Text(memory);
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
    return this;
  }

  /** Adds the rows {@code [from, from + count)} of a column. */
  public void addAll(Column values, int from, int count) {
    if (bytes.length() > MAX_BYTES) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "The lists in one batch of a column exceed the limit of " + (MAX_BYTES >> 20) + " MB");
    }
    makeRoom(size + count);
    codec.appendAll(values, from, count, bytes, offsets, size + 1);
    size += count;
  }

  /**
   * Replaces the values with lists or maps.
   *
   * @param firsts value {@code i} has the elements {@code [firsts[i], firsts[i + 1])}
   */
  public void setLists(PartBuffer elements, int[] firsts, boolean @Nullable [] nulls, int count) {
    byte[] target = reserve(count, elements.bytes.length() + 2L * count);
    byte[] source = elements.bytes.bytes();
    int[] starts = elements.offsets;
    int[] ends = offsets;
    int at = 0;
    for (int i = 0; i < count; ends[++i] = at) {
      at =
          nulls != null && nulls[i]
              ? codec.putNull(target, at)
              : NestedCodec.putList(source, starts[firsts[i]], starts[firsts[i + 1]], target, at);
    }
    bytes.view(target, 0, at);
  }

  /** Replaces the values with the structs of one value of each field. */
  public void setStructs(PartBuffer[] fields, boolean @Nullable [] nulls, int count) {
    byte[] target = reserve(count, totalBytes(fields) + count);
    int[] ends = offsets;
    int at = 0;
    for (int i = 0; i < count; ends[++i] = at) {
      at =
          nulls != null && nulls[i]
              ? codec.putNull(target, at)
              : putFields(fields, i, target, NestedCodec.putOpen(target, at));
    }
    bytes.view(target, 0, at);
  }

  /** As {@link #setLists}, but gives a batch's column, whose arrays this buffer reuses. */
  public Column listColumn(
      PartBuffer elements, int[] firsts, boolean @Nullable [] nulls, int rows) {
    int[] starts = new int[rows + 1];
    int from = elements.offsets[firsts[0]];
    for (int row = 1; row <= rows; row++) {
      starts[row] = elements.offsets[firsts[row]] - from;
    }
    byte[] lists = Arrays.copyOfRange(elements.bytes.bytes(), from, from + starts[rows]);
    return column(new Dictionary(lists, starts, rows, false), nulls);
  }

  /** As {@link #setStructs}, but gives a batch's column, whose arrays this buffer reuses. */
  public Column structColumn(PartBuffer[] fields, boolean @Nullable [] nulls, int rows) {
    byte[] structs = new byte[Text.checkLength(totalBytes(fields))];
    int[] starts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      starts[row + 1] = putFields(fields, row, structs, starts[row]);
    }
    return column(new Dictionary(structs, starts, rows, false), nulls);
  }

  byte[] array() {
    return bytes.bytes();
  }

  /** Where a value begins in the {@link #array}, and the one before it ends. */
  int start(int index) {
    return offsets[index];
  }

  /** Keeps only the values that are listed, in that order. */
  void keep(int[] indexes, int count) {
    Text kept = new Text();
    int[] ends = new int[offsets.length];
    for (int i = 0; i < count; i++) {
      ends[i + 1] = kept.append(array(), offsets[indexes[i]], offsets[indexes[i] + 1]).end();
    }
    size = count;
    offsets = ends;
    bytes.clear().append(kept);
  }

  private Column column(Dictionary values, boolean @Nullable [] nulls) {
    long[] codes = output.words();
    for (int row = 0; row < values.size(); row++) {
      codes[row] = nulls != null && nulls[row] ? 0 : row;
    }
    return Column.ofCodes(codes, values, nulls);
  }

  /** Gives room for so many new values, which the caller writes, of at most so many bytes. */
  private byte[] reserve(int count, long length) {
    clear().makeRoom(count);
    size = count;
    bytes.extend(length);
    return bytes.bytes();
  }

  private void makeRoom(int values) {
    if (offsets.length <= values) {
      int length = Math.max(values + 1, 2 * offsets.length);
      if (memory != null) {
        memory.grow((long) Integer.BYTES * (length - offsets.length));
      }
      offsets = Arrays.copyOf(offsets, length);
    }
  }

  private static long totalBytes(PartBuffer[] fields) {
    return Arrays.stream(fields).mapToLong(field -> field.bytes.length()).sum();
  }

  private static int putFields(PartBuffer[] fields, int index, byte[] target, int from) {
    int at = from;
    for (PartBuffer field : fields) {
      int start = field.offsets[index];
      int length = field.offsets[index + 1] - start;
      ByteStrings.append(field.bytes.bytes(), start, target, at, length);
      at += length;
    }
    return at;
  }
}
