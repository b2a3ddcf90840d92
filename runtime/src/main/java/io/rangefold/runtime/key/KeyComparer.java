package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * Tests pairs of rows for keys that a {@link KeyTable} takes as equal. Each step is taken for a
 * whole batch, so that cache misses overlap. For one thread.
 */
final class KeyComparer {
  private final List<DataType> types;
  private final Operand left;
  private final Operand right;

  /** For each pair, 0 while its keys are equal. */
  private final long[] differences = new long[Batch.MAX_ROWS];

  KeyComparer(List<DataType> types) {
    this.types = types;
    left = new Operand(types);
    right = new Operand(types);
  }

  /**
   * Compares at most a batch of pairs, keeps the left rows of those that differ, and counts them.
   */
  int keepUnequal(
      Column[] leftKeys, int[] leftRows, Column[] rightKeys, int[] rightRows, int count) {
    Arrays.fill(differences, 0, count, 0);
    for (int key = 0; key < types.size() && count > 0; key++) {
      Column first = left.gather(leftKeys[key], key, leftRows, count);
      Column second = right.gather(rightKeys[key], key, rightRows, count);
      switch (types.get(key).layout()) {
        case WORD, WIDE ->
            compareLanes(left.lanes(first, key, count), right.lanes(second, key, count), count);
        case BYTES -> compareText(first, second, count);
      }
      if (first.nulls() != null || second.nulls() != null) {
        compareNulls(first.nullFlags(), second.nullFlags(), count);
      }
    }
    return keep(leftRows, count);
  }

  private void compareLanes(Column[] first, Column[] second, int count) {
    for (int lane = 0; lane < first.length; lane++) {
      compareWords(first[lane].words(), second[lane].words(), count);
    }
  }

  private void compareWords(long[] first, long[] second, int count) {
    for (int i = 0; i < count; i++) {
      differences[i] |= first[i] ^ second[i];
    }
  }

  /** The code of a NULL stands for any string, and is not compared. */
  private void compareText(Column first, Column second, int count) {
    int[] firstCodes = left.prefetch(first, count);
    int[] secondCodes = right.prefetch(second, count);
    Dictionary these = first.dictionary();
    Dictionary those = second.dictionary();
    for (int i = 0; i < count; i++) {
      int start = these.start(firstCodes[i]);
      int otherStart = those.start(secondCodes[i]);
      int length = these.end(firstCodes[i]) - start;
      boolean same =
          length == those.end(secondCodes[i]) - otherStart
              && ByteStrings.same(these.bytes(), start, those.bytes(), otherStart, length);
      differences[i] |= same || first.isNull(i) ? 0 : 1;
    }
  }

  private void compareNulls(boolean[] first, boolean[] second, int count) {
    for (int i = 0; i < count; i++) {
      differences[i] |= first[i] == second[i] ? 0 : 1;
    }
  }

  private int keep(int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (differences[i] != 0) {
        rows[kept++] = rows[i];
      }
    }
    return kept;
  }

  /** The buffers for one side of the pairs. */
  private static final class Operand {
    private final BatchBuffer buffer;
    private final List<KeyEncoder> encoders;
    private final int[] codes = new int[Batch.MAX_ROWS];
    private final int[] scratch = new int[Batch.MAX_ROWS];

    Operand(List<DataType> types) {
      buffer = new BatchBuffer(types.size());
      encoders = types.stream().map(type -> KeyHasher.encoder(List.of(type))).toList();
    }

    Column gather(Column column, int key, int[] rows, int count) {
      return buffer.column(key).gather(column, rows, count);
    }

    Column[] lanes(Column column, int key, int count) {
      return encoders.get(key).encode(new Column[] {column}, count);
    }

    /** Brings the strings into the cache, and returns their codes. */
    int[] prefetch(Column text, int count) {
      long[] words = text.words();
      for (int i = 0; i < count; i++) {
        codes[i] = (int) words[i];
      }
      NoInline.run(() -> text.dictionary().fetch(codes, count, scratch));
      return codes;
    }
  }
}
