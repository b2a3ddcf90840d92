package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.ObjIntConsumer;

/** One thread's rows that wait to be encoded together, as a block for each partition. */
final class Staging implements AutoCloseable {
  private static final int MAX_ROWS = 1 << 15;
  private static final long MAX_BYTES = 4 << 20;

  /** The buffers of all threads together take a few parts in this many of the budget. */
  private static final int BUDGET_DIVISOR = 64;

  private final List<DataType> types;
  private final long rowBytes;
  private final Reservation memory;
  private final long maxBytes;
  private final int capacity;
  private final StagedColumn[] columns;
  private final int[] partitionOf;
  private final int[] order;
  private final int[] picked;
  private final long[] scratch;
  private final int[] ends;
  private byte[] encoded = new byte[0];
  private int rows;

  Staging(Query query, List<DataType> types, int partitions, Reservation parent) {
    this.types = types;
    memory = parent.child();
    maxBytes = Math.min(MAX_BYTES, memory.pool().limit() / BUDGET_DIVISOR / query.threads());
    rowBytes = Quota.rowBytes(types);
    long affordable = Math.min(MAX_ROWS, maxBytes / (rowBytes + Long.BYTES));
    capacity = (int) Math.max(Batch.MAX_ROWS, query.options().tuning().spill() ? 0 : affordable);
    columns = new StagedColumn[types.size()];
    Arrays.setAll(columns, i -> new StagedColumn(types.get(i).layout(), capacity, memory));
    partitionOf = memory.ints(capacity);
    order = memory.ints(capacity);
    picked = memory.ints(capacity);
    scratch = memory.longs(capacity);
    ends = new int[partitions];
  }

  boolean hasRoomFor(Batch batch) {
    return rows + batch.rows() <= capacity && textBytes() <= maxBytes;
  }

  void add(Batch batch, int[] partitions) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(batch.column(i), rows, batch.rows());
    }
    System.arraycopy(partitions, 0, partitionOf, rows, batch.rows());
    rows += batch.rows();
  }

  /**
   * Encodes the rows, and reports each block with its partition.
   *
   * @param mayKeep whether so many bytes may stay in memory; if not, they go in one write
   */
  void flush(SpillFile file, long position, LongPredicate mayKeep, ObjIntConsumer<Block> done) {
    if (rows == 0) {
      return;
    }
    groupByPartition();
    makeRoomToEncode();
    int[] offsets = new int[ends.length + 1];
    long[] text = new long[ends.length];
    for (int partition = 0; partition < ends.length; partition++) {
      offsets[partition + 1] = encode(partition, offsets[partition], text);
    }
    boolean keep = mayKeep.test(offsets[ends.length]);
    long base = keep ? 0 : file.append(encoded, offsets[ends.length]);
    for (int partition = 0; partition < ends.length; partition++) {
      int start = offsets[partition];
      int end = offsets[partition + 1];
      int count = size(partition);
      if (count > 0 && keep) {
        byte[] bytes = Arrays.copyOfRange(encoded, start, end + EncodedWords.SLACK);
        done.accept(new Block.Packed(position, count, text[partition], bytes), partition);
      } else if (count > 0) {
        done.accept(
            new Block.Written(position, count, text[partition], base + start, end - start),
            partition);
      }
    }
    rows = 0;
    for (StagedColumn column : columns) {
      column.clear();
    }
  }

  @Override
  public void close() {
    memory.close();
  }

  private void groupByPartition() {
    Arrays.fill(ends, 0);
    for (int row = 0; row < rows; row++) {
      ends[partitionOf[row]]++;
    }
    for (int partition = 0, start = 0; partition < ends.length; partition++) {
      int count = ends[partition];
      ends[partition] = start;
      start += count;
    }
    for (int row = 0; row < rows; row++) {
      order[ends[partitionOf[row]]++] = row;
    }
  }

  private int size(int partition) {
    return ends[partition] - (partition == 0 ? 0 : ends[partition - 1]);
  }

  private int encode(int partition, int at, long[] text) {
    int count = size(partition);
    System.arraycopy(order, ends[partition] - count, picked, 0, count);
    int next = at;
    for (int i = 0; i < columns.length && count > 0; i++) {
      int start = next;
      next = columns[i].encode(picked, count, scratch, encoded, start);
      if (types.get(i).layout() == Layout.BYTES) {
        text[partition] += next - start + (long) Integer.BYTES * count;
      }
    }
    return next;
  }

  private void makeRoomToEncode() {
    long headers = 3L * columns.length * ends.length * EncodedWords.maxBytes(0);
    long needed = headers + rowBytes * rows + textBytes() + EncodedWords.SLACK;
    if (needed > encoded.length) {
      // The staged text is charged here too.
      memory.grow(2 * (needed - encoded.length));
      encoded = new byte[Math.toIntExact(needed)];
    }
  }

  private long textBytes() {
    long total = 0;
    for (StagedColumn column : columns) {
      total += column.textBytes();
    }
    return total;
  }
}
