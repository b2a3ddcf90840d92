package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.table.ChunkWriter.Placed;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table at one moment. Immutable: a change gives a new version that shares the chunks
 * it did not touch, so a snapshot is a reference and a failed change leaves nothing to undo.
 */
public final class TableVersion implements Ledger.Item {
  private final List<DataType> types;
  private final List<Chunk> chunks;
  private final long rows;

  /** By column, made when first needed. Threads may race, and then make equal ones. */
  private final @Nullable ZoneMap[] zoneMaps;

  TableVersion(List<DataType> types, List<Chunk> chunks) {
    this.types = types;
    this.chunks = chunks;
    zoneMaps = new ZoneMap[types.size()];
    rows = chunks.stream().mapToLong(Chunk::rows).sum();
  }

  public static TableVersion empty(List<DataType> types) {
    return new TableVersion(types, List.of());
  }

  /**
   * Stores a source's rows in their order, on the query's threads, and closes it. They are charged
   * to the query until it ends.
   */
  public static TableVersion load(Query query, Source source, List<DataType> types) {
    List<Placed> placed = new ArrayList<>();
    Reservation stored = query.memory().child();
    try (Reservation scratch = query.memory().child()) {
      Sink.drain(query, source, () -> new ChunkWriter(types, stored, scratch))
          .forEach(writer -> placed.addAll(writer.finish()));
    }
    placed.sort(Comparator.comparingLong(Placed::position));
    TableVersion loaded = new TableVersion(types, placed.stream().map(Placed::chunk).toList());
    return loaded.changed(query, loaded.chunks, loaded.rows);
  }

  /** This table's rows followed by another's. */
  public TableVersion append(Query query, TableVersion added) {
    if (rows == 0 || added.rows == 0) {
      return rows == 0 ? added : this;
    }
    List<Chunk> both = new ArrayList<>(chunks);
    both.addAll(added.chunks);
    return changed(query, both, added.rows);
  }

  /** The rows from the given one on. */
  public TableVersion rowsFrom(Query query, long first) {
    List<Chunk> kept = new ArrayList<>();
    long start = 0;
    for (Chunk chunk : chunks) {
      if (start >= first) {
        kept.add(chunk);
      } else if (start + chunk.rows() > first) {
        kept.addAll(Compaction.merge(query, types, List.of(chunk), (int) (first - start)));
      }
      start += chunk.rows();
    }
    return new TableVersion(types, kept);
  }

  /** The given columns, without copying them. */
  public TableVersion select(List<Integer> columns) {
    return new TableVersion(
        columns.stream().map(types::get).toList(),
        chunks.stream().map(chunk -> chunk.select(columns)).toList());
  }

  public List<DataType> types() {
    return types;
  }

  public long rows() {
    return rows;
  }

  @Override
  public void list(Ledger.Census census) {
    if (census.count(this, 0)) {
      chunks.forEach(chunk -> chunk.list(census));
    }
  }

  public long nulls(int column) {
    return zoneMap(column).nulls();
  }

  /**
   * What is certain of a column. It is unique if its values strictly ascend.
   *
   * @param declaredUnique whether a constraint keeps its values other than NULL apart
   */
  ColumnFacts facts(int column, boolean declaredUnique) {
    ZoneMap zoneMap = zoneMap(column);
    List<Dictionary> dictionaries = dictionaries(column);
    int longest = dictionaries.stream().mapToInt(Dictionary::longestStored).max().orElse(0);
    if (dictionaries.size() == 1) {
      Dictionary only = dictionaries.get(0);
      boolean small = only.retainedBytes() <= rows;
      return new ColumnFacts(
          small ? 0 : Long.MIN_VALUE,
          small ? only.size() - 1 : Long.MAX_VALUE,
          zoneMap.nulls() > 0,
          declaredUnique && zoneMap.nulls() <= 1,
          only.isDistinct() ? only : null,
          longest);
    }
    boolean ranged = types.get(column).isIntegerWord() && zoneMap.hasRange();
    return new ColumnFacts(
        ranged ? zoneMap.min() : Long.MIN_VALUE,
        ranged ? zoneMap.max() : Long.MAX_VALUE,
        zoneMap.nulls() > 0,
        zoneMap.ascending() || (declaredUnique && zoneMap.nulls() <= 1),
        null,
        longest);
  }

