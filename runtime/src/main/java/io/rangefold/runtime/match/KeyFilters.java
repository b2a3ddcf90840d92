package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.Spread;
import org.jspecify.annotations.Nullable;

/** Filters with which one side of a join thins the scan of the other. */
final class KeyFilters {
  /** A filter is built only for a scan that is this many times as long as its keys. */
  private static final int MIN_ROWS_PER_KEY = 4;

  private static final int BLOOM_KEYS_PER_WORD = 4;

  private KeyFilters() {}

  /** A filter for the values of an integer column, or null if it would not repay its cost. */
  static @Nullable KeyFilter of(
      Query query, Column keys, int rows, long scannedRows, Reservation memory) {
    if (scannedRows < (long) MIN_ROWS_PER_KEY * rows) {
      return null;
    }
    Relation relation = new Relation(rows, keys);
    KeyCodes codes = KeyCodes.of(query, relation);
    if (codes == null) {
      return null;
    }
    return KeyBitmap.suits(codes, rows)
        ? new KeyBitmap(query, codes, relation, memory)
        : new Bloom(keys.words(), rows, codes.first(), memory);
  }

  /** A Bloom filter with three bits a key, all in one word. */
  private static final class Bloom implements KeyFilter {
    private static final long ODD_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    private final Spread spread;
    private final int shift;
    private final long[] bits;

    Bloom(long[] keys, int rows, Spread spread, Reservation memory) {
      this.spread = spread;
      int wordBits = Spread.bitsOf(rows / BLOOM_KEYS_PER_WORD + 1);
      shift = Long.SIZE - wordBits;
      bits = memory.zeroedLongs(1 << wordBits);
      for (int i = 0; i < rows; i++) {
        long hash = hash(keys[i]);
        bits[(int) (hash >>> shift)] |= pattern(hash);
      }
    }

    @Override
    public long min() {
      return spread.min();
    }

    @Override
    public long max() {
      return spread.max();
    }

    @Override
    public int select(long[] words, int count, int[] rows) {
      int passed = 0;
      for (int i = 0; i < count; i++) {
        long hash = hash(words[i]);
        rows[passed] = i;
        passed += (pattern(hash) & ~bits[(int) (hash >>> shift)]) == 0 ? 1 : 0;
      }
      return passed;
    }

    /** Best in its leading bits. */
    private static long hash(long key) {
      return (key ^ key >>> 32) * ODD_MULTIPLIER;
    }

    private static long pattern(long hash) {
      return 1L << (hash >>> 16) | 1L << (hash >>> 22) | 1L << (hash >>> 28);
    }
  }
}
