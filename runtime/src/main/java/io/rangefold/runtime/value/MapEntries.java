package io.rangefold.runtime.value;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread's check that the lists of entries in a {@link PartBuffer} are maps. */
public final class MapEntries {
  /** The keys of a map of up to so many entries are compared pairwise, and any others hashed. */
  private static final int FEW_KEYS = 6;

  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  /** Keys that collide so often are left to the slower check. */
  private static final int MAX_PROBES = 64;

  private final NestedCodec map;
  private final NestedCodec keys;
  private final PartBuffer entries;
  private final @Nullable Reservation memory;

  /** Whether equal keys have equal bytes, as intervals need not. */
  private final boolean byBytes;

  /** A hash table of where the keys of one map begin. No key begins at 0. */
  private int[] slots = {};

  public MapEntries(DataType type, PartBuffer entries, @Nullable Reservation memory) {
    this.map = new NestedCodec(type);
    this.keys = map.part(0).part(0);
    this.entries = entries;
    this.memory = memory;
    this.byBytes = !keys.type().contains(DataType.INTERVAL::equals);
  }

  /**
   * Makes sure that so many lists are maps. A NULL key is an error.
   *
   * @param firsts as for {@link PartBuffer#setLists}; they change if entries are dropped
   * @param lastWins whether a key that comes again takes the later value, or is an error too
   */
  public void check(int[] firsts, int count, boolean lastWins) {
    for (int i = 0; i < count; i++) {
      int from = firsts[i];
      int to = firsts[i + 1];
      if (byBytes && haveDistinctKeys(from, to)) {
        continue;
      } else if (lastWins && lastOfEachKey(from, to).size() < to - from) {
        dropRepeatedKeys(firsts, count);
      }
      int start = entries.start(firsts[i]);
      MapKeys.check(map, new Text().view(entries.array(), start, entries.start(firsts[i + 1])));
    }
  }

  /**
   * Whether some entries are sure to have different keys, none of them NULL. No key's encoding
   * begins with another's, so one length serves to compare two.
   */
  private boolean haveDistinctKeys(int from, int to) {
    byte[] array = entries.array();
    int mask = to - from > FEW_KEYS ? clearSlots(to - from) : 0;
    for (int entry = from; entry < to; entry++) {
      int key = NestedCodec.contents(entries.start(entry));
      if (NestedCodec.isNull(array, entries.start(entry)) || NestedCodec.isNull(array, key)) {
        return false;
      }
      int length = entry == from && mask == 0 ? 0 : keys.skip(array, key) - key;
      if (mask == 0 ? occursIn(from, entry, key, length) : !addKey(key, length, mask)) {
        return false;
      }
    }
    return true;
  }

  private boolean occursIn(int from, int to, int key, int length) {
    for (int entry = from; entry < to; entry++) {
      int other = NestedCodec.contents(entries.start(entry));
      if (ByteStrings.same(entries.array(), key, entries.array(), other, length)) {
        return true;
      }
    }
    return false;
  }

  /** Makes an empty table for so many keys, and returns its size less one. */
  private int clearSlots(int count) {
    int length = 4 * Integer.highestOneBit(count);
    if (slots.length < length) {
      if (memory != null) {
        memory.grow((long) Integer.BYTES * (length - slots.length));
      }
      slots = new int[length];
    }
    Arrays.fill(slots, 0, length, 0);
    return length - 1;
  }

  /** Returns false if the key may be there already. */
  private boolean addKey(int key, int length, int mask) {
    byte[] array = entries.array();
    long hash = 0;
    for (int at = key, end = key + length; at < end; at += Long.BYTES) {
      hash = (hash ^ ByteStrings.word(array, at, Math.min(end, at + Long.BYTES))) * GOLDEN;
      hash ^= hash >>> Integer.SIZE;
    }
    int slot = (int) ((hash * GOLDEN) >>> Integer.SIZE);
    for (int probes = 0; slots[slot &= mask] != 0; slot++) {
      if (++probes > MAX_PROBES || ByteStrings.same(array, key, array, slots[slot], length)) {
        return false;
      }
    }
    slots[slot] = key;
    return true;
  }

  private Collection<Integer> lastOfEachKey(int from, int to) {
    byte[] array = entries.array();
    Map<ByteBuffer, Integer> last = new LinkedHashMap<>();
    for (int entry = from; entry < to; entry++) {
      int key = NestedCodec.contents(entries.start(entry));
      int end = NestedCodec.isNull(array, entries.start(entry)) ? key : keys.skip(array, key);
      last.put(ByteBuffer.wrap(array, key, end - key), entry);
    }
    return last.values();
  }

  /** Leaves each of some maps the last of its entries for each key. */
  private void dropRepeatedKeys(int[] firsts, int count) {
    int[] kept = new int[entries.size()];
    int size = 0;
    for (int i = 0; i < count; i++) {
      Collection<Integer> last = lastOfEachKey(firsts[i], firsts[i + 1]);
      firsts[i] = size;
      for (int entry : last) {
        kept[size++] = entry;
      }
    }
    firsts[count] = size;
    entries.keep(kept, size);
  }
}
