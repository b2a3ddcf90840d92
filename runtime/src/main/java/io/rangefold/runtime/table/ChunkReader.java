package io.rangefold.runtime.table;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;

/** One thread's decoder of stretches of chunks. */
final class ChunkReader implements Sifter.Stretch {
  private final TableScan scan;

  /** By the table's column: where it is decoded. */
  private final BatchBuffer buffers;

  private int chunkNumber;
  private int from;

  ChunkReader(TableScan scan, int batchRows) {
    this.scan = scan;
    buffers = new BatchBuffer(scan.data().types().size() + 1, batchRows);
  }

  /** Makes the stretch start at a row of a chunk. */
  void moveTo(int chunk, int row) {
    chunkNumber = chunk;
    from = row;
  }

  @Override
  public Column read(int column, int count) {
    return scan.isAddress(column)
        ? addresses(column, RowLists.ASCENDING, count)
        : segment(column).read(from, count, buffers.column(column));
  }

  @Override
  public Column read(int column, int[] rows, int count) {
    return scan.isAddress(column)
        ? addresses(column, rows, count)
        : segment(column).read(from, rows, count, buffers.column(column));
  }

  private Segment segment(int column) {
    return scan.data().chunks().get(chunkNumber).segment(column);
  }

  private Column addresses(int column, int[] rows, int count) {
    long first = ((long) chunkNumber << TableScan.ROW_BITS) + from;
    long[] words = buffers.column(column).words();
    for (int i = 0; i < count; i++) {
      words[i] = first + rows[i];
    }
    return Column.ofWords(words, null);
  }
}
