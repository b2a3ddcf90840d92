package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Query;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An {@linkplain ByteStrings#orderWord order word} of a string. The extreme words stand for NULL.
 *
 * @param common the length of the prefix that all the strings share, which is skipped
 */
record TextWord(Column column, SortKey key, boolean leading, int common) implements KeyWord {

  static TextWord of(Query query, Column column, int rows, SortKey key, boolean leading) {
    int first = 0;
    while (first < rows && column.isNull(first)) {
      first++;
    }
    int model = first < rows ? (int) column.words()[first] : 0;
    Dictionary dictionary = column.dictionary();
    AtomicInteger common = new AtomicInteger(dictionary.end(model) - dictionary.start(model));
    query.parallelRanges(
        rows,
        (from, to) ->
            common.accumulateAndGet(shared(column, from, to, model, common.get()), Math::min));
    return new TextWord(column, key, leading, common.get());
  }

  /** The ascending word of a string from a byte on. */
  static long of(Dictionary dictionary, int code, int skipped) {
    int start = dictionary.start(code) + skipped;
    return ByteStrings.orderWord(dictionary.bytes(), start, dictionary.end(code)) ^ Long.MIN_VALUE;
  }

  @Override
  public void fill(int @Nullable [] rows, int from, int to, int depth, long[] keys) {
    Dictionary dictionary = column.dictionary();
    long[] codes = column.words();
    long flip = key.descending() ? -1 : 0;
    long ofNull = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    // Fetching the codes first lets their cache misses overlap.
    for (int i = from; i < to; i++) {
      int row = rows == null ? i : rows[i];
      keys[i] = codes[row] == 0 && column.isNull(row) ? -1 : codes[row];
    }
    for (int i = from; i < to; i++) {
      keys[i] =
          keys[i] < 0
              ? ofNull
              : of(dictionary, (int) keys[i], common + ByteStrings.ORDER_BYTES * depth) ^ flip;
    }
  }

  @Override
  public boolean continues(long word) {
    return ByteStrings.continues(key.descending() ? ~word : word);
  }

  @Override
  public byte breakAt(long differences) {
    return leading ? SortOrder.MAJOR_BREAK : SortOrder.MINOR_BREAK;
  }

  /** How many leading bytes, up to a limit, some rows share with one string. */
  private static int shared(Column column, int from, int to, int model, int limit) {
    Dictionary text = column.dictionary();
    byte[] bytes = text.bytes();
    int origin = text.start(model);
    int length = limit;
    for (int row = from; row < to && length > 0; row++) {
      int code = (int) column.words()[row];
      int end = Math.min(text.end(code), text.start(code) + length);
      int start = text.start(code);
      if (end - start < length || !ByteStrings.same(bytes, origin, bytes, start, length)) {
        length =
            column.isNull(row)
                ? length
                : Arrays.mismatch(bytes, origin, origin + length, bytes, start, end);
      }
    }
    return length;
  }
}
