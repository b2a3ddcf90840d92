package io.rangefold.runtime.spill;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An operator's input, measured so that memory can be claimed for it. It is consumed by one call of
 * {@link #collect}, {@link #scan}, {@link #split} or {@link #store}.
 *
 * <pre>{@code
 * MeasuredInput input = MeasuredInput.of(query, source, types);
 * if (input.tryClaim(memory, work)) {
 *   return run(input.collect(memory));
 * }
 * Quota quota = input.quota(query.grant().claimPieces(memory, 0), work);
 * BatchStore parts = input.split(input.partitions(quota), routers);
 * // For each partition, for each of quota.pieces(partition): run(piece.load(memory.child()))
 * }</pre>
 *
 * <p>A source that knows its size is not read to be measured. Any other is read into a store.
 */
public final class MeasuredInput {
  /** Where spilling is forced, the input is taken to be this many times its quota. */
  private static final int FORCED_EXCESS = 3;

  /** Dictionaries this many times smaller than an input may be count whole, used or not. */
  private static final int SMALL_DICTIONARIES = 16;

  private final Query query;
  private final List<DataType> types;
  private final Source source;
  private final @Nullable BatchStore measured;
  private final long rows;
  private final long textBytes;

  private MeasuredInput(Query query, Source source, List<DataType> types, long rows) {
    this.query = query;
    this.types = types;
    this.source = source;
    this.rows = rows;
    measured = null;
    textBytes = 0;
  }

  private MeasuredInput(BatchStore store, StoredRows stored) {
    query = stored.query();
    types = stored.types();
    source = stored.scan();
    rows = stored.rows();
    measured = store;
    boolean small = stored.textBound() <= query.grant().offer(Share.INPUT) / SMALL_DICTIONARIES;
    textBytes = small ? stored.textBound() : stored.textBytes();
  }

  public static MeasuredInput of(Query query, Source source, List<DataType> types) {
    int[] starts = source.morselStarts();
    return starts == null
            || IntStream.range(0, types.size())
                .anyMatch(column -> hasUnknownText(source, types, column))
        ? of(BatchStore.of(query, source, types))
        : new MeasuredInput(query, source, types, starts[starts.length - 1]);
  }

  /** Takes over a store of one partition, whose writers have finished. */
  public static MeasuredInput of(BatchStore store) {
    return new MeasuredInput(store, store.rows());
  }

  private static boolean hasUnknownText(Source source, List<DataType> types, int column) {
    return types.get(column).isVariableSize() && source.facts(column).max() == Long.MAX_VALUE;
  }

  public long rows() {
    return rows;
  }

  /**
   * The bytes of all its strings, each counted as often as it occurs. Asked before it is consumed.
   */
  public long copiedTextBytes() {
    return measured == null ? 0 : measured.rows().copiedTextBytes();
  }

  /** The memory that it holds until it has been consumed. */
  public long heldBytes() {
    return measured == null ? 0 : measured.heldBytes();
  }

  /** What the whole input and the work on it take. May be asked at any time. */
  public long need(WorkingSet work) {
    return work.bytes(types, rows, textBytes);
  }

  /** Whether the input may be held whole, if there is the memory. */
  public boolean mayBeWhole() {
    return rows <= 1 || (Quota.isAddressable(rows, textBytes) && !query.options().tuning().spill());
  }

  /**
   * Claims what the whole input needs, and returns whether it may be {@linkplain #collect held}.
   */
  public boolean tryClaim(Reservation memory, WorkingSet work) {
    return rows <= 1 || (mayBeWhole() && query.grant().tryClaim(Share.INPUT, memory, need(work)));
  }

  /** What each piece of the input must fit, given so many bytes. */
  public Quota quota(long bytes, WorkingSet work) {
    boolean forced = query.options().tuning().spill();
    return new Quota(forced ? Math.min(bytes, need(work) / FORCED_EXCESS) : bytes, work);
  }

  /** Into how many partitions an input that does not fit should be split. */
  public int partitions(Quota quota) {
    return quota.partitionsFor(query, types, rows, copiedTextBytes());
  }

  /** The whole input in memory. */
  public Relation collect(Reservation memory) {
    Relation relation = Relation.collect(query, source, types, memory);
    release();
    return relation;
  }

  /** The rows once more, for a reader that will measure them itself. */
  public Source scan() {
    return new SourceSequence(List.of(() -> source), rows, this::release);
  }

  /** The input in partitions. The caller closes the store. */
  public BatchStore split(int partitions, Supplier<Router> routers) {
    BatchStore store = BatchStore.split(query, source, types, partitions, routers);
    release();
    return store;
  }

  /** The input in a store of one partition, which the caller closes. */
  public BatchStore store() {
    return measured != null ? measured : BatchStore.of(query, source, types);
  }

  private void release() {
    if (measured != null) {
      measured.close();
    }
  }
}
