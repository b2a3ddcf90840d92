package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.WorkingSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Updates and deletes rows that a {@link TableScan} addressed. Only their chunks are rewritten, and
 * by an update only the columns that it sets. Rows keep their order. New values that do not fit in
 * memory wait on disk, split by chunk.
 */
public final class TableEdit {
  private static final int MAX_PARTITIONS = 256;
  private static final int NONE = -1;

  private final Query query;
  private final TableVersion data;

  /** For each chunk, which of its rows are updated, and which are deleted. */
  private final List<BitSet> updated;

  private final List<BitSet> deleted;

  /** The table's chunks, with an update's new values in them. */
  private final List<Chunk> chunks;

  private final Set<Dictionary> charged = ConcurrentHashMap.newKeySet();

  private final Set<Integer> changedColumns = ConcurrentHashMap.newKeySet();

  /** The columns that an update sets. */
  private List<Integer> columns = List.of();

  private @Nullable TableVersion updatedRows;

  /** An edit that changes nothing yet. */
  public TableEdit(Query query, TableVersion data) {
    this.query = query;
    this.data = data;
    chunks = new ArrayList<>(data.chunks());
    updated = Stream.generate(BitSet::new).limit(chunks.size()).toList();
    deleted = Stream.generate(BitSet::new).limit(chunks.size()).toList();
  }

  /**
   * Sets some columns; called at most once. An address may repeat, and then the first of its rows
   * counts.
   *
   * @param changes gives each row's address and then its new values
   */
  public TableEdit update(List<Integer> assigned, Operator changes) {
    columns = assigned;
    update(MeasuredInput.of(query, changes.open(query), changes.types()));
    return this;
  }

  /** Deletes the rows whose addresses are the first column. They may repeat. */
  public TableEdit delete(Operator addresses) {
    Sink marker = (batch, position) -> delete(batch.column(0).words(), batch.rows());
    Sink.drain(query, addresses.open(query), () -> marker);
    return this;
  }

  /** The columns in which some value differs from what it was. */
  public Set<Integer> changedColumns() {
    return changedColumns;
  }

  /** The rows that are updated, deleted or both. */
  public long changedRows() {
    long count = 0;
    for (int i = 0; i < chunks.size(); i++) {
      BitSet either = (BitSet) updated.get(i).clone();
      either.or(deleted.get(i));
      count += either.cardinality();
    }
    return count;
  }

  /** The table after the change. */
  public TableVersion apply() {
    boolean deletes = !deleted.stream().allMatch(BitSet::isEmpty);
    return data.changed(query, deletes ? select(deleted, false) : chunks, changedRows());
  }

  /** Just the rows that an update changes, as it leaves them. */
  public TableVersion updatedRows() {
    if (updatedRows == null) {
      updatedRows = new TableVersion(data.types(), select(updated, true));
    }
    return updatedRows;
  }

  private static int chunkOf(long address) {
    return (int) (address >>> TableScan.ROW_BITS);
  }

  private static int rowOf(long address) {
    return (int) address & ((1 << TableScan.ROW_BITS) - 1);
  }

  synchronized void delete(long[] addresses, int count) {
    for (int i = 0; i < count; i++) {
      deleted.get(chunkOf(addresses[i])).set(rowOf(addresses[i]));
    }
  }

  private void update(MeasuredInput changes) {
    try (Reservation memory = query.memory().child()) {
      if (changes.tryClaim(memory, WorkingSet.of(Integer.BYTES))) {
        patch(changes::collect, memory);
        return;
      }
    }
    int partitions = Math.min(chunks.size(), MAX_PARTITIONS);
    Router byChunk =
        (batch, routes) -> {
          long[] addresses = batch.column(0).words();
          for (int i = 0; i < batch.rows(); i++) {
            routes[i] = chunkOf(addresses[i]) % partitions;
          }
        };
    try (BatchStore store = changes.split(partitions, () -> byChunk)) {
      query.parallel(partitions, index -> patch(store.partition(index)::load, query.memory()));
    }
  }

  /** Applies all the changes that some chunks have. */
  private void patch(Function<Reservation, Relation> load, Reservation memory) {
    try (Reservation scratch = memory.child()) {
      Relation changes = load.apply(scratch);
      int[] next = scratch.ints(changes.rows());
      int[] first = link(changes.column(0).words(), changes.rows(), next);
      int[] touched = IntStream.range(0, first.length).filter(i -> first[i] != NONE).toArray();
      query.parallel(touched.length, i -> patch(touched[i], changes, first[touched[i]], next));
    }
  }

