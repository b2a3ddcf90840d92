package io.rangefold.runtime.distinct;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Aggregates;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * Gives some values a bit each, and finds the values that each group meets by an ordinary fold of
 * BIT_OR; or the same with groups and values exchanged. The bitmaps become states a byte at a time,
 * through a table with a state for each possible byte. Each 64 labels cost one pass over the
 * layers.
 *
 * @param role whose labels are the bits
 * @param labels how many labels that role has
 * @param partners how many the other has
 */
record Bitmaps(
    Query query,
    Targets targets,
    LabelledLayer.Sequence layers,
    Role role,
    int labels,
    int partners,
    Reservation memory) {
  private static final AggregateFunction BIT_OR =
      requireNonNull(Aggregates.find("BIT_OR", List.of(DataType.BIGINT), DataType.BIGINT));
  private static final int PATTERNS = 1 << Byte.SIZE;

  /** The layers are made anew for each so many words, at a small part of the cost of those. */
  private static final int MOST_WORDS = 16;

  /** Folds the pairs of the first so many of some labels. */
  void fold(int[] chosen, int count) {
    long affordable = query.grant().offer(Share.OPTIONAL) / Long.BYTES / (partners + 1);
    int step = Long.SIZE * (int) Math.max(1, Math.min(MOST_WORDS, affordable));
    for (int first = 0; first < count; first += step) {
      query
          .counters()
          .note(
              role == Role.VALUES ? "distinct: bitmaps of values" : "distinct: bitmaps of groups");
      try (Reservation scratch = memory.child()) {
        fold(Arrays.copyOfRange(chosen, first, Math.min(count, first + step)), scratch);
      }
    }
  }

  private void fold(int[] labelOfBit, Reservation scratch) {
    int[] bitOfLabel = scratch.ints(labels);
    Arrays.fill(bitOfLabel, -1);
    for (int bit = 0; bit < labelOfBit.length; bit++) {
      bitOfLabel[labelOfBit[bit]] = bit;
    }
    long[][] bitmaps = new long[(labelOfBit.length + Long.SIZE - 1) / Long.SIZE][];
    Arrays.setAll(bitmaps, word -> scratch.zeroedLongs(partners));
    layers.relabelled(role, bitOfLabel).forEach(layer -> mark(layer.compact(query), bitmaps));
    for (int word = 0; word < bitmaps.length; word++) {
      int first = word * Long.SIZE;
      int[] own =
          Arrays.copyOfRange(labelOfBit, first, Math.min(labelOfBit.length, first + Long.SIZE));
      try (Reservation tables = scratch.child()) {
        add(own, bitmaps[word], tables);
      }
    }
  }

  private void mark(LabelledLayer layer, long[][] bitmaps) {
    int[] bits = layer.labels(role);
    for (int word = 0; word < bitmaps.length; word++) {
      try (Reservation scratch = layer.memory().child()) {
        long[] masks = scratch.longs(layer.size(role));
        for (int i = 0; i < layer.size(role); i++) {
          masks[i] = bits[i] / Long.SIZE == word ? 1L << bits[i] : 0;
        }
        Column[] arguments = {Column.ofWords(masks, null)};
        mark(layer.fold(query, BIT_OR, arguments, role.other(), scratch), layer, bitmaps[word]);
      }
    }
  }

  private void mark(Folded met, LabelledLayer layer, long[] bitmaps) {
    Folded.Reader reader = met.newReader();
    ColumnBuffer buffer = new ColumnBuffer();
    int[] owners = layer.labels(role.other());
    int end = layer.size(role.other());
    for (int from = layer.first(role.other()); from < end; from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, end - from);
      long[] words = BIT_OR.finish(reader.states(from, count), count, buffer).words();
      for (int i = 0; i < count; i++) {
        bitmaps[owners[from + i]] |= words[i];
      }
    }
  }

  /** Adds the pairs that one word of the bitmaps stands for. */
  private void add(int[] labelOfBit, long[] bitmaps, Reservation scratch) {
    List<Accumulator> tables =
        targets.all().stream()
            .map(target -> target.function().newBorrowingAccumulator(scratch))
            .toList();
    int bytes = (labelOfBit.length + Byte.SIZE - 1) / Byte.SIZE;
    tables.forEach(table -> table.reserve(bytes * PATTERNS));
    Targets.Adder adder = targets.new Adder(tables);
    Combiner combiner = new Combiner(query, targets.accumulators(), tables);
    if (role == Role.VALUES) {
      forEachPattern(labelOfBit, adder::add);
      adder.flush();
      forEachByte(bitmaps, bytes, combiner::add);
    } else {
      forEachByte(bitmaps, bytes, adder::add);
      adder.flush();
      forEachPattern(labelOfBit, combiner::add);
    }
    combiner.flush();
    query.counters().touch(partners);
  }

  private interface Link {
    void accept(int entry, int label);
  }

  /** Links each entry of the table with the label of each bit in its pattern. */
  private static void forEachPattern(int[] labelOfBit, Link link) {
    for (int bit = 0; bit < labelOfBit.length; bit++) {
      for (int pattern = 0; pattern < PATTERNS; pattern++) {
        if ((pattern >>> (bit % Byte.SIZE) & 1) != 0) {
          link.accept(bit / Byte.SIZE * PATTERNS + pattern, labelOfBit[bit]);
        }
      }
    }
  }

  /** Links each partner with the entry of each byte in its bitmap. */
  private void forEachByte(long[] bitmaps, int bytes, Link link) {
    for (int partner = 0; partner < partners; partner++) {
      for (int i = 0; i < bytes && bitmaps[partner] != 0; i++) {
        int pattern = (int) (bitmaps[partner] >>> (i * Byte.SIZE)) & (PATTERNS - 1);
        link.accept(i * PATTERNS + pattern, partner);
      }
    }
  }

  /** Merges entries of the tables into the slots of groups, a batch at a time. */
  private static final class Combiner {
    private final Query query;
    private final List<Accumulator> targets;
    private final List<Accumulator> tables;
    private final int[] entries = new int[Batch.MAX_ROWS];
    private final int[] slots = new int[Batch.MAX_ROWS];
    private int count;

    Combiner(Query query, List<Accumulator> targets, List<Accumulator> tables) {
      this.query = query;
      this.targets = targets;
      this.tables = tables;
    }

    void add(int entry, int slot) {
      entries[count] = entry;
      slots[count] = slot;
      if (++count == Batch.MAX_ROWS) {
        flush();
      }
    }

    void flush() {
      query.checkCancelled();
      for (int i = 0; i < targets.size(); i++) {
        targets.get(i).combine(slots, tables.get(i), entries, count);
      }
      count = 0;
    }
  }
}
