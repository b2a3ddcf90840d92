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
  /** However long their keys, fewer samples would split the rows too unevenly. */
  private static final int MIN_SAMPLES = 8;

  private final Blocks blocks;
  private final long from;
  private final long to;

  private StoredRows(Blocks blocks, long from, long to) {
    this.blocks = blocks;
    this.from = from;
    this.to = to;
  }

  static StoredRows of(Blocks blocks) {
    return new StoredRows(blocks, 0, blocks.listing().rows());
  }

  public List<DataType> types() {
    return blocks.types;
  }

  public long rows() {
    return to - from;
  }

  /** The text that {@link #load} brings into memory. Rows that share a dictionary share strings. */
  public long textBytes() {
    return Math.min(textBound(), copiedTextBytes());
  }

  /** The text if each row has its own copy, as on disk. */
  long copiedTextBytes() {
    return textBound() == 0
        ? 0
        : blocks.listing().textBefore(to) - blocks.listing().textBefore(from);
  }

  /** The most text in any of the stretches of so many rows into which these divide. */
  public long mostTextBytes(int stretchRows) {
    long most = 0;
    for (long start = 0; start < rows() && textBound() > 0; start += stretchRows) {
      most = Math.max(most, slice(start, Math.min(rows(), start + stretchRows)).textBytes());
    }
    return most;
  }

  /** No less than {@link #textBytes}, in O(1). */
  long textBound() {
    return blocks.dictionaryBytes;
  }

  Query query() {
    return blocks.query;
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

  /**
   * Up to so many rows, one from each even stretch, or fewer if their text would take more than so
   * many bytes. Only the given columns may be read.
   */
  public Relation sample(int wanted, long maxTextBytes, List<Integer> columns, Reservation memory) {
    int count = (int) Math.min(wanted, rows());
    ColumnBuilder[] builders = new ColumnBuilder[blocks.types.size()];
    Arrays.setAll(builders, i -> new ColumnBuilder(blocks.types.get(i).layout(), count));
    BlockReader reader = new BlockReader(blocks.file, blocks.types);
    // A fixed stride could fall in step with data that repeats.
    SplittableRandom random = new SplittableRandom(rows());
    long text = 0;
    int taken = 0;
    for (int i = 0; i < count; i++) {
      blocks.query.checkCancelled();
      if (text <= maxTextBytes / count * i || taken <= (long) MIN_SAMPLES * i / count) {
        long row = from + random.nextLong(rows() * i / count, rows() * (i + 1) / count);
        text += addRow(reader, row, columns, builders);
        taken++;
      }
    }
    memory.grow(taken * Quota.rowBytes(blocks.types) + text);
    return new Relation(
        taken, Arrays.stream(builders).map(ColumnBuilder::build).toArray(Column[]::new));
  }

  /** Returns the bytes of text that were added. */
  private long addRow(
      BlockReader reader, long row, List<Integer> columns, ColumnBuilder[] builders) {
    Blocks.Listing listing = blocks.listing();
    int block = listing.holding(row);
    Batch batch = reader.read(listing.list.get(block), (int) (row - listing.starts[block]), 1);
    for (int column = 0; column < builders.length; column++) {
      if (columns.contains(column)) {
        builders[column].add(batch.column(column), 0);
      } else {
        builders[column].addNull();
      }
    }
    return batch.select(columns).textBytes(0, 1);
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
      Blocks.Listing listing = blocks.listing();
      return new Morsels.Walk(morsels) {
        @Override
        public @Nullable Batch nextBatch() {
          if (position == end) {
            return null;
          }
          int block = listing.holding(from + position);
          int skipped = (int) (from + position - listing.starts[block]);
          return reader.read(
              listing.list.get(block), skipped, advance(listing.starts[block + 1] - from));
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
