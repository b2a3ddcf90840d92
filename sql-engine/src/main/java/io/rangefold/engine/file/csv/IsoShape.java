package io.rangefold.engine.file.csv;

import io.rangefold.runtime.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Tells which parts an ISO 8601 text has, since a cast ignores those that its type lacks. */
final class IsoShape {
  private static final int DATE_LENGTH = "2026-04-03".length();
  private static final int CLOCK_LENGTH = "10:30".length();

  private IsoShape() {}

  /** DATE, TIME, TIMESTAMP or TIMESTAMPTZ by the punctuation alone; null if it is none of them. */
  static @Nullable TypeKind of(byte[] text, int from, int to) {
    if (to - from < DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
      return endOfClock(text, from, to) == to ? TypeKind.TIME : null;
    } else if (to - from == DATE_LENGTH) {
      return TypeKind.DATE;
    }
    int end = endOfClock(text, from + DATE_LENGTH + 1, to);
    if (end < 0 || end == to) {
      return end < 0 ? null : TypeKind.TIMESTAMP;
    }
    return text[end] == 'Z' || text[end] == '+' || text[end] == '-' ? TypeKind.TIMESTAMPTZ : null;
  }

  /** The narrowest kind that holds both, or null if there is none. */
  static @Nullable TypeKind common(TypeKind left, TypeKind right) {
    if (left == TypeKind.TIME || right == TypeKind.TIME) {
      return left == right ? left : null;
    }
    return left == TypeKind.DATE || right == TypeKind.TIMESTAMPTZ ? right : left;
  }

  private static int endOfClock(byte[] text, int from, int to) {
    if (to - from < CLOCK_LENGTH || text[from + 2] != ':') {
      return -1;
    }
    int at = from;
    while (at < to && (text[at] == '.' || (text[at] >= '0' && text[at] <= ':'))) {
      at++;
    }
    return at;
  }
}
