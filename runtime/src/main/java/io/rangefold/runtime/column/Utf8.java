package io.rangefold.runtime.column;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Checks text that comes from outside, since every function on text trusts it to be UTF-8. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  /** Whether each string is well formed. Costs a cycle for eight bytes where all are ASCII. */
  public static boolean isValid(Dictionary strings) {
    byte[] bytes = strings.bytes();
    int from = strings.start(0);
    int to = strings.start(strings.size());
    if (isAscii(bytes, from, to)) {
      return true;
    }
    for (int code = 1; code < strings.size(); code++) {
      int start = strings.start(code);
      if (start < to && (bytes[start] & 0xC0) == 0x80) {
        return false;
      }
    }
    try {
      StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }

  public static boolean isAscii(byte[] bytes, int from, int to) {
    long bits = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      bits |= LittleEndian.getLong(bytes, at);
    }
    return ((bits | ByteStrings.word(bytes, at, to)) & HIGH_BITS) == 0;
  }
}
