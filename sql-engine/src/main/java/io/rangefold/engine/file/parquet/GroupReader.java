package io.rangefold.engine.file.parquet;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.parquet.ParquetDataset.Group;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.table.AdaptiveFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One thread's reader of some columns of row groups. A stretch lies within one page of each flat
 * column, so a batch has one dictionary.
 */
final class GroupReader implements AdaptiveFilter.Stretch {
  private final Query query;
  private final Map<Integer, ColumnFacts> facts;
  private final Reservation parent;
  private final OpenFile file = new OpenFile();
  private final int[] places = new int[Batch.MAX_ROWS];
  private final int[] picked = new int[Batch.MAX_ROWS];
  private final List<Slot> slots = new ArrayList<>();
  private Slot[] slotsByColumn = {};
  private Reservation memory;
  private @Nullable Group group;
  private int from;
  private int span;

  /** A column, and what was decoded of it when the stretch first asked for it. */
  private static final class Slot {
    final FieldReader chunks;
    final ColumnBuffer thinned = new ColumnBuffer();
    final int[] rows = new int[Batch.MAX_ROWS];
    int count;
    @Nullable Column values;

    Slot(FieldReader chunks) {
      this.chunks = chunks;
    }
  }

  /** The facts are those of each column that may be asked for. */
  GroupReader(Query query, Map<Integer, ColumnFacts> facts, Reservation memory) {
    this.query = query;
    this.facts = facts;
    this.parent = memory;
    this.memory = memory.child();
  }

  /**
   * Begins a stretch at a row, which in the same group lies after the last stretch. Returns its
   * length, from one row up to the number wanted.
   */
  int moveTo(Group next, int row, int wanted) {
    from = row;
    span = next.file().read(() -> seek(next, wanted));
    return span;
  }

  @Override
  public Column read(int column, int count) {
    return read(column, RowLists.ASCENDING, count);
  }

  /** Decoders cannot go back, so a column that is asked for again is thinned. */
  @Override
  public Column read(int column, int[] rows, int count) {
    Slot slot = slotsByColumn[column];
    Column values = slot.values;
    if (values != null) {
      return slot.thinned.gather(
          values, slot.count == span ? rows : among(slot, rows, count), count);
    }
    Picks picks = new Picks(span, rows, count);
    values = requireNonNull(group).file().read(() -> slot.chunks.read(from, picks));
    slot.values = values;
    slot.count = count;
    System.arraycopy(rows, 0, slot.rows, 0, picks.isAll() ? 0 : count);
    return values;
  }

  void close() {
    file.close();
  }

  /** The places of some rows among those that were decoded. */
  private int[] among(Slot slot, int[] rows, int count) {
    for (int i = 0; i < slot.count; i++) {
      places[slot.rows[i]] = i;
    }
    for (int i = 0; i < count; i++) {
      picked[i] = places[rows[i]];
    }
    return picked;
  }

  private int seek(Group next, int wanted) throws IOException {
    if (group == null || next.number() != group.number()) {
      start(next);
    }
    long rows = wanted;
    for (int i = 0; i < slots.size(); i++) {
      slots.get(i).values = null;
      rows = Math.min(rows, slots.get(i).chunks.seek(from));
    }
    return (int) rows;
  }

  private void start(Group next) throws IOException {
    file.use(next.file());
    if (group == null || !group.file().equals(next.file())) {
      startFile(next);
    }
    group = next;
    slots.forEach(slot -> slot.chunks.start(next.metadata()));
  }

  private void startFile(Group next) {
    memory.close();
    memory = parent.child();
    slots.clear();
    slotsByColumn = new Slot[next.columns().size()];
    facts.forEach(
        (column, known) -> {
          slotsByColumn[column] =
              new Slot(readerOf(next.columns().get(column), next.extractions().get(column), known));
          slots.add(slotsByColumn[column]);
        });
  }

  private FieldReader readerOf(ParquetField field, @Nullable Extraction part, ColumnFacts known) {
    Function<ParquetColumn, LeafReader> leaves = leaf -> new LeafReader(query, file, leaf, memory);
    if (field.column() != null) {
      return new ColumnChunkReader(query, file, field.column(), known, memory);
    } else if (part == null) {
      return new NestedReader(field, leaves, memory);
    }
    return part.kind() == Extraction.Kind.SUBSCRIPT
        ? new SubscriptReader(field, part, leaves, memory)
        : new ShapeReader(field, leaves.apply(field.shallowestColumn()), part.kind());
  }
}
