package io.rangefold.runtime.table;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.key.StringPool;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Brings one segment's text into one dictionary, in the cheapest way that serves. While all rows
 * arrive in one dictionary it is shared and nothing is copied. Otherwise strings are pooled, so
 * that each is stored once, until it is plain that they hardly repeat; from then on they are
 * appended.
 */
final class TextEncoder {

  private final boolean share;
  private final boolean nested;
  private final Reservation memory;
  private @Nullable Dictionary shared;
  private @Nullable StringPool pool;
  private @Nullable DictionaryBuilder plain;
  private long plainBytes;

  TextEncoder(DataType type, boolean share, Reservation memory) {
    this.nested = type.isNested();
    this.share = share;
    this.memory = memory.child();
  }

  /**
   * Turns {@code codes[from, to)} from codes of {@code source} into codes of the segment's
   * dictionary. May rewrite the segment's earlier codes, which are {@code codes[0, from)}.
   */
  void encode(Dictionary source, long[] codes, boolean @Nullable [] nulls, int from, int to) {
    if (share && (from == 0 || source == shared)) {
      shared = source;
      return;
    }
    if (shared != null) {
      copy(Column.ofCodes(codes, shared, nulls), 0, from);
      shared = null;
    }
    copy(Column.ofCodes(codes, source, nulls), from, to);
  }

  boolean shares(Dictionary dictionary) {
    return shared == dictionary;
  }

  Dictionary finish() {
    memory.close();
    if (shared != null) {
      return shared;
    }
    return trimmed(plain != null ? plain.build(false) : requireNonNull(pool).dictionary());
  }

  /** A dictionary without the spare room that its builder left. */
  static Dictionary trimmed(Dictionary dictionary) {
    int size = dictionary.size();
    return new Dictionary(
            Arrays.copyOf(dictionary.bytes(), dictionary.start(size)),
            Arrays.copyOf(dictionary.offsets(), size + 1),
            size,
            dictionary.isDistinct())
        .surveyed();
  }

  private void copy(Column text, int from, int to) {
    for (int start = from; start < to; start += Batch.MAX_ROWS) {
      int first = start;
      int end = Math.min(to, start + Batch.MAX_ROWS);
      DictionaryBuilder strings = plain;
      NoInline.run(
          strings == null ? () -> pool(text, first, end) : () -> append(strings, text, first, end));
    }
  }

  private void pool(Column text, int from, int to) {
    if (pool == null) {
      pool = new StringPool(memory);
    }
    pool.recode(text, from, to);
    Dictionary pooled = pool.dictionary();
    int trialRows = memory.threshold(Threshold.POOLING_TRIAL_ROWS);
    // Nested values are seldom keys, so pooling them must pay by the room that it saves.
    if (from < trialRows
        && to >= trialRows
        && (nested
            || RowLists.countPresent(text.nulls(), to) - pooled.size()
                < memory.threshold(Threshold.POOLING_TRIAL_REPEATS))
        && pooled.size() > trialRows / 2) {
      plain = new DictionaryBuilder(0, 0);
      plain.addAll(pooled);
    }
  }

  private void append(DictionaryBuilder strings, Column text, int from, int to) {
    long[] codes = text.words();
    Dictionary source = text.dictionary();
    for (int i = from; i < to; i++) {
      codes[i] = text.isNull(i) ? 0 : strings.add(source, (int) codes[i]);
    }
    memory.grow(strings.retainedBytes() - plainBytes);
    plainBytes = strings.retainedBytes();
  }
}
