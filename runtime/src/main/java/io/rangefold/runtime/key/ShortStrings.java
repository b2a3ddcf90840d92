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

  /** The second word of no short string. */
  private static final long LONG = -1;

  private final TextTable table;
  private final TextCoder.Numbering slow;
  private final Reservation memory;
  private final int minRows;
  private int maxStrings;
  private long[] firsts = {};
  private long[] seconds = {};
  private int[] missed = {};
  private int[] missedCodes = {};
  private int[] missedNumbers = {};
  private long[] slots = {};
  private long rows;
  private int slotBits;
  private int size;
  private int poorBatches;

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
      firsts = new long[Batch.MAX_ROWS];
      seconds = new long[Batch.MAX_ROWS];
      missed = new int[Batch.MAX_ROWS];
      missedCodes = new int[Batch.MAX_ROWS];
      missedNumbers = new int[Batch.MAX_ROWS];
      resize(FIRST_SLOT_BITS);
    }
    NoInline.run(() -> load(strings.bytes(), strings.offsets(), codes, count));
    int doubtful = NoInline.count(() -> guess(count, numbers));
    int misses = NoInline.count(() -> recall(doubtful, codes, numbers));
    if (misses > 0) {
      slow.number(strings, missedCodes, misses, missedNumbers);
    }
    int forgotten = NoInline.count(() -> learn(misses, numbers));
    poorBatches = forgotten > count / 2 ? poorBatches + 1 : 0;
  }

  /** Reads each string as two words. The second is {@link #LONG} for one that is not short. */
  private void load(byte[] bytes, int[] offsets, int[] codes, int count) {
    for (int i = 0; i < count; i++) {
      int from = offsets[codes[i]];
      int length = offsets[codes[i] + 1] - from;
      boolean isShort = isShort(bytes, from, length);
      firsts[i] = isShort ? first(bytes, from, length) : 0;
      seconds[i] = isShort ? second(bytes, from, length) : LONG;
    }
  }

  /** Reads each home slot without branching, and lists the strings that are not in theirs. */
  private int guess(int count, int[] numbers) {
    long[] known = slots;
    int doubtful = 0;
    for (int i = 0; i < count; i++) {
      int at = home(firsts[i], seconds[i]);
      long difference = (known[at] ^ firsts[i]) | (known[at + SECOND] ^ seconds[i]);
      numbers[i] = (int) known[at + NUMBER];
      missed[doubtful] = i;
      doubtful += (int) ((difference | -difference) >>> (Long.SIZE - 1));
    }
    return doubtful;
  }

  /** Searches for the listed strings, and leaves on the list those that are unknown. */
  private int recall(int doubtful, int[] codes, int[] numbers) {
    int misses = 0;
    for (int i = 0; i < doubtful; i++) {
      int row = missed[i];
      int at = find(firsts[row], seconds[row]);
      numbers[row] = (int) slots[at + NUMBER];
      if (slots[at + SECOND] == 0) {
        missed[misses] = row;
        missedCodes[misses++] = codes[row];
      }
    }
    return misses;
  }

  /** Returns how many of the missed strings could not be remembered. */
  private int learn(int misses, int[] numbers) {
    int forgotten = 0;
    for (int i = 0; i < misses; i++) {
      int row = missed[i];
      numbers[row] = missedNumbers[i];
      if (seconds[row] != LONG && makeRoom()) {
        put(firsts[row], seconds[row], numbers[row]);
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
    int at = find(first, second);
    size += slots[at + SECOND] == 0 ? 1 : 0;
    slots[at] = first;
    slots[at + SECOND] = second;
    slots[at + NUMBER] = number;
  }

  /** The slot that holds a string, or else the empty one where it belongs. */
  private int find(long first, long second) {
    int at = home(first, second);
    while (slots[at + SECOND] != 0 && (slots[at] != first || slots[at + SECOND] != second)) {
      at = at + STRIDE == slots.length ? 0 : at + STRIDE;
    }
    return at;
  }

  private int home(long first, long second) {
    return (int) (Hashing.spread(first + Long.rotateLeft(second, 29)) >>> -slotBits) * STRIDE;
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
