package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Match.Equality;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.HashRouter;
import io.rangefold.runtime.spill.Intake;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Cuts a join's inputs into pieces that fit in memory, so that few pieces need meet each other. */
record PieceCutter(
    Query query, Sides<List<DataType>> types, List<Match> matches, Reservation memory) {
  /** One input is in memory, and meets every piece of the other. */
  Pieces beside(Side side, Relation resident, Intake other) {
    List<Piece> whole = List.of(resident(resident));
    if (other.fits()) {
      return new Pieces(
          Sides.of(side, whole, List.of(resident(other.collect(memory)))), pair -> true, () -> {});
    }
    BatchStore store = other.store();
    return new Pieces(
        Sides.of(side, whole, cut(store.rows(), other.quota())), pair -> true, store::close);
  }

  /** Partitions both inputs by the equality keys. A partition with a hot key has several pieces. */
  Pieces split(Sides<Intake> inputs) {
    List<Equality> keys =
        matches.get(0).equalities().stream()
            .filter(key -> matches.stream().allMatch(match -> match.equalities().contains(key)))
            .toList();
    int count =
        keys.isEmpty() ? 1 : 2 * Math.max(inputs.left().partitions(), inputs.right().partitions());
    Sides<BatchStore> stores =
        Sides.of(
            side -> {
              List<Integer> columns = keys.stream().map(key -> key.columns().get(side)).toList();
              return keys.isEmpty()
                  ? inputs.get(side).store()
                  : inputs
                      .get(side)
                      .split(count, () -> new HashRouter(types.get(side), columns, count));
            });
    Map<Piece, Integer> partitions = new HashMap<>();
    Sides<List<Piece>> all = Sides.of(side -> new ArrayList<>());
    for (Side side : Side.values()) {
      Quota alone = inputs.get(side).quota();
      for (int partition = 0; partition < count; partition++) {
        for (Piece piece :
            cut(
                stores.get(side).partition(partition),
                new Quota(alone.bytes() / 2, alone.workBytesPerRow()))) {
          all.get(side).add(piece);
          partitions.put(piece, partition);
        }
      }
    }
    return new Pieces(
        all,
        pair -> Objects.equals(partitions.get(pair.left()), partitions.get(pair.right())),
        () -> List.of(stores.left(), stores.right()).forEach(BatchStore::close));
  }

  private Piece resident(Relation rows) {
    return new Piece(rows.rows(), into -> rows, memory);
  }

  private List<Piece> cut(StoredRows rows, Quota quota) {
    return quota.pieces(rows).stream()
        .map(piece -> new Piece((int) piece.rows(), piece::load, memory))
        .toList();
  }
}
