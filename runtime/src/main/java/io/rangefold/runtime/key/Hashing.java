package io.rangefold.runtime.key;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import java.util.Arrays;

/** Hashes of words and of byte strings. */
final class Hashing {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long SCATTER = 0xD6E8FEB86659FD93L;

  private Hashing() {}

  /** A permutation whose high bits depend on every bit of the word. */
  static long spread(long word) {
    long product = word * GOLDEN;
    return (product ^ (product >>> 32)) * SCATTER;
  }

  /** Hashes rows of one-word columns. A NULL hashes as 0 does. */
  static void rows(Column[] columns, long seed, int count, long[] hashes) {
    Arrays.fill(hashes, 0, count, seed);
    for (Column column : columns) {
      long[] words = column.words();
      for (int i = 0; i < count; i++) {
        hashes[i] = absorb(hashes[i], words[i]);
      }
    }
  }

  static long string(Dictionary dictionary, int code) {
    byte[] bytes = dictionary.bytes();
    int from = dictionary.start(code);
    int to = dictionary.end(code);
    long hash = (to - from) * SCATTER;
    if (to - from <= Long.BYTES) {
      return absorb(hash, ByteStrings.word(bytes, from, to));
    }
    for (; to - from > Long.BYTES; from += Long.BYTES) {
      hash = (hash ^ LittleEndian.getLong(bytes, from)) * GOLDEN;
      hash ^= hash >>> 32;
    }
    // The last word may overlap the one before it.
    return absorb(hash, LittleEndian.getLong(bytes, to - Long.BYTES));
  }

  private static long absorb(long hash, long word) {
    long spread = spread(hash ^ word);
    return spread ^ (spread >>> 29);
  }
}
