package io.rangefold.runtime.function;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.SplitMix;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;

/**
 * One thread's access to the elements of a LIST or MAP, by position and by value. A list is scanned
 * the first few times. If the same one keeps coming, as a constant does or a list that a lambda
 * looks into, its offsets are noted and its elements hashed, and each use then takes constant time.
 */
public final class ListIndex {
  static final int ABSENT = -1;

  private static final int STEPS_PER_CHECK = 1 << 14;

  private final NestedCodec codec;
  private final NestedCodec element;

  /** What identifies an element: all of it, or the key of a MAP's entry. */
  private final NestedCodec key;

  private final NestedCodec keyList;
  private final boolean isMap;
  private final Query query;
  private final int scans;
  private final Text keyBuffer;
  private final Text otherBuffer;
  private Text list = new Text();
  private long version = -1;
  private int length;
  private int uses;

  /** The list in its {@linkplain NestedCodec#comparable comparable} form. */
  private Text keys = list;

  private int[] offsets = {};
  private int[] slots = {};
  private int count = ABSENT;
  private int mask = ABSENT;

  public ListIndex(DataType type, Query query) {
    codec = new NestedCodec(type);
    element = codec.part(0);
    isMap = type.kind() == TypeKind.MAP;
    key = isMap ? element.part(0) : element;
    keyList = isMap ? new NestedCodec(DataType.list(key.type())) : codec;
    this.query = query;
    scans = query.threshold(Threshold.LIST_SCANS);
    keyBuffer = new Text(query);
    otherBuffer = new Text(query);
  }

  NestedCodec element() {
    return element;
  }

  /** Makes a list the one that the other methods are about. */
  @SuppressWarnings("ReferenceEquality") // A version is that of one Text.
  ListIndex on(Text value) {
    if (value == list && value.version() == version && value.length() == length) {
      again();
      return this;
    }
    list = value;
    version = value.version();
    length = value.length();
    keys = codec.comparable(value, keyBuffer);
    uses = 0;
    count = ABSENT;
    mask = ABSENT;
    return this;
  }

  /** Counts another use of the same list. */
  void again() {
    uses = Math.min(uses + 1, scans);
  }

  boolean isRepeated() {
    return uses == scans;
  }

  /** Notes the offsets now, for a caller that will ask for many elements. */
  ListIndex located() {
    if (count == ABSENT) {
      int found = 0;
      offsets = atLeast(offsets, 1);
      for (int at = list.start(); at < list.end(); offsets[found] = at - list.start()) {
        at = element.skip(list.bytes(), at);
        if (++found == offsets.length) {
          offsets = atLeast(offsets, found + 1);
        }
      }
      count = found;
    }
    return this;
  }

  /** Hashes the elements now, for a caller that will look for many. */
  ListIndex hashed() {
    if (mask == ABSENT) {
      located();
      mask = Integer.highestOneBit(2 * count + 1) * 2 - 1;
      slots = atLeast(slots, mask + 1);
      Arrays.fill(slots, 0, mask + 1, ABSENT);
      for (int i = count - 1; i >= 0; i--) {
        slots[slot(keys.bytes(), keyAt(i))] = i;
        poll(i);
      }
    }
    return this;
  }

  int count() {
    return usesOffsets() ? located().count : codec.count(list);
  }

  /** Where the element with an index from 0 begins, or the list's end if there is none. */
  int start(long index) {
    return usesOffsets()
        ? list.start() + located().offsets[(int) Math.min(index, count)]
        : codec.locate(list, index);
  }

  boolean isNull(int index) {
    return NestedCodec.isNull(list.bytes(), start(index));
  }

  Text append(int index, Text out) {
    return out.append(list.bytes(), start(index), start(index + 1));
  }

  /** The order of two elements of a list that is {@link #located}. */
  int compare(int one, int other) {
    int base = keys.start();
    byte[] bytes = keys.bytes();
    return ByteStrings.compare(
        bytes,
        base + offsets[one],
        base + offsets[one + 1],
        bytes,
        base + offsets[other],
        base + offsets[other + 1]);
  }

  /** Another list of elements, or of a MAP's keys, as {@link #find} takes them. */
  Text comparable(Text others) {
    return keyList.comparable(others, otherBuffer);
  }

  /** The index of the first element that equals the one in some bytes, or {@link #ABSENT}. */
  int find(byte[] bytes, int from, int to) {
    if (mask != ABSENT || isRepeated()) {
      return hashed().slots[slot(bytes, from)];
    }
    int index = 0;
    for (int at = keys.start(); at < keys.end(); at = element.skip(keys.bytes(), at), index++) {
      if (holds(isMap ? NestedCodec.contents(at) : at, bytes, from, to - from)) {
        return index;
      }
    }
    return ABSENT;
  }

  /** The first element that equals one of its own, in a list that is {@link #hashed}. */
  int first(int index) {
    poll(index);
    return slots[slot(keys.bytes(), keyAt(index))];
  }

  /** Lets a statement stop within a long list. */
  void poll(int step) {
    if ((step + 1) % STEPS_PER_CHECK == 0) {
      query.checkCancelled();
    }
  }

  /** An array, or a longer copy that counts toward the query's memory. */
  int[] atLeast(int[] array, int wanted) {
    if (array.length >= wanted) {
      return array;
    }
    int grown = Math.max(wanted, 2 * array.length);
    query.checkCancelled();
    query.memory().grow((long) Integer.BYTES * (grown - array.length));
    return Arrays.copyOf(array, grown);
  }

  private boolean usesOffsets() {
    return count != ABSENT || (isRepeated() && element.width() == 0);
  }

  private int keyAt(int index) {
    int at = keys.start() + offsets[index];
    return isMap ? NestedCodec.contents(at) : at;
  }

  /** The slot that holds an equal element, or else the empty one where it belongs. */
  private int slot(byte[] bytes, int from) {
    int to = key.skip(bytes, from);
    int slot = (int) SplitMix.ofBytes(0, bytes, from, to) & mask;
    while (slots[slot] != ABSENT && !holds(keyAt(slots[slot]), bytes, from, to - from)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  /** No encoding of a value begins with that of another, so the key's own length is not needed. */
  private boolean holds(int at, byte[] bytes, int from, int size) {
    return size <= keys.end() - at && ByteStrings.same(keys.bytes(), at, bytes, from, size);
  }
}
