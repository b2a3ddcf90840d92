package io.rangefold.runtime.spill;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * How much an operator may hold at once.
 *
 * @param bytes for the rows and for the work on them together
 * @param workBytesPerRow what the operator allocates for each row, besides the row
 */
public record Quota(long bytes, long workBytesPerRow) {
  private static final int MAX_ROWS = 1 << 30;
  private static final int MAX_PARTITIONS = 512;

  /** Half of what is free, which leaves as much to the other operators and queries. */
  public static Quota of(Query query, long workBytesPerRow) {
    return new Quota(query.memory().pool().available() / 2, workBytesPerRow);
  }

  /** What a row takes in a relation, without its text. */
  public static long rowBytes(List<DataType> types) {
    long bytes = 0;
    for (DataType type : types) {
      bytes += type.layout().rowBytes();
    }
    return bytes;
  }

  /** Whether the rows may be loaded and worked on. A single row always may. */
  public boolean fits(StoredRows rows) {
    return fits(rows.rows(), rows.bytes());
  }

  /** Into how many partitions the rows must go, so that an even share fits with room to spare. */
  public int partitionsFor(StoredRows rows) {
    return partitionsFor(rows.rows(), rows.bytes());
  }

  /** Cuts rows into consecutive pieces that each fit: one piece if they fit as they are. */
  public List<StoredRows> pieces(StoredRows rows) {
    List<StoredRows> pieces = new ArrayList<>();
    long start = 0;
    do {
      long end = endOfPiece(rows, start);
      pieces.add(rows.slice(start, end));
      start = end;
    } while (start < rows.rows());
    return pieces;
  }

  boolean fits(long rows, long rowsBytes) {
    return rows <= 1 || (rows <= MAX_ROWS && need(rows, rowsBytes) <= bytes);
  }

  int partitionsFor(long rows, long rowsBytes) {
    return (int) Math.min(MAX_PARTITIONS, 2 + 3 * need(rows, rowsBytes) / Math.max(1, 2 * bytes));
  }

  long need(long rows, long rowsBytes) {
    return rowsBytes + rows * workBytesPerRow;
  }

  private long endOfPiece(StoredRows rows, long start) {
    long fitting = start;
    long tooFar = rows.rows() + 1;
    while (tooFar - fitting > 1) {
      long middle = (fitting + tooFar) >>> 1;
      if (fits(rows.slice(start, middle))) {
        fitting = middle;
      } else {
        tooFar = middle;
      }
    }
    return fitting;
  }
}
