package io.rangefold.runtime.spill;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * How large a piece of an input may be.
 *
 * @param bytes for the rows and for the work on them together
 */
public record Quota(long bytes, WorkingSet work) {
  private static final int MAX_ROWS = 1 << 30;

  /** Ranges that a sample gives differ in size by about a tenth. */
  private static final double SPARE = 1.25;

  /** The text of a column in memory is one array. */
  private static final long MAX_TEXT_BYTES = 31L << 26;

  /** Whether so many rows with so much text can be one relation, given any amount of memory. */
  static boolean isAddressable(long rows, long textBytes) {
    return rows <= MAX_ROWS && textBytes <= MAX_TEXT_BYTES;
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
    return rows.rows() <= 1 || excess(rows) <= 0;
  }

  /** How many more bytes it would take to load the rows and work on them. */
  public long excess(StoredRows rows) {
    long text = rows.textBytes();
    return isAddressable(rows.rows(), text)
        ? work.bytes(rows.types(), rows.rows(), text) - bytes
        : Long.MAX_VALUE;
  }

  /** Into how many partitions the rows must go, so that an even share fits with room to spare. */
  public int partitionsFor(StoredRows rows) {
    return partitionsFor(rows.query(), rows.types(), rows.rows(), rows.copiedTextBytes());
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

  int partitionsFor(Query query, List<DataType> types, long rows, long textBytes) {
    double excess =
        Math.max(
            (double) work.bytes(types, rows, textBytes) / Math.max(1, bytes),
            (double) textBytes / MAX_TEXT_BYTES);
    return (int) Math.min(query.threshold(Threshold.SPILL_PARTITIONS), 2 + SPARE * excess);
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
