package io.rangefold.runtime.value;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ends of values in JSON by its quotes and brackets alone, and writes its strings.
 * Nothing is checked here, but no method reads beyond the end that it is given.
 */
public final class JsonText {
  private static final long ONES = 0x0101010101010101L;
  private static final String SHORT_ESCAPES = "\"\\\b\f\n\r\t";
  private static final String SHORT_LETTERS = "\"\\bfnrt";

  private JsonText() {}

  public static boolean isSpace(byte next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  public static int skipSpaces(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Where the value that begins at a place ends, or {@code to} if it is cut short. */
  public static int skip(byte[] bytes, int from, int to) {
    if (bytes[from] == '"') {
      return skipString(bytes, from, to);
    }
    int at = from + 1;
    if (!opens(bytes[from])) {
      while (at < to && bytes[at] != ',' && !closes(bytes[at]) && !isSpace(bytes[at])) {
        at++;
      }
      return at;
    }
    for (int depth = 1; depth > 0 && at < to; ) {
      byte next = bytes[at];
      depth += opens(next) ? 1 : closes(next) ? -1 : 0;
      at = next == '"' ? skipString(bytes, at, to) : at + 1;
    }
    return at;
  }

  /**
   * Where the next key or value of an array or object begins, or -1 if it has no more.
   *
   * @param from the end of the one before, or the place after the opening bracket
   */
  public static int next(byte[] bytes, int from, int to) {
    int at = skipSpaces(bytes, from, to);
    if (at < to && (bytes[at] == ',' || bytes[at] == ':')) {
      at = skipSpaces(bytes, at + 1, to);
    }
    return at == to || closes(bytes[at]) ? -1 : at;
  }

  public static boolean opens(byte next) {
    return (next | ' ') == '{';
  }

  public static boolean closes(byte next) {
    return (next | ' ') == '}';
  }

  /** The contents of the string that is {@code bytes[from, to)}, or null if they are no Unicode. */
  public static @Nullable Text unquote(byte[] bytes, int from, int to, Text out) {
    if (nextSpecial(bytes, from + 1, to) == to - 1) {
      return out.view(bytes, from + 1, to - 1);
    }
    try (JsonReader in = new JsonReader(bytes, from, to, false)) {
      in.next();
      return in.string();
    }
  }

  /** Refuses a string whose contents could not be had. */
  public static Text requireUnicode(@Nullable Text contents) {
    if (contents == null) {
      throw new RangefoldException(
          ErrorCode.INVALID_ENCODING,
          "A JSON string has an escape for half of a surrogate pair, which VARCHAR cannot hold");
    }
    return contents;
  }

  /** Appends a value without white space or needless escapes. A bare NaN or Infinity is quoted. */
  public static Text appendCompact(byte[] bytes, int from, int to, Text out) {
    int kept = from;
    for (int at = from, end; at < to; at = end) {
      byte next = bytes[at];
      boolean single = next == ',' || next == ':' || opens(next) || closes(next) || isSpace(next);
      end = single ? at + 1 : skip(bytes, at, to);
      if (isSpace(next)) {
        out.append(bytes, kept, at);
        kept = end;
      } else if (next == '"' && nextSpecial(bytes, at + 1, end) < end - 1) {
        Text contents = unquote(bytes, at, end, new Text());
        if (contents != null) {
          appendQuoted(contents, out.append(bytes, kept, at));
          kept = end;
        }
      } else if (!single && next < 'a' && bytes[end - 1] >= 'A') {
        out.append(bytes, kept, at).appendByte('"').append(bytes, at, end).appendByte('"');
        kept = end;
      }
    }
    return out.append(bytes, kept, to);
  }

  /** Appends a text as a JSON string. */
  public static Text appendQuoted(Text text, Text out) {
    byte[] bytes = text.bytes();
    int kept = text.start();
    out.appendByte('"');
    for (int at = kept; at < text.end(); at++) {
      int next = bytes[at] & 0xFF;
      if (next < ' ' || next == '"' || next == '\\') {
        out.append(bytes, kept, at).appendByte('\\');
        kept = at + 1;
        int letter = SHORT_ESCAPES.indexOf(next);
        if (letter >= 0) {
          out.appendByte(SHORT_LETTERS.charAt(letter));
        } else {
          out.append(next < 16 ? "u000" : "u001").appendByte(Character.forDigit(next % 16, 16));
        }
      }
    }
    return out.append(bytes, kept, text.end()).appendByte('"');
  }

  /**
   * The first quote, backslash or control character in {@code bytes[from, to)}, or {@code to}.
   * Eight bytes are tested at once.
   */
  static int nextSpecial(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word =
          at <= bytes.length - Long.BYTES
              ? LittleEndian.getLong(bytes, at)
              : ByteStrings.word(bytes, at, bytes.length);
      long quotes = word ^ ('"' * ONES);
      long backslashes = word ^ ('\\' * ONES);
      long controls = (word - ' ' * ONES) & ~word;
      long found =
          (((quotes - ONES) & ~quotes) | ((backslashes - ONES) & ~backslashes) | controls)
              & (ONES << 7);
      if (found != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return to;
  }

  private static int skipString(byte[] bytes, int from, int to) {
    int at = nextSpecial(bytes, from + 1, to);
    while (at < to && bytes[at] != '"') {
      at = nextSpecial(bytes, bytes[at] == '\\' ? at + 2 : at + 1, to);
    }
    return Math.min(to, at + 1);
  }
}
