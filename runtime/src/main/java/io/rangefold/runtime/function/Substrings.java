package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.Text;

/**
 * Functions that measure a text, search it or give a part of it, without copying. Positions count
 * code points from 1.
 */
public final class Substrings {
  private static final Text SPACE = Text.constant(new byte[] {' '});

  private Substrings() {}

  @Total
  @Scalar({"length", "char_length", "character_length", "len"})
  public static int length(Text text) {
    return CodePoints.count(text);
  }

  @Total
  @Scalar({"octet_length", "strlen"})
  public static int octetLength(Text text) {
    return text.length();
  }

  @Total
  @Scalar
  public static long bitLength(Text text) {
    return (long) Byte.SIZE * text.length();
  }

  @Total
  @Scalar({"substring", "substr"})
  public static Text substringFrom(Text text, long from, Text out) {
    int start = CodePoints.forward(text, text.start(), Math.max(from, 1) - 1);
    return out.view(text.bytes(), start, text.end());
  }

  @Total(ifConstant = 2)
  @Scalar({"substring", "substr"})
  public static Text substring(Text text, long from, long count, Text out) {
    int start = CodePoints.forward(text, text.start(), Math.max(from, 1) - 1);
    return out.view(text.bytes(), start, CodePoints.forward(text, start, taken(from, count)));
  }

  /** The characters from one position to another. Negative positions count from the end. */
  @Total
  public static Text slice(Text text, long first, long last, Text out) {
    long beyond = first < 0 || last < 0 ? length(text) + 1L : 0;
    long from = Math.max(1, first < 0 ? beyond + first : first);
    long to = Math.max(0, last < 0 ? beyond + last : last);
    return substring(text, from, Math.max(0, to - from + 1), out);
  }

  /** A negative count leaves out so many from the other end. */
  @Total
  @Scalar
  public static Text left(Text text, long count, Text out) {
    int end =
        count >= 0
            ? CodePoints.forward(text, text.start(), count)
            : CodePoints.backward(text, text.end(), size(count));
    return out.view(text.bytes(), text.start(), end);
  }

  @Total
  @Scalar
  public static Text right(Text text, long count, Text out) {
    int start =
        count >= 0
            ? CodePoints.backward(text, text.end(), count)
            : CodePoints.forward(text, text.start(), size(count));
    return out.view(text.bytes(), start, text.end());
  }

  @Total
  @Scalar({"strpos", "instr"})
  public static int strpos(Text text, Text part) {
    int at = CodePoints.find(text, text.start(), part);
    return at < 0 ? 0 : CodePoints.count(text.bytes(), text.start(), at) + 1;
  }

  @Total
  @Scalar
  public static int locate(Text part, Text text) {
    return strpos(text, part);
  }

  /** The first occurrence that begins at a position or after it. */
  @Total
  @Scalar("locate")
  public static int locateFrom(Text part, Text text, long from) {
    int start = CodePoints.forward(text, text.start(), Math.max(from, 1) - 1);
    int at = CodePoints.find(text, start, part);
    int position = at < 0 ? 0 : CodePoints.count(text.bytes(), text.start(), at) + 1;
    return position < from ? 0 : position;
  }

  @Total
  @Scalar
  public static boolean contains(Text text, Text part) {
    return CodePoints.find(text, text.start(), part) >= 0;
  }

  @Total
  @Scalar({"starts_with", "prefix"})
  public static boolean startsWith(Text text, Text prefix) {
    return CodePoints.occursAt(text, text.start(), prefix);
  }

  @Total
  @Scalar({"ends_with", "suffix"})
  public static boolean endsWith(Text text, Text suffix) {
    return CodePoints.occursAt(text, text.end() - suffix.length(), suffix);
  }

  @Total
  @Scalar
  public static Text removePrefix(Text text, Text prefix, Text out) {
    int start = text.start() + (startsWith(text, prefix) ? prefix.length() : 0);
    return out.view(text.bytes(), start, text.end());
  }

  /** A negative field counts from the end. One that does not exist is empty. */
  @Total(ifConstant = 2)
  @Scalar
  public static Text splitPart(Text text, Text separator, long field, Text out) {
    if (field == 0) {
      throw Mathematics.undefined("split_part", "field 0");
    }
    long skipped = field > 0 ? field - 1 : fields(text, separator) + field;
    int start = text.start();
    for (; skipped > 0 && start <= text.end(); skipped--) {
      start = fieldEnd(text, start, separator) + Math.max(1, separator.length());
    }
    return skipped < 0 || start > text.end()
        ? out
        : out.view(text.bytes(), start, fieldEnd(text, start, separator));
  }

  @Total
  @Scalar("ltrim")
  public static Text trimStart(Text text, Text characters, Text out) {
    int start = text.start();
    while (start < text.end() && isAmong(text, start, characters, out)) {
      start = CodePoints.forward(text, start, 1);
    }
    return out.view(text.bytes(), start, text.end());
  }

  @Total
  @Scalar("rtrim")
  public static Text trimEnd(Text text, Text characters, Text out) {
    return trimEndAfter(text, text.start(), characters, out);
  }

  @Total
  @Scalar({"btrim", "trim"})
  public static Text trim(Text text, Text characters, Text out) {
    return trimEndAfter(text, trimStart(text, characters, out).start(), characters, out);
  }

  @Total
  @Scalar("ltrim")
  public static Text trimStartSpaces(Text text, Text out) {
    return trimStart(text, SPACE, out);
  }

  @Total
  @Scalar("rtrim")
  public static Text trimEndSpaces(Text text, Text out) {
    return trimEnd(text, SPACE, out);
  }

  @Total
  @Scalar({"btrim", "trim"})
  public static Text trimSpaces(Text text, Text out) {
    return trim(text, SPACE, out);
  }

  /** How many of {@code count} positions beginning at {@code from} are 1 or more. */
  static long taken(long from, long count) {
    if (count < 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "A substring's length is negative: " + count);
    }
    return from >= 1 ? count : Math.max(1, count + from) - 1;
  }

  private static long size(long negative) {
    return -Math.max(negative, -Long.MAX_VALUE);
  }

  private static int fieldEnd(Text text, int start, Text separator) {
    int at = separator.length() == 0 ? -1 : CodePoints.find(text, start, separator);
    return at < 0 ? text.end() : at;
  }

  private static int fields(Text text, Text separator) {
    int count = 0;
    for (int start = text.start(); start <= text.end(); count++) {
      start = fieldEnd(text, start, separator) + Math.max(1, separator.length());
    }
    return count;
  }

  private static Text trimEndAfter(Text text, int start, Text characters, Text out) {
    int end = text.end();
    while (end > start && isAmong(text, CodePoints.backward(text, end, 1), characters, out)) {
      end = CodePoints.backward(text, end, 1);
    }
    return out.view(text.bytes(), start, Math.max(start, end));
  }

  private static boolean isAmong(Text text, int at, Text characters, Text scratch) {
    if (characters.length() == 1) {
      return text.bytes()[at] == characters.bytes()[characters.start()];
    }
    text.checkCancelled();
    return contains(characters, scratch.view(text.bytes(), at, CodePoints.forward(text, at, 1)));
  }
}
