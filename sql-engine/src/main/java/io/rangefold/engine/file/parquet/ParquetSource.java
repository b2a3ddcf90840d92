package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.parquet.ParquetDataset.Group;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of some row groups. A morsel is a row group, which is read a page at a time. */
final class ParquetSource implements Source {
  private final Query query;
  private final List<Group> groups;
  private final List<Integer> columns;
  private final List<ColumnFacts> facts;
  private final Reservation memory;
  private final List<Supplier<Sieve>> narrowings = new ArrayList<>();
  private final AtomicInteger claimed = new AtomicInteger();

  ParquetSource(Query query, List<Group> groups, List<Integer> columns, List<ColumnFacts> facts) {
    this.query = query;
    this.groups = new ArrayList<>(groups);
    this.columns = columns;
    this.facts = facts;
    this.memory = query.memory().child();
  }

  @Override
  public Cursor newCursor() {
    return new GroupCursor();
  }

  @Override
  public long estimatedRows() {
    return groups.stream().mapToLong(Group::rows).sum();
  }

  @Override
  public int parallelism() {
    return groups.size();
  }

  @Override
  public ColumnFacts facts(int column) {
    return facts.get(column);
  }

  @Override
  public void narrow(int column, KeyFilter filter) {
    narrowings.add(() -> new Sieve(column, filter, columns.size()));
    groups.removeIf(
        group -> {
          ChunkStatistics chunk = group.statistics(columns.get(column));
          return chunk.maxWord() < filter.min() || chunk.minWord() > filter.max();
        });
  }

  @Override
  public void close() {
    memory.close();
  }

  private final class GroupCursor implements Cursor {
    private final OpenFile file = new OpenFile();
    private final List<ChunkReader.Buffers> buffers =
        Stream.generate(() -> new ChunkReader.Buffers(query, file, memory))
            .limit(columns.size())
            .toList();
    private final ChunkReader[] readers = new ChunkReader[columns.size()];
    private final List<Sieve> sieves = narrowings.stream().map(Supplier::get).toList();
    private @Nullable Group group;
    private int rowsLeft;

    GroupCursor() {
      query.onClose(file::close);
    }

    @Override
    public int nextMorsel() {
      int morsel = claimed.getAndIncrement();
      if (morsel >= groups.size()) {
        file.close();
        return END;
      }
      Group next = groups.get(morsel);
      rowsLeft = next.file().read(() -> start(next));
      group = next;
      return morsel;
    }

    @Override
    public @Nullable Batch nextBatch() {
      while (group != null && rowsLeft > 0) {
        Batch batch = group.file().read(this::decode);
        for (Sieve sieve : sieves) {
          batch = sieve.apply(batch);
        }
        if (batch.rows() > 0) {
          return batch;
        }
        query.checkCancelled();
      }
      return null;
    }

    private int start(Group next) throws IOException {
      file.use(next.file());
      for (int i = 0; i < readers.length; i++) {
        ParquetColumn column = next.columns().get(columns.get(i));
        buffers.get(i).pages.start(column.chunkIn(next.metadata()), next.file().size());
        readers[i] = new ChunkReader(column, buffers.get(i), facts.get(i));
      }
      return next.rows();
    }

    private Batch decode() throws IOException {
      int rows = Math.min(rowsLeft, query.batchRows());
      for (ChunkReader reader : readers) {
        rows = Math.min(rows, reader.available());
      }
      Column[] decoded = new Column[readers.length];
      for (int i = 0; i < decoded.length; i++) {
        decoded[i] = readers[i].read(rows);
      }
      rowsLeft -= rows;
      return new Batch(rows, decoded);
    }
  }
}
