package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some pieces of one side, partitioned anew on disk by ranges of computed keys. Of the folded side,
 * only the partners of one kept piece are moved, so this costs about as much as folding them does.
 */
final class SideSplit implements AutoCloseable {
  private final Query query;
  private final Reservation memory;
  private final Quota quota;
  private final List<Integer> columns;
  private final List<SortKey> keys = new ArrayList<>();
  private final List<BatchStore> stores = new ArrayList<>();
  private final List<KeyRange> ranges = new ArrayList<>();

  /**
   * The rows with a range of keys: one piece, or several if they all have the same key.
   *
   * @param firstKey loads the keys of the first row
   */
  record KeyRange(List<Piece> pieces, Function<Reservation, Relation> firstKey) {}

  /** Splits pieces of the folded side that a kept piece meets. */
  SideSplit(
      KeptPiece kept,
      List<Piece> pieces,
      List<DataType> keyTypes,
      BiFunction<Relation, Reservation, Relation> keysOf) {
    this(kept.inputs, kept.plan.folded(), pieces, keyTypes, keysOf, kept.memory);
    query.counters().note("the folded side partitioned by value");
  }

  SideSplit(
      FoldInputs inputs,
      Side side,
      List<Piece> pieces,
      List<DataType> keyTypes,
      BiFunction<Relation, Reservation, Relation> keysOf,
      Reservation memory) {
    this.memory = memory;
    query = inputs.query;
    quota = inputs.join.quota(side);
    List<DataType> types = new ArrayList<>(inputs.join.shape().inputs().get(side));
    columns = IntStream.range(0, types.size()).boxed().toList();
    for (DataType type : keyTypes) {
      keys.add(SortKey.ascending(types.size(), type));
      types.add(type);
    }
    Phases keyed = new Phases(query);
    keyed.addEach(
        pieces,
        piece -> {
          Reservation own = memory.child();
          Relation rows = piece.load(own);
          return beside(rows, keysOf.apply(rows, own)).scan(query, own::close);
        });

    try (BatchStore all =
        BatchStore.split(query, keyed.open(0, () -> {}), types, 1, () -> Router.SINGLE)) {
      split(all.rows());
    }
  }

  /** In ascending order of their keys. */
  List<KeyRange> ranges() {
    return ranges;
  }

  private static Relation beside(Relation rows, Relation more) {
    return new Relation(
        rows.rows(),
        Stream.of(rows.columns(), more.columns()).flatMap(Arrays::stream).toArray(Column[]::new));
  }

  /** Odd partitions hold one key each. Neighbours that fit together stay together. */
  private void split(StoredRows rows) {
    if (rows.rows() == 0) {
      return;
    }
    BatchStore store = RangeSplit.split(query, keys, quota, rows);
    stores.add(store);
    for (int first = 0, end = 1; first < store.partitions(); first = end++) {
      while (end < store.partitions() && quota.fits(store.partitions(first, end + 1))) {
        end++;
      }
      StoredRows range = store.partitions(first, end);
      if (first % 2 == 0 && !quota.fits(range)) {
        split(range);
      } else if (range.rows() > 0) {
        add(range);
      }
    }
  }

  private void add(StoredRows range) {
    List<Integer> keyColumns = keys.stream().map(SortKey::column).toList();
    ranges.add(
        new KeyRange(
            quota.pieces(range).stream()
                .map(
                    rows ->
                        new Piece(
                            (int) rows.rows(), into -> rows.load(query, columns, into), memory))
                .toList(),
            into -> range.slice(0, 1).load(query, keyColumns, into)));
  }

  @Override
  public void close() {
    stores.forEach(BatchStore::close);
  }
}
