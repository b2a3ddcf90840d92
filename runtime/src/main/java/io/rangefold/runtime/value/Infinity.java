package io.rangefold.runtime.value;

import io.rangefold.runtime.type.TypeKind;

/**
 * The words of {@code infinity}, whose negations are those of {@code -infinity}. They are the ends
 * of their types' ranges, so that comparisons, sorts and joins need not know of them. They are also
 * the words that DuckDB writes to files.
 */
public final class Infinity {
  public static final long DATE = Integer.MAX_VALUE;

  /** That of all four timestamp types. */
  public static final long TIMESTAMP = Long.MAX_VALUE;

  private Infinity() {}

  /** The word of {@code infinity} in a {@linkplain TypeKind#isDated dated} type. */
  public static long of(TypeKind kind) {
    return kind == TypeKind.DATE ? DATE : TIMESTAMP;
  }

  /** Whether a word of any type is an infinite date or timestamp. */
  public static boolean is(TypeKind kind, long word) {
    return kind.isDated() && Math.abs(word) == of(kind);
  }

  public static boolean isDate(long date) {
    return Math.abs(date) == DATE;
  }

  public static boolean isTimestamp(long timestamp) {
    return Math.abs(timestamp) == TIMESTAMP;
  }

  /** The infinity of a dated type that has the sign of a word. */
  public static long withSign(TypeKind kind, long word) {
    return word < 0 ? -of(kind) : of(kind);
  }

  public static String text(long word) {
    return word < 0 ? "-infinity" : "infinity";
  }
}