  /**
   * Roughly the least value as a number, or NaN. A date or time counts its days or microseconds.
   */
  public double min(int column) {
    ZoneMap zoneMap = zoneMap(column);
    return zoneMap.hasRange() ? ZoneMap.number(types.get(column), zoneMap.min()) : Double.NaN;
  }

  /** Roughly the greatest value, as for {@link #min}. */
  public double max(int column) {
    ZoneMap zoneMap = zoneMap(column);
    return zoneMap.hasRange() ? ZoneMap.number(types.get(column), zoneMap.max()) : Double.NaN;
  }

  /** An estimate of the number of different values. The first call reads some of the column. */
  public double distinct(int column) {
    ZoneMap zoneMap = zoneMap(column);
    double most = (double) (rows - zoneMap.nulls());
    if (zoneMap.ascending()) {
      return most;
    } else if (types.get(column).hasDictionary()) {
      List<Dictionary> used = dictionaries(column);
      // A string may be in several dictionaries, and many times in one that is not distinct.
      boolean counted = used.size() == 1 && used.get(0).isDistinct();
      return Math.min(
          most, counted ? used.get(0).size() : Math.rint(DistinctValues.estimate(chunks, column)));
    }

    double span = zoneMap.hasRange() ? (double) zoneMap.max() - zoneMap.min() + 1 : most;
    return Math.min(Math.rint(DistinctValues.estimate(chunks, column)), Math.min(most, span));
  }

  /** The range of a column whose words are integers. */
  Optional<ColumnBound> bound(int column) {
    ZoneMap zoneMap = zoneMap(column);
    DataType type = types.get(column);
    return type.isIntegerWord() && zoneMap.hasRange()
        ? Optional.of(
            new ColumnBound(
                column, Values.box(type, 0, zoneMap.min()), Values.box(type, 0, zoneMap.max())))
        : Optional.empty();
  }

  boolean isAscending(int column) {
    return zoneMap(column).ascending();
  }

  boolean isSorted(int column) {
    return types.get(column).isIntegerWord() && zoneMap(column).sorted();
  }

  List<Chunk> chunks() {
    return chunks;
  }

  /** A version with the given chunks, after merging small ones and tidying the dictionaries. */
  TableVersion changed(Query query, List<Chunk> given, long changedRows) {
    List<Chunk> result = Compaction.compact(query, types, given);
    // Merged rows count as changed, so that single rows too come to share the column's dictionary.
    long rewritten = changedRows;
    if (!result.isEmpty() && result.size() < given.size()) {
      rewritten += result.get(result.size() - 1).rows();
    }
    for (int column = 0; column < types.size() && !result.isEmpty(); column++) {
      if (types.get(column).hasDictionary()) {
        new TextColumn(query, result, column, types.get(column)).tidy(rewritten);
      }
    }
    return new TableVersion(types, result);
  }

  private ZoneMap zoneMap(int column) {
    ZoneMap zoneMap = zoneMaps[column];
    if (zoneMap == null) {
      zoneMap = ZoneMap.EMPTY;
      for (Chunk chunk : chunks) {
        zoneMap = zoneMap.then(chunk.segment(column).zoneMap());
      }
      zoneMaps[column] = zoneMap;
    }
    return zoneMap;
  }

  private List<Dictionary> dictionaries(int column) {
    return types.get(column).hasDictionary()
        ? List.copyOf(TextColumn.uses(chunks, column).keySet())
        : List.of();
  }
}
