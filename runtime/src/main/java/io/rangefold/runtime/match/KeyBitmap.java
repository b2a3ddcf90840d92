package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;

/**
 * Numbers integer keys without hashing: a bit marks each code that occurs, and a key's number is
 * the count of bits before its own. That is two bits a code, so it stays in cache where a hash
 * table would not. Keys that were in order keep their order.
 */
final class KeyBitmap implements KeyNumbering {

  private static final long MAX_CODES = 1L << 32;

  private final KeyCodes codes;

  /** Each holds the bits of 32 codes, and above them the count of all earlier bits. */
  private final long[] cells;

  private final int count;

  static boolean suits(Query query, KeyCodes codes, int rows) {
    return codes.outside()
        <= Math.min(
            MAX_CODES,
            query.threshold(Threshold.BITMAP_CODES)
                + (long) query.threshold(Threshold.BITMAP_CODES_PER_ROW) * rows);
  }

  KeyBitmap(Query query, KeyCodes codes, Relation keys, Reservation memory) {
    this.codes = codes;
    int words = (int) (codes.outside() >>> 5) + 1;
    int worthwhile = keys.rows() / Math.max(4 * query.threshold(Threshold.TASK_ROWS), words);
    long[][] copies = new long[Math.max(1, Math.min(query.threads(), worthwhile))][];
    long rows = keys.rows();
    query.parallel(
        copies.length,
        copy -> {
          copies[copy] = memory.zeroedLongs(words);
          mark(
              query,
              keys,
              (int) (rows * copy / copies.length),
              (int) (rows * (copy + 1) / copies.length),
              copies[copy]);
        });
    cells = copies[0];
    for (int copy = 1; copy < copies.length; copy++) {
      merge(copies[copy], words);
      memory.free(copies[copy]);
    }
    count = countBits(words);
  }

  @Override
  public boolean followsRows() {
    return codes.ascend();
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public Clusters.Finder newFinder() {
    long[] batch = new long[Batch.MAX_ROWS];
    return (keys, rows, numbers) -> {
      codes.encode(keys, 0, rows, batch);
      if (count == codes.outside()) {
        keep(batch, rows, numbers);
      } else {
        rank(batch, rows, numbers);
      }
    };
  }

  /** Where every code occurs, it is its own number. */
  private void keep(long[] batch, int rows, int[] numbers) {
    for (int i = 0; i < rows; i++) {
      numbers[i] = (int) batch[i] | ~((int) batch[i] - count) >> 31;
    }
  }

  private void rank(long[] batch, int rows, int[] numbers) {
    for (int i = 0; i < rows; i++) {
      long cell = cells[(int) (batch[i] >>> 5)];
      int upToOwn = (int) cell << ~(int) batch[i];
      numbers[i] = ((int) (cell >>> Integer.SIZE) + Integer.bitCount(upToOwn) - 1) | ~upToOwn >> 31;
    }
  }

  private void mark(Query query, Relation keys, int start, int end, long[] target) {
    long[] batch = new long[Batch.MAX_ROWS];
    for (int from = start; from < end; from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int rows = Math.min(Batch.MAX_ROWS, end - from);
      codes.encode(keys.columns(), from, rows, batch);
      set(batch, rows, target);
    }
  }

  private static void set(long[] batch, int rows, long[] target) {
    for (int i = 0; i < rows; i++) {
      target[(int) (batch[i] >>> 5)] |= 1L << (batch[i] & 31);
    }
  }

  private void merge(long[] other, int words) {
    for (int word = 0; word < words; word++) {
      cells[word] |= other[word];
    }
  }

  private int countBits(int words) {
    long total = 0;
    for (int word = 0; word < words; word++) {
      long bits = cells[word];
      cells[word] = total << Integer.SIZE | bits;
      total += Long.bitCount(bits);
    }
    return (int) total;
  }
}
