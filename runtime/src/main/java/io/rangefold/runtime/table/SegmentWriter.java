package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnArrays;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import org.jspecify.annotations.Nullable;

/** Collects the values of one column and packs them into segments, one after another. */
final class SegmentWriter {
  private final DataType type;
  private final Reservation memory;
  private final boolean shareText;
  private final ColumnArrays arrays;
  private @Nullable TextEncoder text;
  private int rows;

  /**
   * @param shareText whether a segment may keep the dictionary that its values arrive in
   * @param memory holds the arrays in which values wait to be packed
   */
  SegmentWriter(DataType type, boolean shareText, Reservation memory) {
    this.type = type;
    this.memory = memory;
    this.shareText = shareText;
    arrays = new ColumnArrays(type.layout(), 0, memory);
  }

  /** Adds the rows {@code [from, from + count)} of a column. */
  void add(Column source, int from, int count) {
    if (rows + count > arrays.capacity()) {
      int capacity = Math.max(rows + count, Math.min(Chunk.MAX_ROWS, 8 * arrays.capacity()));
      NoInline.run(() -> arrays.grow(capacity, rows));
    }
    arrays.copy(source, from, count, rows);
    switch (type.layout()) {
      case WORD, WIDE -> {}
      case BYTES -> NoInline.run(() -> encodeText(source.dictionary(), count));
    }
    rows += count;
  }

  /** Whether a column's dictionary serves many batches, and is not the one that is being shared. */
  boolean wouldCopyLargeDictionary(Column source) {
    return text != null
        && source.dictionary().size() > 2 * Batch.MAX_ROWS
        && !text.shares(source.dictionary());
  }

  /** Packs the rows added since the last call: at least one. */
  Segment finish() {
    Column column = arrays.toColumn(text == null ? null : text.finish());
    Segment segment = NoInline.get(() -> Segment.of(type, column, rows));
    arrays.clear(rows);
    rows = 0;
    text = null;
    return segment;
  }

  private void encodeText(Dictionary source, int count) {
    if (text == null) {
      text = new TextEncoder(type, shareText, memory);
    }
    text.encode(source, arrays.words(), arrays.nulls(), rows, rows + count);
  }
}