  /** Links each chunk's changes in a list, in their order, and returns the first of each. */
  private int[] link(long[] addresses, int count, int[] next) {
    int[] first = new int[chunks.size()];
    Arrays.fill(first, NONE);
    for (int i = count - 1; i >= 0; i--) {
      next[i] = first[chunkOf(addresses[i])];
      first[chunkOf(addresses[i])] = i;
    }
    return first;
  }

  /**
   * Lists and marks the rows of one chunk's changes, each with its first change. In a method of its
   * own, the loop is compiled without all that follows it.
   */
  private static int follow(
      long[] addresses, int first, int[] next, BitSet hit, int[] rows, int[] sources) {
    int count = 0;
    for (int i = first; i != NONE; i = next[i]) {
      int row = rowOf(addresses[i]);
      if (!hit.get(row)) {
        hit.set(row);
        rows[count] = row;
        sources[count++] = i;
      }
    }
    return count;
  }

  private void patch(int number, Relation changes, int first, int[] next) {
    Chunk chunk = chunks.get(number);
    try (Reservation scratch = query.memory().child()) {
      int[] rows = scratch.ints(Math.min(changes.rows(), chunk.rows()));
      int[] sources = scratch.ints(rows.length);
      int count =
          follow(changes.column(0).words(), first, next, updated.get(number), rows, sources);
      ChunkPatch patch = new ChunkPatch(query, chunk, rows, sources, count);
      for (int i = 0; i < columns.size(); i++) {
        int column = columns.get(i);
        Segment segment = patch.apply(column, data.types().get(column), changes.column(i + 1));
        if (!segment.equals(chunk.segment(column))) {
          changedColumns.add(column);
          charge(segment, chunk.segment(column));
          chunk = chunk.with(column, segment);
        }
      }
      chunks.set(number, chunk);
    }
  }

  /** Either the rows that were addressed, or the others. */
  private List<Chunk> select(List<BitSet> hits, boolean addressed) {
    List<List<Chunk>> parts = new ArrayList<>(Collections.nCopies(chunks.size(), List.of()));
    query.parallel(chunks.size(), i -> parts.set(i, select(chunks.get(i), hits.get(i), addressed)));
    return parts.stream().flatMap(List::stream).toList();
  }

  private List<Chunk> select(Chunk chunk, BitSet hit, boolean addressed) {
    if (hit.isEmpty() || hit.cardinality() == chunk.rows()) {
      return hit.get(0) == addressed ? List.of(chunk) : List.of();
    }
    List<Chunk> left =
        !addressed && ChunkPatch.isFew(query, hit.cardinality(), chunk)
            ? List.of(chunk.without(hit.stream().toArray()))
            : repacked(chunk, hit, addressed);
    for (Chunk each : left) {
      IntStream.range(0, data.types().size())
          .forEach(i -> charge(each.segment(i), chunk.segment(i)));
    }
    return left;
  }

  private List<Chunk> repacked(Chunk chunk, BitSet hit, boolean addressed) {
    try (Reservation scratch = query.memory().child()) {
      ChunkWriter writer = new ChunkWriter(data.types(), scratch, scratch);
      BatchBuffer buffer = new BatchBuffer(data.types().size());
      int[] kept = new int[Batch.MAX_ROWS];
      for (int from = 0; from < chunk.rows(); from += kept.length) {
        int count = list(hit, addressed, from, Math.min(from + kept.length, chunk.rows()), kept);
        if (count > 0) {
          writer.accept(chunk.read(from, kept, count, buffer), 0);
        }
      }
      return writer.chunks();
    }
  }

  /** Lists, counted from {@code from}, the rows below {@code to} whose bits are as wanted. */
  private static int list(BitSet hit, boolean wanted, int from, int to, int[] rows) {
    BitSet chosen = hit.get(from, to);
    if (!wanted) {
      chosen.flip(0, to - from);
    }
    int count = 0;
    for (int row = chosen.nextSetBit(0); row >= 0; row = chosen.nextSetBit(row + 1)) {
      rows[count++] = row;
    }
    return count;
  }

  /** Pays for a segment until the query ends, and for text that the old one did not have. */
  private void charge(Segment segment, Segment old) {
    Dictionary text = segment.dictionary();
    boolean fresh = text != null && !text.equals(old.dictionary()) && charged.add(text);
    query.memory().grow(segment.bytes() + (text != null && fresh ? text.retainedBytes() : 0));
  }
}
