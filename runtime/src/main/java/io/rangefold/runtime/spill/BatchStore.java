package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are written once, by any number of threads, and then read any number of times. Each of
 * its partitions keeps the order in which its rows came. The rows stay in memory while the budget
 * allows, and the rest go to a file.
 */
public final class BatchStore implements AutoCloseable {
  /** Leaves room for a second copy of the rows, and for the work on it. */
  private static final int HELD_DIVISOR = 4;

  private final Query query;
  private final List<DataType> types;
  private final Reservation memory;
  private final SpillFile file;
  private final List<List<Block>> partitions;
  private final Set<Dictionary> heldDictionaries =
      Collections.newSetFromMap(new IdentityHashMap<>(4));
  private final long rowBytes;
  private long room;

  /** An empty store. With more than one partition, even the rows in memory are encoded. */
  public BatchStore(Query query, List<DataType> types, int partitionCount) {
    this(query, types, partitionCount, query.options().tuning().spill());
  }

  private BatchStore(Query query, List<DataType> types, int partitionCount, boolean toDisk) {
    this.query = query;
    this.types = types;
    memory = query.memory().child();
    file = new SpillFile(query);
    partitions = Stream.<List<Block>>generate(ArrayList::new).limit(partitionCount).toList();
    rowBytes = Quota.rowBytes(types);
    room = toDisk ? 0 : memory.pool().available() / HELD_DIVISOR;
  }

  /** Reads a source into a store of one partition, and closes it. */
  public static BatchStore of(Query query, Source source, List<DataType> types) {
    return new BatchStore(query, types, 1).fill(source, () -> Router.SINGLE);
  }

  /**
   * Reads a source into so many partitions, and closes it. They go straight to disk, since memory
   * is needed to work on them.
   */
  public static BatchStore split(
      Query query, Source source, List<DataType> types, int partitions, Supplier<Router> routers) {
    return new BatchStore(query, types, partitions, true).fill(source, routers);
  }

  public Writer newWriter(Router router) {
    return new Writer(router);
  }

  public int partitions() {
    return partitions.size();
  }

  /** The rows of a partition, once every writer has finished. Valid until the store is closed. */
  public StoredRows partition(int index) {
    return partitions(index, index + 1);
  }

  /** The rows of the partitions {@code [from, to)}, one after another. */
  public synchronized StoredRows partitions(int from, int to) {
    List<Block> blocks = new ArrayList<>();
    partitions
        .subList(from, to)
        .forEach(
            own ->
                own.stream()
                    .sorted(Comparator.comparingLong(Block::position))
                    .forEach(blocks::add));
    return StoredRows.of(query, types, file, blocks);
  }

  /** The rows of a store of one partition. */
  public StoredRows rows() {
    return partition(0);
  }

  /** Frees the encoded rows of a partition that will not be read again. */
  public synchronized void discard(int index) {
    for (Block block : partitions.get(index)) {
      int kept = block instanceof Block.Packed packed ? packed.bytes().length : EncodedWords.SLACK;
      memory.shrink(Block.OVERHEAD_BYTES + kept - EncodedWords.SLACK);
    }
    partitions.get(index).clear();
  }

  @Override
  public synchronized void close() {
    partitions.forEach(List::clear);
    heldDictionaries.clear();
    file.close();
    memory.close();
  }

  private BatchStore fill(Source source, Supplier<Router> routers) {
    Sink.drain(query, source, () -> newWriter(routers.get())).forEach(Writer::finish);
    return this;
  }

  private synchronized void add(Block block, int partition) {
    memory.grow(Block.OVERHEAD_BYTES);
    partitions.get(partition).add(block);
  }

  /** Pays for a copy of the batch and returns the part that is text, or -1 if memory is short. */
  private synchronized long admit(Batch batch) {
    long text = 0;
    for (Column column : batch.columns()) {
      if (column.layout() == Layout.BYTES && heldDictionaries.add(column.dictionary())) {
        text += column.dictionary().retainedBytes();
      }
    }
    long bytes = text + rowBytes * batch.rows() + (long) Block.OVERHEAD_BYTES * batch.width();
    return mayKeep(bytes) ? text : -1;
  }

  /** Pays for so many bytes if there is room. After one refusal there is never room again. */
  private synchronized boolean mayKeep(long bytes) {
    boolean granted = bytes < room && memory.tryGrow(bytes);
    room = granted ? room - bytes : 0;
    if (!granted) {
      heldDictionaries.clear();
    }
    return granted;
  }

  /** One thread's way into the store. */
  public final class Writer implements Sink {
    private final Router router;
    private int[] routes = new int[0];
    private @Nullable Staging staging;
    private long stagedPosition;

    private Writer(Router router) {
      this.router = router;
    }

    @Override
    public void accept(Batch batch, long position) {
      if (staging == null) {
        long text = partitions.size() == 1 ? admit(batch) : -1;
        if (text >= 0) {
          add(new Block.Held(position, batch.copy(), text), 0);
          return;
        }
        staging = new Staging(query, types, partitions.size(), memory);
        routes = new int[Batch.MAX_ROWS];
      }
      if (position != stagedPosition || !staging.hasRoomFor(batch)) {
        flush(staging);
        stagedPosition = position;
      }
      router.route(batch, routes);
      staging.add(batch, routes);
    }

    /** Writes what is still buffered and frees the buffers. The writer may be used again. */
    public void finish() {
      if (staging != null) {
        flush(staging);
        staging.close();
        staging = null;
      }
    }

    private void flush(Staging rows) {
      rows.flush(file, stagedPosition, BatchStore.this::mayKeep, BatchStore.this::add);
    }
  }
}
