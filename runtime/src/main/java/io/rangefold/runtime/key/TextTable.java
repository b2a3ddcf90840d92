package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;

/**
 * Numbers distinct strings from 0. A bucket holds 32 bits of a string's hash above its number plus
 * one, so growing reads no string and a probe seldom compares the wrong one.
 */
final class TextTable {
  private static final int INITIAL_BITS = 6;

  private final Reservation memory;
  private final DictionaryBuilder strings = new DictionaryBuilder(16, 128);
  private long reservedBytes;
  private int bits = INITIAL_BITS;
  private long[] buckets;

  TextTable(Reservation memory) {
    this.memory = memory;
    buckets = memory.zeroedLongs(1 << bits);
  }

  /** The strings by number. */
  Dictionary dictionary() {
    return strings.build(true);
  }

  int size() {
    return strings.size();
  }

  /** A numbering for one thread that adds new strings, or else gives them -1. */
  TextCoder.Numbering numbering(boolean adding) {
    int[] tags = new int[Batch.MAX_ROWS];
    int[] fetched = new int[Batch.MAX_ROWS];
    return (source, codes, count, numbers) -> {
      if (adding) {
        NoInline.run(() -> makeRoom(count));
      }
      if (source.size() > memory.threshold(Threshold.CACHED_STRINGS)) {
        NoInline.run(() -> source.fetch(codes, count, fetched));
      }
      NoInline.run(() -> hash(source, codes, count, tags));
      NoInline.run(() -> guess(tags, count, numbers));
      Dictionary known = dictionary();
      if (known.size() > memory.threshold(Threshold.CACHED_STRINGS)) {
        NoInline.run(() -> known.fetch(numbers, count, fetched));
      }
      NoInline.run(
          () -> {
            for (int i = 0; i < count; i++) {
              if (numbers[i] < 0 || !strings.holds(numbers[i], source, codes[i])) {
                numbers[i] = probe(tags[i], source, codes[i], adding);
              }
            }
          });
      if (strings.retainedBytes() > reservedBytes && adding) {
        memory.grow(strings.retainedBytes() - reservedBytes);
        reservedBytes = strings.retainedBytes();
      }
    };
  }

  private static void hash(Dictionary source, int[] codes, int count, int[] tags) {
    for (int i = 0; i < count; i++) {
      tags[i] = (int) (Hashing.string(source, codes[i]) >>> Integer.SIZE);
    }
  }

  /** Reads each home bucket without branching, so that the cache misses overlap. */
  private void guess(int[] tags, int count, int[] numbers) {
    long[] table = buckets;
    int shift = Integer.SIZE - bits;
    for (int i = 0; i < count; i++) {
      long bucket = table[tags[i] >>> shift];
      int difference = (int) (bucket >>> Integer.SIZE) ^ tags[i];
      numbers[i] = ((int) bucket - 1) | ((difference | -difference) >> 31);
    }
  }

  private int probe(int tag, Dictionary source, int code, boolean adding) {
    int at = tag >>> (Integer.SIZE - bits);
    for (; buckets[at] != 0; at = (at + 1) & ((1 << bits) - 1)) {
      int number = (int) buckets[at] - 1;
      if ((int) (buckets[at] >>> Integer.SIZE) == tag && strings.holds(number, source, code)) {
        return number;
      }
    }
    if (!adding) {
      return -1;
    }
    int number = strings.add(source, code);
    buckets[at] = (long) tag << Integer.SIZE | (number + 1);
    return number;
  }

  private void makeRoom(int count) {
    if (2L * (strings.size() + count) <= 1 << bits) {
      return;
    }
    int grownBits = HashIndex.bitsFor(strings.size() + count, memory);
    long[] grown = memory.zeroedLongs(1 << grownBits);
    for (int i = 0; i < 1 << bits; i++) {
      if (buckets[i] != 0) {
        int at = (int) (buckets[i] >>> (Long.SIZE - grownBits));
        while (grown[at] != 0) {
          at = (at + 1) & ((1 << grownBits) - 1);
        }
        grown[at] = buckets[i];
      }
    }
    memory.free(buckets);
    buckets = grown;
    bits = grownBits;
  }
}
