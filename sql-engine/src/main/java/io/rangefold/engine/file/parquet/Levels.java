package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's reader of a column's definition levels, which tell the rows that are NULL. */
final class Levels {
  private final int ofValue;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private byte[] levels = {};
  private int[] places = {};
  private @Nullable HybridDecoder decoder;

  /** Takes the level of a row that has a value. */
  Levels(int ofValue) {
    this.ofValue = ofValue;
  }

  /** Reads levels of either kind. Those that are not stored are all 0, as in a new array. */
  static void read(@Nullable HybridDecoder stored, int greatest, int count, byte[] levels) {
    if (stored != null) {
      stored.readBytes(count, levels);
      boolean widthAllowsMore = Integer.bitCount(greatest + 1) > 1;
      if (widthAllowsMore && LevelBits.count(greatest + 1, levels, 0, count) > 0) {
        throw InputFile.damaged("a page has a level that its column cannot have");
      }
    }
  }

  /** Begins on a page. One of a required column has no levels. */
  void start(@Nullable HybridDecoder stored) {
    decoder = stored;
  }

  /** Moves past rows, and returns the stored values that the wanted ones have. */
  Picks valuesOf(Picks rows) {
    if (decoder == null || decoder.skipAll(ofValue, rows.span())) {
      return rows;
    }
    levels = levels.length == 0 ? new byte[Batch.MAX_ROWS + LevelBits.PADDING] : levels;
    read(decoder, ofValue, rows.span(), levels);
    if (rows.isAll()) {
      return Picks.all(markAll(rows.span()));
    }
    int stored = countBefore(rows.span());
    int count = markWanted(rows);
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

  private int markAll(int rows) {
    boolean[] nulls = buffer.nulls();
    Arrays.fill(nulls, 0, rows, false);
    int present = rows;
    for (int at = 0; at < rows; at += Long.SIZE) {
      long absent = ~LevelBits.atLeast(ofValue, levels, at) & LevelBits.first(rows - at);
      for (present -= Long.bitCount(absent); absent != 0; absent &= absent - 1) {
        nulls[at + Long.numberOfTrailingZeros(absent)] = true;
      }
    }
    return present;
  }

  /** 1 if a row has a value, and otherwise 0. */
  private int defined(int row) {
    return (ofValue - 1 - Byte.toUnsignedInt(levels[row])) >>> 31;
  }

  /** Notes how many values are stored before each row, and returns their number. */
  private int countBefore(int rows) {
    places = places.length == 0 ? new int[Batch.MAX_ROWS] : places;
    int stored = 0;
    for (int row = 0; row < rows; row++) {
      places[row] = stored;
      stored += defined(row);
    }
    return stored;
  }

  private int markWanted(Picks wanted) {
    boolean[] nulls = buffer.nulls();
    int[] rows = wanted.rows();
    int present = 0;
    for (int i = 0; i < wanted.count(); i++) {
      nulls[i] = defined(rows[i]) == 0;
      places[present] = places[rows[i]];
      present += defined(rows[i]);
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
