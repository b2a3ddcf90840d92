package io.rangefold.runtime.value;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;

/** The rule that makes a list of entries a MAP. */
public final class MapKeys {
  private MapKeys() {}

  /** Throws if an entry or its key is NULL, or if two keys are equal. */
  public static void check(NestedCodec map, Text entries) {
    NestedCodec entry = map.part(0);
    Text comparable = map.comparable(entries, entries.newSibling());
    byte[] bytes = comparable.bytes();
    Set<ByteBuffer> keys = new HashSet<>();
    for (int at = comparable.start(); at < comparable.end(); at = entry.skip(bytes, at)) {
      int key = NestedCodec.contents(at);
      if (NestedCodec.isNull(bytes, at) || NestedCodec.isNull(bytes, key)) {
        throw new RangefoldException(ErrorCode.NULL_NOT_ALLOWED, "A MAP's key cannot be NULL");
      } else if (!keys.add(ByteBuffer.wrap(bytes, key, entry.part(0).skip(bytes, key) - key))) {
        int written = entries.start() + key - comparable.start();
        Text shown =
            NestedText.appendPart(
                entry.part(0), entries.bytes(), written, new Zone(ZoneOffset.UTC), new Text());
        throw new RangefoldException(
            ErrorCode.INVALID_ARGUMENT,
            "A MAP has the key " + TextParser.quote(shown.bytes(), 0, shown.end()) + " twice");
      }
    }
  }
}
