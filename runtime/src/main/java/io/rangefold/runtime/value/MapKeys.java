package io.rangefold.runtime.value;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.time.ZoneOffset;

/** The rule that makes a list of entries a MAP. */
public final class MapKeys {
  /** Up to so many keys are compared with one another, which needs no memory. */
  private static final int FEW_KEYS = 8;

  private MapKeys() {}

  /** Throws if an entry or its key is NULL, or if two keys are equal. */
  public static void check(NestedCodec map, Text entries) {
    NestedCodec entry = map.part(0);
    Text comparable = map.comparable(entries, new Text());
    byte[] bytes = comparable.bytes();
    int count = map.count(comparable);
    int[] seen = count > FEW_KEYS ? new int[4 * Integer.highestOneBit(count)] : null;
    entries.checkCancelledIfLong();
    for (int at = comparable.start(); at < comparable.end(); at = entry.skip(bytes, at)) {
      int key = NestedCodec.contents(at);
      if (NestedCodec.isNull(bytes, at) || NestedCodec.isNull(bytes, key)) {
        throw new RangefoldException(ErrorCode.NULL_NOT_ALLOWED, "A MAP's key cannot be NULL");
      }
      int length = entry.part(0).skip(bytes, key) - key;
      if (seen == null
          ? occursBefore(entry, comparable, at, length)
          : !add(seen, bytes, key, length)) {
        throw repeated(entry.part(0), entries.bytes(), entries.start() + key - comparable.start());
      }
    }
  }

  /** No encoding of a key begins with that of another, so one length will do for both. */
  private static boolean occursBefore(NestedCodec entry, Text entries, int last, int length) {
    byte[] bytes = entries.bytes();
    for (int at = entries.start(); at < last; at = entry.skip(bytes, at)) {
      if (ByteStrings.same(
          bytes, NestedCodec.contents(at), bytes, NestedCodec.contents(last), length)) {
        return true;
      }
    }
    return false;
  }

  /** Notes a key's place, which is never 0, in a hash table. False if an equal key is there. */
  private static boolean add(int[] places, byte[] bytes, int key, int length) {
    int mask = places.length - 1;
    int slot = (int) SplitMix.ofBytes(0, bytes, key, key + length) & mask;
    for (; places[slot] != 0; slot = (slot + 1) & mask) {
      if (ByteStrings.same(bytes, places[slot], bytes, key, length)) {
        return false;
      }
    }
    places[slot] = key;
    return true;
  }

  private static RangefoldException repeated(NestedCodec key, byte[] bytes, int at) {
    Text shown = NestedText.appendPart(key, bytes, at, new Zone(ZoneOffset.UTC), new Text());
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT,
        "A MAP has the key " + TextParser.quote(shown.bytes(), 0, shown.end()) + " twice");
  }
}
