package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;

/** A string with which many others are compared, mostly by its first two order words alone. */
final class TextBound {
  private final Dictionary dictionary;
  private final int code;
  private final boolean nullsFirst;

  /** Turns the unsigned order of words into the signed order of the key. */
  private final long flip;

  private final long first;
  private final long second;

  TextBound(Dictionary dictionary, int code, SortKey key) {
    this.dictionary = dictionary;
    this.code = code;
    nullsFirst = key.nullsFirst();
    flip = key.descending() ? Long.MAX_VALUE : Long.MIN_VALUE;
    first = word(dictionary, code, 0);
    second = word(dictionary, code, ByteStrings.ORDER_BYTES);
  }

  /** Lists the rows, at most a batch, that do not come after the string. Returns their number. */
  int listNotAfter(Column column, int count, int[] rows) {
    Dictionary text = column.dictionary();
    long[] codes = column.words();
    boolean[] nulls = column.nullFlags();
    int listed = 0;
    for (int row = 0; row < count; row++) {
      if (nulls[row] ? nullsFirst : !isAfter(text, (int) codes[row])) {
        rows[listed++] = row;
      }
    }
    return listed;
  }

  private boolean isAfter(Dictionary text, int other) {
    long word = word(text, other, 0);
    if (word != first) {
      return word > first;
    }
    word = word(text, other, ByteStrings.ORDER_BYTES);
    if (word != second) {
      return word > second;
    }
    int order = text.compare(other, dictionary, code);
    return flip < 0 ? order > 0 : order < 0;
  }

  private long word(Dictionary text, int of, int skipped) {
    int end = text.end(of);
    return ByteStrings.orderWord(text.bytes(), Math.min(end, text.start(of) + skipped), end) ^ flip;
  }
}
