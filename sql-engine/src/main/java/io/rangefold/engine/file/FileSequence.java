package io.rangefold.engine.file;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of several files, one file after another. The threads share the morsels of a large file,
 * and a small file is one morsel. What a file's readers hold is released when the last has left it.
 */
final class FileSequence implements Source {
  private final List<Part> parts = new ArrayList<>();

  // Guarded by this.
  private int current;
  private int claimed;

  private static final class Part {
    final Query query;
    final Source source;
    int readers;

    Part(Query query, Operator scan) {
      this.query = query;
      this.source = scan.open(query);
    }

    void close() {
      source.close();
      query.close();
    }
  }

  FileSequence(Query query, List<Operator> scans) {
    query.onClose(this::close);
    for (Operator scan : scans) {
      query.checkCancelled();
      parts.add(new Part(query.part(), scan));
    }
  }

  @Override
  public Cursor newCursor() {
    return new FileCursor();
  }

  @Override
  public long estimatedRows() {
    return parts.stream().mapToLong(part -> part.source.estimatedRows()).sum();
  }

  @Override
  public int parallelism() {
    long morsels = parts.stream().mapToLong(part -> Math.max(1, part.source.parallelism())).sum();
    return (int) Math.min(Integer.MAX_VALUE, morsels);
  }

  @Override
  public ColumnFacts facts(int column) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    boolean nullable = false;
    for (Part part : parts) {
      if (part.source.parallelism() > 0) {
        ColumnFacts own = part.source.facts(column);
        min = Math.min(min, own.min());
        max = Math.max(max, own.max());
        nullable |= own.nullable();
      }
    }
    return min > max ? ColumnFacts.UNKNOWN : new ColumnFacts(min, max, nullable, false);
  }

  @Override
  public void addDynamicFilter(int column, DynamicFilter filter) {
    parts.forEach(part -> part.source.addDynamicFilter(column, filter));
  }

  @Override
  public synchronized void close() {
    parts.forEach(Part::close);
    current = parts.size();
  }

  private final class FileCursor implements Cursor {
    private @Nullable Part part;
    private @Nullable Cursor cursor;

    /** Whether this cursor has all that is left of its file. */
    private boolean alone;

    @Override
    public int nextMorsel() {
      synchronized (FileSequence.this) {
        for (; current < parts.size(); current++) {
          Part next = parts.get(current);
          moveTo(next);
          alone = next.source.parallelism() <= 1;
          if (alone) {
            current++;
            return claimed++;
          }
          cursor = cursor == null ? next.source.newCursor() : cursor;
          if (cursor.nextMorsel() != END) {
            return claimed++;
          }
        }
        moveTo(null);
        return END;
      }
    }

    @Override
    public @Nullable Batch nextBatch() {
      Batch batch = cursor == null ? null : cursor.nextBatch();
      while (batch == null && alone && part != null) {
        cursor = cursor == null ? part.source.newCursor() : cursor;
        alone = cursor.nextMorsel() != END;
        batch = alone ? cursor.nextBatch() : null;
      }
      return batch;
    }

    private void moveTo(@Nullable Part next) {
      if (next != part) {
        if (part != null && --part.readers == 0) {
          part.close();
        }
        if (next != null) {
          next.readers++;
        }
        part = next;
        cursor = null;
      }
    }
  }
}
