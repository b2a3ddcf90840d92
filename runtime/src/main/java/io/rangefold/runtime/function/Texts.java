package io.rangefold.runtime.function;

import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.value.Text;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Functions that build a new text. */
public final class Texts {
  private static final Text SPACE = Text.constant(new byte[] {' '});

  private Texts() {}

  @Total
  @Scalar("||")
  public static Text concatenate(Text left, Text right, Text out) {
    return out.append(left).append(right);
  }

  @Total
  @Scalar({"upper", "ucase"})
  public static Text upper(Text text, Text out) {
    return CodePoints.isAscii(text)
        ? flipCase(text, 'a', out)
        : map(text, Character::toUpperCase, out);
  }

  @Total
  @Scalar({"lower", "lcase"})
  public static Text lower(Text text, Text out) {
    return CodePoints.isAscii(text)
        ? flipCase(text, 'A', out)
        : map(text, Character::toLowerCase, out);
  }

  @Total
  @Scalar
  public static Text initcap(Text text, Text out) {
    boolean inWord = false;
    for (int at = text.start(); at < text.end(); at = CodePoints.forward(text, at, 1)) {
      int character = CodePoints.codePointAt(text, at);
      CodePoints.append(
          inWord ? Character.toLowerCase(character) : Character.toUpperCase(character), out);
      inWord = Character.isLetterOrDigit(character);
    }
    return out;
  }

  @Total
  @Scalar
  public static Text reverse(Text text, Text out) {
    for (int end = text.end(), start; end > text.start(); end = start) {
      start = CodePoints.backward(text, end, 1);
      out.append(text.bytes(), start, end);
    }
    return out;
  }

  @Scalar
  public static Text repeat(Text text, long times, Text out) {
    if (times > 0 && text.length() > 0) {
      int at = out.extend(Math.min(times, Integer.MAX_VALUE) * text.length());
      for (; at < out.end(); at += text.length()) {
        System.arraycopy(text.bytes(), text.start(), out.bytes(), at, text.length());
      }
    }
    return out;
  }

  @Scalar
  public static Text lpad(Text text, long length, Text fill, Text out) {
    long missing = Math.max(0, length) - CodePoints.count(text);
    return missing <= 0
        ? Substrings.left(text, Math.max(0, length), out)
        : pad(fill, missing, out).append(text);
  }

  @Scalar
  public static Text rpad(Text text, long length, Text fill, Text out) {
    long missing = Math.max(0, length) - CodePoints.count(text);
    return missing <= 0
        ? Substrings.left(text, Math.max(0, length), out)
        : pad(fill, missing, out.append(text));
  }

  @Scalar("lpad")
  public static Text lpadSpaces(Text text, long length, Text out) {
    return lpad(text, length, SPACE, out);
  }

  @Scalar("rpad")
  public static Text rpadSpaces(Text text, long length, Text out) {
    return rpad(text, length, SPACE, out);
  }

  @Total
  @Scalar
  public static Text replace(Text text, Text target, Text replacement, Text out) {
    int start = text.start();
    for (int at = target.length() == 0 ? -1 : CodePoints.find(text, start, target);
        at >= 0;
        at = CodePoints.find(text, start, target)) {
      out.append(text.bytes(), start, at).append(replacement);
      start = at + target.length();
    }
    return start == text.start() ? text : out.append(text.bytes(), start, text.end());
  }

  /** Replaces each character of {@code from} by the one at its place in {@code to}, if any. */
  @Total
  @Scalar
  public static Text translate(Text text, Text from, Text to, Text out) {
    Text character = new Text();
    for (int at = text.start(); at < text.end(); at += character.length()) {
      character.view(text.bytes(), at, CodePoints.forward(text, at, 1));
      text.checkCancelled();
      int position = Substrings.strpos(from, character);
      if (position == 0) {
        out.append(character);
      } else {
        int start = CodePoints.forward(to, to.start(), position - 1);
        out.append(to.bytes(), start, CodePoints.forward(to, start, 1));
      }
    }
    return out;
  }

  @Scalar
  public static Text overlay(Text text, Text insertion, int from, int count, Text out) {
    int end = CodePoints.forward(text, text.start(), Substrings.taken(1, from - 1L));
    int rest = CodePoints.forward(text, text.start(), from - 1L + count);
    return out.append(text.bytes(), text.start(), end)
        .append(insertion)
        .append(text.bytes(), rest, text.end());
  }

  @Scalar("overlay")
  public static Text overlayEqualLength(Text text, Text insertion, int from, Text out) {
    return overlay(text, insertion, from, CodePoints.count(insertion), out);
  }

  @Total
  @Scalar({"ascii", "unicode"})
  public static int ascii(Text text) {
    return text.length() == 0 ? 0 : CodePoints.codePointAt(text, text.start());
  }

  @Scalar
  public static Text chr(int codePoint, Text out) {
    if (!Character.isValidCodePoint(codePoint)
        || Character.getType(codePoint) == Character.SURROGATE) {
      throw Mathematics.undefined("chr", codePoint);
    }
    return CodePoints.append(codePoint, out);
  }

  /**
   * The fewest insertions, deletions and replacements of characters that turn one into the other.
   */
  @Total
  @Scalar
  public static int levenshtein(Text one, Text other) {
    boolean inOrder = one.length() <= other.length();
    int[] shorter = (inOrder ? one : other).toString().codePoints().toArray();
    Text longer = inOrder ? other : one;
    int[] distances = IntStream.rangeClosed(0, shorter.length).toArray();
    for (int at = longer.start(); at < longer.end(); at = CodePoints.forward(longer, at, 1)) {
      longer.checkCancelled();
      int character = CodePoints.codePointAt(longer, at);
      int diagonal = distances[0]++;
      for (int i = 1; i < distances.length; i++) {
        int replaced = diagonal + (shorter[i - 1] == character ? 0 : 1);
        diagonal = distances[i];
        distances[i] = Math.min(replaced, Math.min(distances[i], distances[i - 1]) + 1);
      }
    }
    return distances[shorter.length];
  }

  private static Text pad(Text fill, long characters, Text out) {
    int each = CodePoints.count(fill);
    return each == 0
        ? out
        : repeat(fill, characters / each, out)
            .append(
                fill.bytes(),
                fill.start(),
                CodePoints.forward(fill, fill.start(), characters % each));
  }

  /** Changes the case of the 26 letters from {@code first} on. */
  private static Text flipCase(Text text, int first, Text out) {
    byte[] bytes = out.append(text).bytes();
    // Adding carries into a byte's high bit if it is at least the first letter, or beyond the last.
    long fromFirst = (0x80 - first) * CodePoints.LOW_BITS;
    long beyondLast = (0x80 - first - 26) * CodePoints.LOW_BITS;
    for (int at = 0; at < out.end(); at += Long.BYTES) {
      long word = LittleEndian.getLong(bytes, at);
      long letters = ((word + fromFirst) ^ (word + beyondLast)) & CodePoints.HIGH_BITS;
      LittleEndian.putLong(bytes, at, word ^ (letters >>> 2));
    }
    return out;
  }

  private static Text map(Text text, IntUnaryOperator change, Text out) {
    for (int at = text.start(); at < text.end(); at = CodePoints.forward(text, at, 1)) {
      CodePoints.append(change.applyAsInt(CodePoints.codePointAt(text, at)), out);
    }
    return out;
  }
}
