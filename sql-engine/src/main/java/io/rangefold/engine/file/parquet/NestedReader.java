package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.parquet.ParquetField.Kind;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.PartBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.RowGroup;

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
  private final Reservation memory;
  private final Function<ParquetColumn, ColumnChunkReader> chunks;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final Level top;
  private final String name;
  private long rowsAtOnce;

  /** For each value of the level being put together: its first entry, and its first element. */
  private int[] firstEntries = {};

  private int[] firstElements = {};

  /**
   * A field, whose values begin at the entries of a leaf that have at most a repetition level and
   * at least a definition level.
   */
  private record Level(
      ParquetField field,
      int repetition,
      int definition,
      LeafReader leaf,
      List<Level> parts,
      PartBuffer values) {}

  NestedReader(Query query, OpenFile file, ParquetField field, Reservation memory) {
    this.memory = memory;
    this.name = field.name();
    this.chunks = column -> new ColumnChunkReader(query, file, column, ColumnFacts.UNKNOWN, memory);
    this.top = level(field, 0, 0, PartBuffer.ofRows(field.type(), memory));
  }

  @Override
  public void start(RowGroup group) {
    double bytes = 0;
    for (LeafReader leaf : leaves) {
      bytes += leaf.start(group);
    }
    rowsAtOnce = PartBuffer.rowsAtOnce(group.getNum_rows(), bytes);
  }

  @Override
  public long seek(long row) {
    return rowsAtOnce;
  }

  @Override
  public Column read(long row, Picks rows) throws IOException {
    if (rows.count() == 0) {
      return Column.ofNulls(Layout.BYTES, 0);
    }
    for (LeafReader leaf : leaves) {
      leaf.read(row, rows);
    }
    assemble(top);
    return top.values.toColumn();
  }

  private Level level(ParquetField field, int repetition, int definition, PartBuffer values) {
    int first = leaves.size();
    ParquetColumn column = field.column();
    if (column != null) {
      leaves.add(new LeafReader(chunks.apply(column), column, definition, values, memory));
    }
    List<Level> parts = new ArrayList<>();
    for (ParquetField part : field.parts()) {
      PartBuffer own = PartBuffer.ofParts(part.type(), memory);
      parts.add(
          field.kind() == Kind.STRUCT
              ? level(part, repetition, definition, own)
              : level(part, repetition + 1, field.definition() + 1, own));
    }
    return new Level(field, repetition, definition, leaves.get(first), parts, values);
  }

  private void assemble(Level level) {
    if (level.field.kind() == Kind.LEAF) {
      return;
    }
    level.parts.forEach(this::assemble);
    int count = findValues(level);
    int expected = level.field.kind() == Kind.STRUCT ? count : firstElements[count];
    for (Level part : level.parts) {
      if (part.values.size() != expected) {
        throw InputFile.damaged("the parts of column \"" + name + "\" contradict one another");
      }
    }
    level.values.clear();
    try {
      if (level.field.kind() == Kind.STRUCT) {
        addStructs(level, count);
      } else {
        addLists(level, count);
      }
    } catch (RangefoldException e) {
      throw e.about("column \"" + name + "\"");
    }
  }

  /** Returns the number of a level's values. No branch depends on the entries. */
  private int findValues(Level level) {
    int entries = level.leaf.entries();
    makeRoom(entries + 1);
    char[] repetitions = level.leaf.repetitions();
    char[] definitions = level.leaf.definitions();
    int repetition = level.repetition;
    int definition = level.definition;
    int ofElement = level.field.definition() + 1;
    int count = 0;
    int elements = 0;
    for (int entry = 0; entry < entries; entry++) {
      firstEntries[count] = entry;
      firstElements[count] = elements;
      count += ~((repetition - repetitions[entry]) | (definitions[entry] - definition)) >>> 31;
      elements +=
          ~((repetition + 1 - repetitions[entry]) | (definitions[entry] - ofElement)) >>> 31;
    }
    firstElements[count] = elements;
    return count;
  }

  private void addStructs(Level level, int count) {
    PartBuffer[] fields = level.parts.stream().map(Level::values).toArray(PartBuffer[]::new);
    char[] definitions = level.leaf.definitions();
    for (int i = 0; i < count; i++) {
      if (definitions[firstEntries[i]] < level.field.definition()) {
        level.values.addNull();
      } else {
        level.values.addStruct(fields, i);
      }
    }
  }

  private void addLists(Level level, int count) {
    PartBuffer elements = level.parts.get(0).values;
    char[] definitions = level.leaf.definitions();
    for (int i = 0; i < count; i++) {
      if (definitions[firstEntries[i]] < level.field.definition()) {
        level.values.addNull();
      } else if (level.field.kind() == Kind.MAP) {
        level.values.addMap(elements, firstElements[i], firstElements[i + 1], true);
      } else {
        level.values.addList(elements, firstElements[i], firstElements[i + 1]);
      }
    }
  }

  private void makeRoom(int values) {
    if (firstEntries.length < values) {
      memory.free(firstEntries);
      memory.free(firstElements);
      firstEntries = memory.ints(values + values / 2);
      firstElements = memory.ints(firstEntries.length);
    }
  }
}
