package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import org.jspecify.annotations.Nullable;

/** One thread's reader of a column's definition levels, which tell the rows that are NULL. */
final class Levels {
  private final int ofValue;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private int[] places = {};
  private @Nullable HybridDecoder decoder;

  /** Takes the level of a row that has a value. */
  Levels(int ofValue) {
    this.ofValue = ofValue;
  }

  /** Begins on a page. One of a required column has no levels. */
  void start(@Nullable HybridDecoder levels) {
    decoder = levels;
  }

  /** Moves past rows, and returns the stored values that the wanted ones have. */
  Picks valuesOf(Picks rows) {
    if (decoder == null || decoder.skipAll(ofValue, rows.span())) {
      return rows;
    }
    long[] defined = buffer.words();
    decoder.read(Picks.all(rows.span()), defined);
    for (int row = 0; ofValue > 1 && row < rows.span(); row++) {
      defined[row] = (ofValue - 1 - defined[row]) >>> 63;
    }
    if (rows.isAll()) {
      return Picks.all(markAll(defined, rows.span()));
    }
    int stored = countBefore(defined, rows.span());
    int count = markWanted(defined, rows);
    return new Picks(stored, places, count);
  }

  /** Puts the values that {@link #valuesOf} last named in their rows, with NULLs between them. */
  Column spread(Column dense, int present, int rows) {
    boolean[] nulls = buffer.nulls();
    for (int word = 0; word < dense.layout().wordsPerRow(); word++) {
      spread(dense.words(word), present, nulls, rows);
    }
    return dense.withNulls(nulls);
  }

  private int markAll(long[] defined, int rows) {
    boolean[] nulls = buffer.nulls();
    long present = 0;
    for (int row = 0; row < rows; row++) {
      nulls[row] = defined[row] == 0;
      present += defined[row];
    }
    return (int) present;
  }

  /** Notes how many values are stored before each row, and returns their number. */
  private int countBefore(long[] defined, int rows) {
    places = places.length == 0 ? new int[Batch.MAX_ROWS] : places;
    int stored = 0;
    for (int row = 0; row < rows; row++) {
      places[row] = stored;
      stored += (int) defined[row];
    }
    return stored;
  }

  private int markWanted(long[] defined, Picks wanted) {
    boolean[] nulls = buffer.nulls();
    int[] rows = wanted.rows();
    int present = 0;
    for (int i = 0; i < wanted.count(); i++) {
      nulls[i] = defined[rows[i]] == 0;
      places[present] = places[rows[i]];
      present += (int) defined[rows[i]];
    }
    return present;
  }

  /** Moves the values to their rows, from the last, with no branch that depends on the NULLs. */
  private static void spread(long[] words, int present, boolean[] nulls, int rows) {
    int next = present;
    for (int row = rows - 1; row >= next; row--) {
      int defined = nulls[row] ? 0 : 1;
      next -= defined;
      words[row] = words[next] & -defined;
    }
  }
}
