package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.tuning.Threshold;

/**
 * Remembers the numbers of strings of under 16 bytes, each of which is compared as two words. That
 * is three times as fast as a hash table of bytes. It begins once the strings are seen to repeat,
 * grows for as long as it fits the cache, and steps aside for good once it has had no place for
 * most of a few batches. For one thread.
 */
final class ShortStrings implements TextCoder.Numbering {
  private static final int MAX_BYTES = 2 * Long.BYTES - 1;
  private static final int FIRST_SLOT_BITS = 10;
  private static final int SLOTS_PER_STRING = 4;
  private static final int MIN_REPEATS = 4;
  private static final int MAX_POOR_BATCHES = 3;

  // A slot's words. The second has a string's length plus one in its top byte, and so is never 0.
  private static final int SECOND = 1;
  private static final int NUMBER = 2;
  private static final int STRIDE = 3;

  private final TextTable table;
  private final TextCoder.Numbering slow;
  private final Reservation memory;
  private final int minRows;
  private int maxStrings;
  private int[] missed = {};
  private int[] missedCodes = {};
  private int[] missedNumbers = {};
  private long[] slots = {};
  private long rows;
  private int slotBits;
  private int size;
  private int poorBatches;

  /**
   * Whether a known string goes on into its second word. Until then, lengths tell all others apart.
   */
  private boolean twoWords;

  ShortStrings(TextTable table, Reservation memory) {
    this.table = table;
    slow = table.numbering(true);
    this.memory = memory;
    minRows = memory.threshold(Threshold.SHORT_STRING_ROWS);
    maxStrings = memory.threshold(Threshold.SHORT_STRINGS);
  }

  @Override
  public void number(Dictionary strings, int[] codes, int count, int[] numbers) {
    rows += count;
    if (poorBatches >= MAX_POOR_BATCHES
        || count < minRows
        || rows <= (long) MIN_REPEATS * table.size() + count) {
      slow.number(strings, codes, count, numbers);
      return;
    }
    if (slots.length == 0) {
      missed = new int[Batch.MAX_ROWS];
      missedCodes = new int[Batch.MAX_ROWS];
      missedNumbers = new int[Batch.MAX_ROWS];
      resize(FIRST_SLOT_BITS);
    }
    int misses =
        NoInline.count(() -> recall(strings.bytes(), strings.offsets(), codes, count, numbers));
    if (misses > 0) {
      slow.number(strings, missedCodes, misses, missedNumbers);
    }
    int forgotten =
        NoInline.count(() -> learn(strings.bytes(), strings.offsets(), misses, numbers));
    poorBatches = forgotten > count / 2 ? poorBatches + 1 : 0;
  }

  private int recall(byte[] bytes, int[] offsets, int[] codes, int count, int[] numbers) {
    long[] known = slots;
    int misses = 0;
    for (int i = 0; i < count; i++) {
      int from = offsets[codes[i]];
      int length = offsets[codes[i] + 1] - from;
      if (isShort(bytes, from, length)) {
        long first = first(bytes, from, length);
        long second = twoWords ? second(bytes, from, length) : tag(length);
        int at = find(known, first, second);
        if (known[at + SECOND] != 0) {
          numbers[i] = (int) known[at + NUMBER];
          continue;
        }
      }
      missed[misses] = i;
      missedCodes[misses++] = codes[i];
    }
    return misses;
  }

  /** Returns how many of the missed strings could not be remembered. */
  private int learn(byte[] bytes, int[] offsets, int misses, int[] numbers) {
    int forgotten = 0;
    for (int i = 0; i < misses; i++) {
      numbers[missed[i]] = missedNumbers[i];
      int from = offsets[missedCodes[i]];
      int length = offsets[missedCodes[i] + 1] - from;
      if (isShort(bytes, from, length) && makeRoom()) {
        twoWords |= length > Long.BYTES;
        put(first(bytes, from, length), second(bytes, from, length), missedNumbers[i]);
      } else {
        forgotten++;
      }
    }
    return forgotten;
  }

  /** Returns whether there is room for another string. */
  private boolean makeRoom() {
    if (size * SLOTS_PER_STRING < 1 << slotBits) {
      return true;
    }
    long more = (long) Long.BYTES * slots.length;
    if (size >= maxStrings
        || more > memory.grant().offer(Share.OPTIONAL)
        || !memory.tryGrow(more)) {
      maxStrings = size;
      return false;
    }
    resize(slotBits + 1);
    return true;
  }

  private void resize(int bits) {
    long[] old = slots;
    slots = new long[STRIDE << bits];
    slotBits = bits;
    size = 0;
    for (int at = 0; at < old.length; at += STRIDE) {
      if (old[at + SECOND] != 0) {
        put(old[at], old[at + SECOND], old[at + NUMBER]);
      }
    }
  }

  private void put(long first, long second, long number) {
    int at = find(slots, first, second);
    size += slots[at + SECOND] == 0 ? 1 : 0;
    slots[at] = first;
    slots[at + SECOND] = second;
    slots[at + NUMBER] = number;
  }

  /** The slot that holds a string, or else the empty one where it belongs. */
  private int find(long[] known, long first, long second) {
    int at = (int) (Hashing.spread(first + Long.rotateLeft(second, 29)) >>> -slotBits) * STRIDE;
    while (((known[at] ^ first) | (known[at + SECOND] ^ second)) != 0 && known[at + SECOND] != 0) {
      at = at + STRIDE == known.length ? 0 : at + STRIDE;
    }
    return at;
  }

  /** Whether a string fits two words, and two words can be read where it begins. */
  private static boolean isShort(byte[] bytes, int from, int length) {
    return length <= MAX_BYTES && from < bytes.length - MAX_BYTES;
  }

  private static long first(byte[] bytes, int from, int length) {
    return LittleEndian.getLong(bytes, from) & (lowBytes(length) | -(length >> 3));
  }

  private static long second(byte[] bytes, int from, int length) {
    long rest = LittleEndian.getLong(bytes, from + Long.BYTES) & lowBytes(length) & -(length >> 3);
    return rest | tag(length);
  }

  private static long tag(int length) {
    return (length + 1L) << (Long.SIZE - Byte.SIZE);
  }

  /** A mask of as many bytes as a length has beyond its whole words. */
  private static long lowBytes(int length) {
    return (1L << (length * Byte.SIZE)) - 1;
  }
}
