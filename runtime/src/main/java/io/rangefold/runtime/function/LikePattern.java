package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/**
 * A LIKE pattern, matched on UTF-8 without backtracking. The {@code %} signs cut it into segments:
 * the first must lie at the start and the last at the end, and each other is taken where it first
 * occurs. It serves one thread.
 */
public final class LikePattern {
  private final Segment[] segments;
  private final boolean ignoresCase;
  private @Nullable Text lowered;

  /** Literal pieces, with one {@code _} between each two. */
  private static final class Segment {
    private final Text[] pieces;
    private final int codePoints;

    Segment(List<Text> pieces) {
      this.pieces = pieces.toArray(Text[]::new);
      codePoints = pieces.stream().mapToInt(CodePoints::count).sum() + pieces.size() - 1;
    }

    /** Where the segment ends if it lies at a position, or -1. */
    int endFrom(Text text, int start) {
      int at = start;
      for (int i = 0; i < pieces.length; i++) {
        if (i > 0) {
          if (at == text.end()) {
            return -1;
          }
          at = CodePoints.forward(text, at, 1);
        }
        if (pieces[i].length() > 0 && !CodePoints.occursAt(text, at, pieces[i])) {
          return -1;
        }
        at += pieces[i].length();
      }
      return at;
    }

    /** Whether it lies at the text's end, and begins no earlier than a position. */
    boolean endsText(Text text, int from) {
      int start =
          pieces.length == 1
              ? text.end() - pieces[0].length()
              : CodePoints.backward(text, text.end(), codePoints);
      return start >= from && endFrom(text, start) >= 0;
    }

    /** Where its first occurrence from a position on ends, or -1. */
    int endOfFirst(Text text, int from) {
      int at = CodePoints.find(text, from, pieces[0]);
      if (pieces.length == 1) {
        return at < 0 ? -1 : at + pieces[0].length();
      }
      for (;
          at >= 0 && at < text.end();
          at = CodePoints.find(text, CodePoints.forward(text, at, 1), pieces[0])) {
        int end = endFrom(text, at);
        if (end >= 0) {
          return end;
        }
        text.checkCancelled();
      }
      return -1;
    }
  }

  LikePattern(String pattern, String escape, boolean ignoresCase) {
    this.ignoresCase = ignoresCase;
    int escapeCharacter = escapeCharacter(escape);
    List<Segment> found = new ArrayList<>();
    List<Text> pieces = new ArrayList<>(List.of(new Text()));
    for (PrimitiveIterator.OfInt rest = pattern.codePoints().iterator(); rest.hasNext(); ) {
      int character = rest.nextInt();
      boolean escaped = character == escapeCharacter && rest.hasNext();
      if (escaped || (character != '%' && character != '_')) {
        int literal = escaped ? rest.nextInt() : character;
        CodePoints.append(
            ignoresCase ? Character.toLowerCase(literal) : literal, pieces.get(pieces.size() - 1));
        continue;
      }
      if (character == '%') {
        found.add(new Segment(pieces));
        pieces.clear();
      }
      pieces.add(new Text());
    }
    found.add(new Segment(pieces));
    segments = found.toArray(Segment[]::new);
  }

  /** The one character of an ESCAPE clause, or -1 if it is empty. */
  static int escapeCharacter(String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "ESCAPE takes one character, not '" + escape + "'");
    }
    return escape.isEmpty() ? -1 : escape.codePointAt(0);
  }

  private Text lower(Text text) {
    if (lowered == null) {
      lowered = text.newSibling();
    }
    return Texts.lower(text, lowered.clear());
  }

  boolean matches(Text input) {
    Text text = ignoresCase ? lower(input) : input;
    int at = segments[0].endFrom(text, text.start());
    int last = segments.length - 1;
    if (last == 0) {
      return at == text.end();
    }
    for (int i = 1; i < last && at >= 0; i++) {
      at = segments[i].endOfFirst(text, at);
    }
    if (at < 0) {
      return false;
    }
    return segments[last].endsText(text, at);
  }
}
