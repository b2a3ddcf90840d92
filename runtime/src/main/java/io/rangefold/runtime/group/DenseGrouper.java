package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Apart;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Groups by {@link DenseKeys}, or by no key. Each thread has a slot for every possible key, so a
 * row needs no lookup, and the threads' slots are merged stretch by stretch as the result is read.
 * Costs O(rows + threads * slots).
 */
final class DenseGrouper implements Grouper {

  /** Clearing and merging this many slots costs about as much as hashing one row. */
  private static final int SLOTS_PER_ROW = 4;

  private final Query query;
  private final GroupLayout layout;
  private final DenseKeys keys;
  private final Reservation memory;
  private final List<Table> tables = new ArrayList<>();

  DenseGrouper(Query query, GroupLayout layout, DenseKeys keys) {
    this.query = query;
    this.layout = layout;
    this.keys = keys;
    memory = query.memory().child();
  }

  static boolean suits(Query query, GroupLayout layout, DenseKeys keys, GroupInput input) {
    long slots = (long) keys.slots() * input.threads();
    long room =
        Math.min(
            query.threshold(Threshold.DENSE_GROUP_BYTES), query.memory().pool().available() / 4);
    return keys.slots() == 1
        || (!query.options().tuning().spill()
            && slots / SLOTS_PER_ROW <= Math.max(Batch.MAX_ROWS, input.estimatedRows())
            && slots * (1 + layout.stateBytes()) <= room);
  }

  @Override
  public Sink newSink() {
    Table table = new Table();
    tables.add(table);
    return table;
  }

  @Override
  public Source finish() {
    if (layout.keyCount() == 0) {
      tables.get(0).allocate();
      tables.get(0).used[0] = true;
    }
    tables.removeIf(table -> table.used.length == 0);
    return new Groups();
  }

  private final class Table implements Sink {
    private final GroupStates states = new GroupStates(layout, memory);
    private final int[] slots = new int[Batch.MAX_ROWS];
    private boolean[] used = {};
    private long rows;

    /** Left to the table's own thread, since clearing is much of the work. */
    void allocate() {
      if (used.length == 0) {
        states.reserve(keys.slots());
        used = memory.flags(keys.slots());
      }
    }

    @Override
    public void accept(Batch input, long position) {
      if (rows == 0) {
        Apart.run(this::allocate);
      }
      rows += input.rows();
      Batch raw = layout.raw(input);
      if (keys.slots() == 1) {
        used[0] = true;
        states.addRawToFirstSlot(raw);
      } else {
        Apart.run(() -> keys.encode(raw.columns(), raw.rows(), slots));
        Apart.run(() -> markUsed(used, raw.rows()));
        states.addRaw(slots, raw);
      }
    }

    private void markUsed(boolean[] flags, int count) {
      for (int i = 0; i < count; i++) {
        flags[slots[i]] = true;
      }
    }
  }

  private final class Groups implements Source {
    private final int morselSlots = query.morselRows(keys.slots());
    private final AtomicInteger claimed = new AtomicInteger();

    @Override
    public Cursor newCursor() {
      return new GroupCursor(this);
    }

    @Override
    public long estimatedRows() {
      return Math.min(
          keys.slots(), Math.max(1, tables.stream().mapToLong(table -> table.rows).sum()));
    }

    @Override
    public int parallelism() {
      return tables.isEmpty() ? 0 : (keys.slots() + morselSlots - 1) / morselSlots;
    }

    @Override
    public void close() {
      memory.close();
    }
  }

  private final class GroupCursor implements Cursor {
    private final Groups groups;
    private final GroupStates merged = new GroupStates(layout, memory);
    private final GroupStates.Reader reader = merged.newReader();
    private final BatchBuffer keyBuffer = new BatchBuffer(layout.keyCount());
    private final BatchBuffer outputBuffer = layout.newOutputBuffer();
    private final int[] slots = new int[Batch.MAX_ROWS];
    private int position;
    private int end;

    GroupCursor(Groups groups) {
      this.groups = groups;
    }

    @Override
    public int nextMorsel() {
      int morsel = groups.claimed.getAndIncrement();
      if (morsel >= groups.parallelism()) {
        return END;
      }
      position = morsel * groups.morselSlots;
      end = Math.min(keys.slots(), position + groups.morselSlots);
      // No other cursor looks at this stretch, so the first table's flags can stand for all.
      boolean[] used = tables.get(0).used;
      for (Table table : tables.subList(1, tables.size())) {
        addFlags(table.used, used);
      }
      return morsel;
    }

    private void addFlags(boolean[] source, boolean[] target) {
      for (int slot = position; slot < end; slot++) {
        target[slot] |= source[slot];
      }
    }

    @Override
    public @Nullable Batch nextBatch() {
      int count = Apart.count(this::listUsed);
      if (count == 0) {
        return null;
      }
      merged.reserve(count);
      merged.clear(count);
      for (Table table : tables) {
        merged.combine(RowLists.ASCENDING, table.states, slots, count);
      }
      Column[] groupKeys = Apart.get(() -> keys.decode(slots, count, keyBuffer));
      return layout.output(reader.read(groupKeys, 0, count), outputBuffer);
    }

    private int listUsed() {
      boolean[] used = tables.get(0).used;
      int limit = query.batchRows();
      int count = 0;
      int slot = position;
      for (; slot < end && count < limit; slot++) {
        slots[count] = slot;
        count += used[slot] ? 1 : 0;
      }
      position = slot;
      return count;
    }
  }
}
