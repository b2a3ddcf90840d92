package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.parquet.ParquetField.Kind;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.MapEntries;
import io.rangefold.runtime.value.PartBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Reads a LIST, STRUCT or MAP. Each leaf is decoded on its own, and the levels above it are then
 * put together from the bottom up, a whole batch at a time.
 *
 * <p>A leaf has at least one entry in each row, with two levels. The repetition level counts the
 * enclosing lists that the entry continues, and the definition level the optional fields and list
 * elements that exist on the way to it. So the first leaf under a field tells where that field's
 * values begin, and which are NULL or empty.
 */
final class NestedReader implements FieldReader {
  private static final int FIRST_ROWS = 32;

  private final Reservation memory;
  private final Function<ParquetColumn, LeafReader> readers;
  private final List<LeafParts> leaves = new ArrayList<>();
  private final Level top;
  private final String name;

  // The rows to read at once, by a chunk's size, and by the latest values, which a dictionary may
  // have made far larger.
  private int rowsByChunk;
  private int rowsByLatest = FIRST_ROWS;

  // For each value of the level that is being put together.
  private int[] firstElements = {};
  private boolean[] nulls = {};
  private boolean someNull;

  /**
   * A field, whose values begin at the entries of a leaf that have at most a repetition level and
   * at least a definition level.
   */
  private record Level(
      ParquetField field,
      int repetition,
      int definition,
      LeafParts leaf,
      List<Level> parts,
      PartBuffer values,
      @Nullable MapEntries maps) {
    PartBuffer[] partValues() {
      return parts.stream().map(Level::values).toArray(PartBuffer[]::new);
    }
  }

  NestedReader(
      ParquetField field, Function<ParquetColumn, LeafReader> readers, Reservation memory) {
    this.memory = memory;
    this.name = field.name();
    this.readers = readers;
    this.top = level(field, 0, 0, new PartBuffer(field.type(), memory));
  }

  @Override
  public void start(RowGroup group) {
    double bytes = 0;
    for (LeafParts leaf : leaves) {
      leaf.reader().start(group);
      ColumnMetaData chunk = leaf.reader().column().chunkIn(group);
      bytes +=
          (double) chunk.getTotal_uncompressed_size() + (double) chunk.getNum_values() * Long.BYTES;
    }
    rowsByChunk = PartBuffer.rowsAtOnce(group.getNum_rows(), bytes);
  }

  @Override
  public long seek(long row) {
    int rows = Math.min(rowsByChunk, rowsByLatest);
    // A filter may leave nothing to read, and must not be held to short stretches.
    rowsByLatest = Math.min(Batch.MAX_ROWS, 2 * rowsByLatest);
    return rows;
  }

  @Override
  public Column read(long row, Picks rows) throws IOException {
    if (rows.count() == 0) {
      return Column.ofNulls(top.field.type().layout(), 0);
    }
    for (LeafParts leaf : leaves) {
      leaf.read(row, rows);
    }
    int count = prepare(top);
    Column values =
        top.field.kind() == Kind.STRUCT
            ? top.values.structColumn(top.partValues(), nulls(), count)
            : top.values.listColumn(top.partValues()[0], firstElements, nulls(), count);
    rowsByLatest = PartBuffer.rowsAtOnce(count, (double) values.sharedBytes());
    return values;
  }

  private Level level(ParquetField field, int repetition, int definition, PartBuffer values) {
    int first = leaves.size();
    ParquetColumn column = field.column();
    if (column != null) {
      leaves.add(new LeafParts(readers.apply(column), definition, values, memory));
    }
    List<Level> parts = new ArrayList<>();
    for (ParquetField part : field.parts()) {
      PartBuffer own = new PartBuffer(part.type(), memory);
      parts.add(
          field.kind() == Kind.STRUCT
              ? level(part, repetition, definition, own)
              : level(part, repetition + 1, field.definition() + 1, own));
    }
    LeafParts leaf = column == null ? leaves.get(first).withLevels() : leaves.get(first);
    MapEntries maps =
        field.kind() == Kind.MAP ? new MapEntries(field.type(), parts.get(0).values, memory) : null;
    return new Level(field, repetition, definition, leaf, parts, values, maps);
  }

  private void assemble(Level level) {
    if (level.field.kind() == Kind.STRUCT) {
      int count = prepare(level);
      level.values.setStructs(level.partValues(), nulls(), count);
    } else if (level.field.kind() != Kind.LEAF) {
      int count = prepare(level);
      level.values.setLists(level.partValues()[0], firstElements, nulls(), count);
    }
  }

  /** Puts a level's parts together and finds its own values, whose number it returns. */
  private int prepare(Level level) {
    level.parts.forEach(this::assemble);
    int count = findValues(level);
    int expected = level.field.kind() == Kind.STRUCT ? count : firstElements[count];
    if (level.parts.stream().anyMatch(part -> part.values.size() != expected)) {
      throw InputFile.damaged("the parts of column \"" + name + "\" contradict one another");
    } else if (level.maps != null) {
      try {
        level.maps.check(firstElements, count, /* lastWins= */ true);
      } catch (RangefoldException e) {
        throw e.in("column \"" + name + "\"");
      }
    }
    return count;
  }

  /** Notes which of a level's values are NULL and where their elements begin, and counts them. */
  private int findValues(Level level) {
    int entries = level.leaf.entries();
    makeRoom(entries + 1);
    Arrays.fill(nulls, 0, entries, false);
    someNull = false;
    byte[] repetitions = level.leaf.repetitions();
    byte[] definitions = level.leaf.definitions();
    int count = 0;
    int elements = 0;
    for (int at = 0; at < entries; at += Long.SIZE) {
      long real = LevelBits.first(entries - at);
      long begins =
          real
              & ~LevelBits.atLeast(level.repetition + 1, repetitions, at)
              & LevelBits.atLeast(level.definition, definitions, at);
      noteNulls(begins, ~LevelBits.atLeast(level.field.definition(), definitions, at), count);
      if (level.field.kind() != Kind.STRUCT) {
        long isElement =
            real
                & ~LevelBits.atLeast(level.repetition + 2, repetitions, at)
                & LevelBits.atLeast(level.field.definition() + 1, definitions, at);
        noteElements(begins, isElement, count, elements);
        elements += Long.bitCount(isElement);
      }
      count += Long.bitCount(begins);
    }
    firstElements[count] = elements;
    return count;
  }

  /** Takes a bit for each of some entries, before which so many values began. */
  private void noteNulls(long begins, long absent, int values) {
    for (long rest = begins & absent; rest != 0; rest &= rest - 1) {
      nulls[values + countBeforeFirst(begins, rest)] = true;
      someNull = true;
    }
  }

  private void noteElements(long begins, long isElement, int values, int elements) {
    int value = values;
    for (long rest = begins; rest != 0; rest &= rest - 1) {
      firstElements[value++] = elements + countBeforeFirst(isElement, rest);
    }
  }

  /** How many of some bits lie below the lowest of others. */
  private static int countBeforeFirst(long bits, long others) {
    return Long.bitCount(bits & ~others & (others - 1));
  }

  private boolean @Nullable [] nulls() {
    return someNull ? nulls : null;
  }

  private void makeRoom(int values) {
    if (firstElements.length < values) {
      memory.free(firstElements);
      memory.free(nulls);
      firstElements = memory.ints(Math.max(Batch.MAX_ROWS, values + values / 2));
      nulls = memory.flags(firstElements.length);
    }
  }
}
