package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Morsels;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of one partition of a {@link BatchStore}. Immutable. */
public final class StoredRows {
  private final Blocks blocks;
  private final long from;
  private final long to;

  /** A partition's blocks, with the rows and the text that precede each, and then the totals. */
  private static final class Blocks {
    final Query query;
    final List<DataType> types;
    final SpillFile file;
    final List<Block> list;
    final long[] starts;
    final long[] textBefore;

    Blocks(Query query, List<DataType> types, SpillFile file, List<Block> list) {
      this.query = query;
      this.types = types;
      this.file = file;
      this.list = list;
      starts = new long[list.size() + 1];
      textBefore = new long[list.size() + 1];
      for (int i = 0; i < list.size(); i++) {
        starts[i + 1] = starts[i] + list.get(i).rows();
        textBefore[i + 1] = textBefore[i] + list.get(i).textBytes();
      }
    }

    int holding(long row) {
      int found = Arrays.binarySearch(starts, row);
      return found >= 0 ? found : -found - 2;
    }
  }

  private StoredRows(Blocks blocks, long from, long to) {
    this.blocks = blocks;
    this.from = from;
    this.to = to;
  }

  static StoredRows of(Query query, List<DataType> types, SpillFile file, List<Block> list) {
    Blocks blocks = new Blocks(query, types, file, list);
    return new StoredRows(blocks, 0, blocks.starts[list.size()]);
  }

  public List<DataType> types() {
    return blocks.types;
  }

  public long rows() {
    return to - from;
  }

  /**
   * The most memory that {@link #load} takes. Text counts twice, as its dictionaries are joined.
   */
  public long bytes() {
    if (from == to) {
      return 0;
    }
    long text =
        blocks.textBefore[blocks.holding(to - 1) + 1] - blocks.textBefore[blocks.holding(from)];
    return rows() * Quota.rowBytes(blocks.types) + 2 * text;
  }

  /** The rows {@code [start, end)} of these. */
  public StoredRows slice(long start, long end) {
    return new StoredRows(blocks, from + start, from + end);
  }

  public Relation load(Reservation memory) {
    return Relation.collect(blocks.query, scan(), blocks.types, memory);
  }

  /** Some of the columns, read on the threads of the given view of the query. */
  public Relation load(Query query, List<Integer> columns, Reservation memory) {
    List<DataType> types = columns.stream().map(blocks.types::get).toList();
    Source chosen =
        new StreamingSource(query, scan()) {
          @Override
          protected Stage newStage() {
            return batch -> batch.select(columns);
          }

          @Override
          public int @Nullable [] morselStarts() {
            return input.morselStarts();
          }
        };
    return Relation.collect(query, chosen, types, memory);
  }

  /** Up to so many rows, one from each even stretch. Only the given columns may be read. */
  public Relation sample(int wanted, List<Integer> columns, Reservation memory) {
    int count = (int) Math.min(wanted, rows());
    ColumnBuilder[] builders = new ColumnBuilder[blocks.types.size()];
    Arrays.setAll(builders, i -> new ColumnBuilder(blocks.types.get(i).layout(), count));
    BlockReader reader = new BlockReader(blocks.file, blocks.types);
    // A fixed stride could fall in step with data that repeats.
    SplittableRandom random = new SplittableRandom(rows());
    for (int i = 0; i < count; i++) {
      blocks.query.checkCancelled();
      long row = from + random.nextLong(rows() * i / count, rows() * (i + 1) / count);
      int block = blocks.holding(row);
      Batch batch = reader.read(blocks.list.get(block), (int) (row - blocks.starts[block]), 1);
      for (int column = 0; column < builders.length; column++) {
        if (columns.contains(column)) {
          builders[column].add(batch.column(column), 0);
        } else {
          builders[column].addNull();
        }
      }
    }
    memory.grow(count * Quota.rowBytes(blocks.types));
    return new Relation(
        count, Arrays.stream(builders).map(ColumnBuilder::build).toArray(Column[]::new));
  }

  /** Reads the rows in order. Closing the source leaves the store open. */
  public Source scan() {
    return new Scan();
  }

  private final class Scan implements Source {
    private final Morsels morsels = new Morsels(blocks.query, rows());

    @Override
    public Cursor newCursor() {
      BlockReader reader = new BlockReader(blocks.file, blocks.types);
      return new Morsels.Walk(morsels) {
        @Override
        public @Nullable Batch nextBatch() {
          if (position == end) {
            return null;
          }
          int block = blocks.holding(from + position);
          int skipped = (int) (from + position - blocks.starts[block]);
          return reader.read(
              blocks.list.get(block), skipped, advance(blocks.starts[block + 1] - from));
        }
      };
    }

    @Override
    public long estimatedRows() {
      return rows();
    }

    @Override
    public int parallelism() {
      return morsels.count();
    }

    @Override
    public int @Nullable [] morselStarts() {
      return morsels.starts();
    }
  }
}
