package io.rangefold.runtime.function;

import io.rangefold.runtime.value.Text;
import java.util.function.IntUnaryOperator;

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
    return Utf8.isAscii(text) ? flipCase(text, 'a', out) : map(text, Character::toUpperCase, out);
  }

  @Total
  @Scalar({"lower", "lcase"})
  public static Text lower(Text text, Text out) {
    return Utf8.isAscii(text) ? flipCase(text, 'A', out) : map(text, Character::toLowerCase, out);
  }

  @Total
  @Scalar
  public static Text initcap(Text text, Text out) {
    boolean inWord = false;
    for (int at = text.start(); at < text.end(); at = Utf8.forward(text, at, 1)) {
      int character = Utf8.codePointAt(text, at);
      Utf8.append(
          inWord ? Character.toLowerCase(character) : Character.toUpperCase(character), out);
      inWord = Character.isLetterOrDigit(character);
    }
    return out;
  }

  @Total
  @Scalar
  public static Text reverse(Text text, Text out) {
    for (int end = text.end(), start; end > text.start(); end = start) {
      start = Utf8.backward(text, end, 1);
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
    long missing = Math.max(0, length) - Utf8.count(text);
    return missing <= 0
        ? Substrings.left(text, Math.max(0, length), out)
        : pad(fill, missing, out).append(text);
  }

  @Scalar
  public static Text rpad(Text text, long length, Text fill, Text out) {
    long missing = Math.max(0, length) - Utf8.count(text);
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
    for (int at = target.length() == 0 ? -1 : Utf8.find(text, start, target);
        at >= 0;
        at = Utf8.find(text, start, target)) {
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
      character.view(text.bytes(), at, Utf8.forward(text, at, 1));
      int position = Substrings.strpos(from, character);
      if (position == 0) {
        out.append(character);
      } else {
        int start = Utf8.forward(to, to.start(), position - 1);
        out.append(to.bytes(), start, Utf8.forward(to, start, 1));
      }
    }
    return out;
  }

  @Scalar
  public static Text overlay(Text text, Text insertion, int from, int count, Text out) {
    int end = Utf8.forward(text, text.start(), Substrings.taken(1, from - 1L));
    int rest = Utf8.forward(text, text.start(), from - 1L + count);
    return out.append(text.bytes(), text.start(), end)
        .append(insertion)
        .append(text.bytes(), rest, text.end());
  }

  @Scalar("overlay")
  public static Text overlayEqualLength(Text text, Text insertion, int from, Text out) {
    return overlay(text, insertion, from, Utf8.count(insertion), out);
  }

  @Total
  @Scalar({"ascii", "unicode"})
  public static int ascii(Text text) {
    return text.length() == 0 ? 0 : Utf8.codePointAt(text, text.start());
  }

  @Scalar
  public static Text chr(int codePoint, Text out) {
    if (!Character.isValidCodePoint(codePoint)
        || Character.getType(codePoint) == Character.SURROGATE) {
      throw Mathematics.undefined("chr", codePoint);
    }
    return Utf8.append(codePoint, out);
  }

  private static Text pad(Text fill, long characters, Text out) {
    int each = Utf8.count(fill);
    return each == 0
        ? out
        : repeat(fill, characters / each, out)
            .append(
                fill.bytes(), fill.start(), Utf8.forward(fill, fill.start(), characters % each));
  }

  /** Changes the case of the 26 letters from {@code first} on. */
  private static Text flipCase(Text text, int first, Text out) {
    byte[] bytes = out.append(text).bytes();
    for (int at = 0; at < out.end(); at++) {
      int place = bytes[at] - first;
      bytes[at] = (byte) (bytes[at] ^ ((~(place | (25 - place)) >> 31) & ('a' - 'A')));
    }
    return out;
  }

  private static Text map(Text text, IntUnaryOperator change, Text out) {
    for (int at = text.start(); at < text.end(); at = Utf8.forward(text, at, 1)) {
      Utf8.append(change.applyAsInt(Utf8.codePointAt(text, at)), out);
    }
    return out;
  }
}
