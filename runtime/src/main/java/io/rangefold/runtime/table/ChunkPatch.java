package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.key.StringPool;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * New values for some rows of one chunk. Where they fit a segment's packing, only those rows are
 * written, in a copy or an overlay, which is many times as fast as packing it all again.
 *
 * @param rows the chunk's rows, each once
 * @param sources for each of those, the row of the changes that has its values
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ChunkPatch(Query query, Chunk chunk, int[] rows, int[] sources, int count) {
  private static final int KEPT = -1;

  /** Whether so many rows are better changed in a chunk's packed bytes than by packing it again. */
  static boolean isFew(Query query, int changed, Chunk chunk) {
    return 100L * changed <= (long) chunk.rows() * query.threshold(Threshold.PATCHED_PERCENT);
  }

  /** A column's segment with the new values: the old one itself, if they are what it has. */
  Segment apply(int column, DataType type, Column changes) {
    Segment segment = chunk.segment(column);
    Column old = segment.read(0, rows, count, new ColumnBuffer(count));
    Column values = new ColumnBuffer(count).gather(changes, sources, count);
    if (isSame(old, values)) {
      return segment;
    }
    try (Reservation scratch = query.memory().child()) {
      Column coded =
          isFew(query, count, chunk) ? coded(values, segment.dictionary(), scratch) : null;
      int mostOverlaid = Math.min(chunk.rows() / 4, query.threshold(Threshold.OVERLAID_ROWS));
      Segment patched =
          coded == null ? null : segment.with(chunk.rows(), rows, count, coded, old, mostOverlaid);
      return patched != null ? patched : repacked(segment, type, changes, scratch);
    }
  }

  private boolean isSame(Column old, Column values) {
    for (int i = 0; i < count; i++) {
      if (old.isNull(i) != values.isNull(i) || !(old.isNull(i) || isSame(old, values, i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isSame(Column old, Column values, int row) {
    long word = old.words()[row];
    long other = values.words()[row];
    return switch (old.layout()) {
      case WORD -> word == other;
      case WIDE -> word == other && old.high(row) == values.high(row);
      case BYTES -> old.dictionary().compare((int) word, values.dictionary(), (int) other) == 0;
    };
  }

  /**
   * The values, with any text in a dictionary that begins with the segment's. Null if that would
   * cost more than the chunk's own text, or would undo a large dictionary of distinct strings.
   */
  private @Nullable Column coded(Column values, @Nullable Dictionary known, Reservation scratch) {
    if (known == null || known.equals(values.dictionary())) {
      return values;
    }
    boolean small = known.size() <= query.threshold(Threshold.SMALL_DICTIONARY);
    if (known.isDistinct() ? !small : known.size() > 2L * chunk.rows()) {
      return null;
    }
    scratch.grow(2 * (known.retainedBytes() + values.textBytes(0, count)));
    Dictionary extended = known.isDistinct() ? pool(values, known, scratch) : append(values, known);
    return Column.ofCodes(
        values.words(),
        extended.size() == known.size() ? known : TextEncoder.trimmed(extended),
        values.nulls());
  }

  private Dictionary pool(Column values, Dictionary known, Reservation scratch) {
    StringPool pool = new StringPool(scratch);
    pool.recode(
        Column.ofCodes(LongStream.range(0, known.size()).toArray(), known, null), 0, known.size());
    pool.recode(values, 0, count);
    return pool.dictionary();
  }

  private Dictionary append(Column values, Dictionary known) {
    long bytes = known.start(known.size()) - known.start(0) + values.textBytes(0, count);
    DictionaryBuilder strings = new DictionaryBuilder(known.size() + count, bytes);
    strings.addAll(known);
    long[] codes = values.words();
    for (int i = 0; i < count; i++) {
      codes[i] = values.isNull(i) ? 0 : strings.add(values.dictionary(), (int) codes[i]);
    }
    return strings.build(false);
  }

  /** Alternates between runs of the old values and of the new. */
  private Segment repacked(Segment segment, DataType type, Column changes, Reservation scratch) {
    int[] byRow = scratch.ints(chunk.rows());
    Arrays.fill(byRow, KEPT);
    for (int i = 0; i < count; i++) {
      byRow[rows[i]] = sources[i];
    }
    SegmentWriter writer = new SegmentWriter(type, true, scratch);
    Column old = segment.read(0, chunk.rows(), new ColumnBuffer(chunk.rows()));
    int end;
    for (int start = 0; start < chunk.rows(); start = end) {
      boolean kept = byRow[start] == KEPT;
      end = start + 1;
      while (end < chunk.rows() && byRow[end] == (kept ? KEPT : byRow[end - 1] + 1)) {
        end++;
      }
      writer.add(kept ? old : changes, kept ? start : byRow[start], end - start);
    }
    return writer.finish();
  }
}
