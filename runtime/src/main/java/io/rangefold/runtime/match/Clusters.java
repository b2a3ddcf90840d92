package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.key.DictionaryNumbering;
import io.rangefold.runtime.key.KeyLookup;
import io.rangefold.runtime.key.KeyNumbering;
import io.rangefold.runtime.match.Match.Equality;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct equality keys of one side, and finds the cluster of a row of either. A row
 * that fails its guards, or whose key is NULL or unknown, has the cluster {@link #NONE}.
 */
public final class Clusters {
  public static final int NONE = KeyLookup.ABSENT;

  private final Query query;
  private final Match match;
  private final Side side;
  private final Relation rows;
  private final Relation keys;
  private final Reservation memory;
  private final KeyNumbering numbering;

  /** One thread's means of finding clusters. */
  public interface Finder {
    /** Writes the clusters of at most a batch of rows. */
    void find(Column[] columns, int count, int[] clusters);
  }

  public Clusters(Query query, Match match, Side side, Relation rows, Reservation memory) {
    this.query = query;
    this.match = match;
    this.side = side;
    this.rows = rows;
    this.memory = memory;
    keys = new Relation(rows.rows(), keysOf(side, rows.columns()));
    List<DataType> types = match.equalities().stream().map(Equality::type).toList();
    boolean nullSafe = match.equalities().stream().anyMatch(Equality::nullSafe);
    numbering = KeyNumbering.of(query, types, keys, nullSafe, memory);
  }

  public int count() {
    return numbering.count();
  }

  /** The side whose keys were numbered. */
  public Side side() {
    return side;
  }

  /** Whether every row of that side has a cluster, and every cluster a row. */
  public boolean areExact() {
    return !match.equalities().isEmpty()
        && numbering.isTight()
        && match.guards().get(side).isEmpty()
        && match.equalities().stream()
            .allMatch(
                each -> each.nullSafe() || rows.column(each.columns().get(side)).nulls() == null);
  }

  /** Whether clusters are known to be numbered in the order of their first rows. */
  boolean followRows() {
    return numbering.followsRows();
  }

  /** A finder for batches that have all the columns of the given side. */
  public Finder newFinder(Side of) {
    KeyLookup lookup = numbering.newLookup();
    return (columns, count, clusters) -> {
      Column[] sought = keysOf(of, columns);
      NoInline.run(() -> lookup.find(sought, count, clusters));
      excludeUnfit(of, columns, 0, count, clusters);
    };
  }

  /** The cluster of each row, or null if the match puts all rows in cluster 0. */
  public int @Nullable [] of(Side of, Relation relation, Reservation target) {
    if (match.equalities().isEmpty() && match.guards().get(of).isEmpty()) {
      return null;
    }
    boolean own = of == side && relation.equals(rows);
    Relation sought = own ? keys : new Relation(relation.rows(), keysOf(of, relation.columns()));
    int[] clusters = numbering.numbersOf(query, sought, target);
    query.parallelRanges(
        relation.rows(), (from, to) -> excludeUnfit(of, relation.columns(), from, to, clusters));
    query.counters().touch(relation.rows());
    return clusters;
  }

  /** Lets the other side's source drop rows whose keys have no cluster. */
  public void addDynamicFilters(Source other) {
    for (Equality equality : match.equalities()) {
      int column = equality.columns().get(side.other());
      DynamicFilter filter = filterFor(equality, other.facts(column), other.estimatedRows());
      if (filter != null) {
        other.addDynamicFilter(column, filter);
      } else if (rows.rows() == 1
          && other.estimatedRows() >= query.threshold(Threshold.SINGLE_KEY_ROWS)) {
        Condition same = SingleKey.of(equality.type(), rows.column(equality.columns().get(side)));
        if (same != null) {
          query.counters().note("dynamic filter: one key");
          other.addCondition(List.of(column), same, true);
        }
      }
    }
  }

  private @Nullable DynamicFilter filterFor(
      Equality equality, ColumnFacts scanned, long scannedRows) {
    Dictionary domain = scanned.domain();
    if (numbering instanceof DictionaryNumbering text && domain != null) {
      int[] numbers = text.learn(query, domain, scannedRows);
      return numbers == null
          ? null
          : BitVectorFilter.ofCodes(query, numbers, domain.size(), scannedRows, memory);
    } else if (equality.nullSafe() || !equality.type().isIntegerWord()) {
      return null;
    }
    long[] words = rows.column(equality.columns().get(side)).words();
    int distinct = match.equalities().size() == 1 ? count() : 0;
    KeyRange range = new KeyRange(scanned.min(), scanned.max());
    return BitVectorFilter.of(query, words, rows.rows(), distinct, range, scannedRows, memory);
  }

  /** A NULL that equals nothing is numbered as the word 0 under it, and is excluded afterwards. */
  private Column[] keysOf(Side of, Column[] columns) {
    Column[] chosen = new Column[match.equalities().size()];
    for (int i = 0; i < chosen.length; i++) {
      Equality equality = match.equalities().get(i);
      Column key = columns[equality.columns().get(of)];
      chosen[i] = equality.nullSafe() ? key : key.withArrays(key::words, null);
    }
    return chosen;
  }

  /** Takes the clusters from rows that fail a guard, or have a NULL key that equals nothing. */
  private void excludeUnfit(Side of, Column[] columns, int from, int to, int[] clusters) {
    for (Equality equality : match.equalities()) {
      boolean[] nulls = columns[equality.columns().get(of)].nulls();
      if (nulls != null && !equality.nullSafe()) {
        exclude(nulls, from, to, clusters);
      }
    }
    for (int guard : match.guards().get(of)) {
      excludeFailed(columns[guard].words(), from, to, clusters);
    }
  }

  private static void exclude(boolean[] rows, int from, int to, int[] clusters) {
    for (int row = from; row < to; row++) {
      clusters[row] |= rows[row] ? NONE : 0;
    }
  }

  private static void excludeFailed(long[] passed, int from, int to, int[] clusters) {
    for (int row = from; row < to; row++) {
      clusters[row] |= (int) passed[row] - 1;
    }
  }
}
