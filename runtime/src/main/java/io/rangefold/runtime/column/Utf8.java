package io.rangefold.runtime.column;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** Checks text that comes from outside, since every function on text trusts it to be UTF-8. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int DECODED_RUN = 64;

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
    return indexOfInvalid(bytes, from, to) < 0;
  }

  /** Where the first malformed character begins, or -1. Runs of ASCII are not decoded. */
  public static int indexOfInvalid(byte[] bytes, int from, int to) {
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
    CharBuffer out = CharBuffer.allocate(DECODED_RUN);
    while (in.hasRemaining()) {
      int at = in.position();
      while (at <= to - Long.BYTES && (LittleEndian.getLong(bytes, at) & HIGH_BITS) == 0) {
        at += Long.BYTES;
      }
      if (decoder.decode(in.position(at), out.clear(), true).isError()) {
        return in.position();
      }
    }
    return -1;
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
