package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Query;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Seven bytes of a string, padded with zeros, above a byte that tells how many were left. So a
 * string sorts before its extensions, and both extreme words are free for NULL.
 *
 * @param common the length of the prefix that all the strings share, which is skipped
 */
record TextWord(Column column, SortKey key, boolean leading, int common) implements KeyWord {
  private static final int BYTES = 7;
  private static final int MORE_FOLLOW = BYTES + 2;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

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
    byte[] bytes = dictionary.bytes();
    int start = dictionary.start(code) + skipped;
    int left = dictionary.end(code) - start;
    int taken = Math.min(left, BYTES);
    long word = 0;
    if (start <= bytes.length - Long.BYTES) {
      word = (long) WORD.get(bytes, start) & ~(-1L >>> (Byte.SIZE * taken));
    } else {
      for (int i = 0; i < taken; i++) {
        word |= (bytes[start + i] & 0xFFL) << (Byte.SIZE * (BYTES - i));
      }
    }
    return (word | Math.min(left + 1, MORE_FOLLOW)) ^ Long.MIN_VALUE;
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
      keys[i] = keys[i] < 0 ? ofNull : of(dictionary, (int) keys[i], common + BYTES * depth) ^ flip;
    }
  }

  @Override
  public boolean continues(long word) {
    return (byte) (key.descending() ? ~word : word) == MORE_FOLLOW;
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
      int differs = Arrays.mismatch(bytes, origin, origin + length, bytes, text.start(code), end);
      length = differs < 0 || column.isNull(row) ? length : differs;
    }
    return length;
  }
}
