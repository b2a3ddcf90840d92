package io.rangefold.runtime.function;

import static io.rangefold.runtime.column.LittleEndian.getLong;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Utf8;
import io.rangefold.runtime.value.Text;

/** Counting, stepping and searching in UTF-8. Positions are indexes into a text's array. */
final class CodePoints {
  static final long LOW_BITS = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  /** Near matches of a longer part than this can make a search take quadratic time. */
  private static final int LONG_PART = 64;

  private CodePoints() {}

  static boolean isContinuation(byte value) {
    return value < (byte) 0xC0;
  }

  static int count(Text text) {
    return text.isKnownAscii() ? text.length() : count(text.bytes(), text.start(), text.end());
  }

  /** The number of code points in {@code bytes[from, to)}. */
  static int count(byte[] bytes, int from, int to) {
    int count = to - from;
    int at = from;
    for (; to - at > Long.BYTES; at += Long.BYTES) {
      count -= continuations(getLong(bytes, at));
    }
    return count - continuations(ByteStrings.word(bytes, at, to));
  }

  private static int continuations(long word) {
    return (word & HIGH_BITS) == 0 ? 0 : Long.bitCount(word & ~(word << 1) & HIGH_BITS);
  }

  static boolean isAscii(Text text) {
    return text.isKnownAscii() || Utf8.isAscii(text.bytes(), text.start(), text.end());
  }

  /** The position so many code points after another, or the text's end. */
  static int forward(Text text, int from, long codePoints) {
    return text.isKnownAscii()
        ? from + steps(codePoints, text.end() - from)
        : scanForward(text, from, codePoints);
  }

  private static int steps(long wanted, int available) {
    return (int) Math.max(0, Math.min(wanted, available));
  }

  private static int scanForward(Text text, int from, long codePoints) {
    byte[] bytes = text.bytes();
    int at = from;
    long left = codePoints;
    while (left > 0 && at < text.end()) {
      int next = at + (int) Math.min(left, Math.min(Long.BYTES, text.end() - at));
      if ((ByteStrings.word(bytes, at, next) & HIGH_BITS) != 0) {
        break;
      }
      left -= next - at;
      at = next;
    }
    for (; left > 0 && at < text.end(); left--) {
      do {
        at++;
      } while (at < text.end() && isContinuation(bytes[at]));
    }
    return at;
  }

  /** The position so many code points before another, or the text's start. */
  static int backward(Text text, int from, long codePoints) {
    if (text.isKnownAscii()) {
      return from - steps(codePoints, from - text.start());
    }
    byte[] bytes = text.bytes();
    int at = from;
    for (long left = codePoints; left > 0 && at > text.start(); left--) {
      do {
        at--;
      } while (at > text.start() && isContinuation(bytes[at]));
    }
    return at;
  }

  /** Whether {@code part} lies at a position, and ends within the text. */
  static boolean occursAt(Text text, int at, Text part) {
    return at >= text.start()
        && part.length() <= text.end() - at
        && ByteStrings.same(text.bytes(), at, part.bytes(), part.start(), part.length());
  }

  /**
   * The first position from {@code from} on at which {@code part} lies, or -1. Eight positions are
   * tested at once for the part's first and last bytes.
   */
  static int find(Text text, int from, Text part) {
    int reach = part.length() - 1;
    if (reach < 0) {
      return from;
    }
    byte[] bytes = text.bytes();
    long first = (part.bytes()[part.start()] & 0xFF) * LOW_BITS;
    long last = (part.bytes()[part.end() - 1] & 0xFF) * LOW_BITS;
    int limit = text.end() - reach;
    int at = from;
    for (; at < limit && at <= bytes.length - Long.BYTES - reach; at += Long.BYTES) {
      long difference = (getLong(bytes, at) ^ first) | (getLong(bytes, at + reach) ^ last);
      for (long hits = (difference - LOW_BITS) & ~difference & HIGH_BITS;
          hits != 0;
          hits &= hits - 1) {
        int candidate = at + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
        if (occursAt(text, candidate, part)) {
          return candidate;
        }
        if (reach > LONG_PART) {
          text.checkCancelled();
        }
      }
    }
    for (; at < limit; at++) {
      if (occursAt(text, at, part)) {
        return at;
      }
    }
    return -1;
  }

  static int codePointAt(Text text, int at) {
    byte[] bytes = text.bytes();
    int end = forward(text, at, 1);
    int codePoint = bytes[at] & (end - at == 1 ? 0x7F : 0x7F >> (end - at));
    for (int next = at + 1; next < end; next++) {
      codePoint = (codePoint << 6) | (bytes[next] & 0x3F);
    }
    return codePoint;
  }

  static Text append(int codePoint, Text out) {
    if (codePoint < 0x80) {
      return out.appendByte(codePoint);
    }
    int continuations = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    out.appendByte((0xFF80 >> continuations) | (codePoint >> (6 * continuations)));
    for (int shift = 6 * (continuations - 1); shift >= 0; shift -= 6) {
      out.appendByte(0x80 | ((codePoint >> shift) & 0x3F));
    }
    return out;
  }
}
