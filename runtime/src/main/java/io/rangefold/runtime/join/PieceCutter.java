package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Hull;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.match.Match.Equality;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.HashRouter;
import io.rangefold.runtime.spill.Intake;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a join's inputs into pieces that fit in memory, so that few pieces need meet each other.
 *
 * <p>Both inputs are partitioned by the hash of their equality keys. What is still too large, as a
 * hot key or a join without equalities is, is cut by its range key or bound, and pieces meet only
 * if their hulls do.
 */
final class PieceCutter {
  private final Query query;
  private final Sides<List<DataType>> types;
  private final List<Match> matches;
  private final Reservation memory;
  private final @Nullable Dimension dimension;
  private final List<BatchStore> stores = new ArrayList<>();
  private final Map<Piece, Integer> partitions = new HashMap<>();
  private final Map<Piece, Hull> hulls = new HashMap<>();

  PieceCutter(Query query, Sides<List<DataType>> types, List<Match> matches, Reservation memory) {
    this.query = query;
    this.types = types;
    this.matches = matches;
    this.memory = memory;
    List<Dimension> dimensions = matches.size() == 1 ? matches.get(0).dimensions() : List.of();
    dimension =
        dimensions.stream().max(Comparator.comparingInt(each -> each.bounds().size())).orElse(null);
  }

  /** One input is in memory, and meets every piece of the other. */
  Pieces beside(Side side, Relation resident, Intake other) {
    List<Piece> others =
        other.fits()
            ? List.of(resident(other.collect(memory)))
            : slices(opened(other.store()).rows(), other.quota());
    return pieces(Sides.of(side, List.of(resident(resident)), others));
  }

  Pieces split(Sides<Intake> inputs) {
    List<Equality> keys =
        matches.get(0).equalities().stream()
            .filter(key -> matches.stream().allMatch(match -> match.equalities().contains(key)))
            .toList();
    int count =
        keys.isEmpty() ? 1 : 2 * Math.max(inputs.left().partitions(), inputs.right().partitions());
    return pieces(Sides.of(side -> split(side, inputs.get(side), keys, count)));
  }

  private List<Piece> split(Side side, Intake input, List<Equality> keys, int count) {
    List<Integer> columns = keys.stream().map(key -> key.columns().get(side)).toList();
    BatchStore store =
        opened(
            keys.isEmpty()
                ? input.store()
                : input.split(count, () -> new HashRouter(types.get(side), columns, count)));
    Quota half = new Quota(input.quota().bytes() / 2, input.quota().workBytesPerRow());
    List<Piece> pieces = new ArrayList<>();
    for (int partition = 0; partition < count; partition++) {
      for (Piece piece : cut(side, store.partition(partition), half)) {
        partitions.put(piece, partition);
        pieces.add(piece);
      }
    }
    if (keys.isEmpty() && pieces.stream().allMatch(hulls::containsKey)) {
      store.close();
    }
    return pieces;
  }

  private List<Piece> cut(Side side, StoredRows rows, Quota quota) {
    int column = dimension == null ? -1 : dimension.sortedBy().get(side);
    if (dimension == null || column < 0 || quota.fits(rows)) {
      return slices(rows, quota);
    }
    BatchStore ranges =
        opened(
            RangeSplit.split(
                query,
                List.of(SortKey.ascending(column, types.get(side).get(column))),
                quota,
                rows));
    List<Piece> pieces = new ArrayList<>();
    // The equals of a dividing key have a partition of their own, and go with the range before
    // them.
    for (int range = 0; range < ranges.partitions(); range += 2) {
      pieces.addAll(
          slices(ranges.partitions(range, Math.min(range + 2, ranges.partitions())), quota));
    }
    for (Piece piece : pieces) {
      try (Reservation scratch = memory.child()) {
        Hull hull = Hull.of(query, matches.get(0), dimension, side, piece.load(scratch));
        if (hull != null) {
          hulls.put(piece, hull);
        }
      }
    }
    return pieces;
  }

  private Pieces pieces(Sides<List<Piece>> all) {
    return new Pieces(all, this::meeting, () -> stores.forEach(BatchStore::close));
  }

  private Pieces.Meeting meeting(Sides<Piece> pair) {
    if (!Objects.equals(partitions.get(pair.left()), partitions.get(pair.right()))) {
      return Pieces.Meeting.NONE;
    }
    Hull keys = dimension == null ? null : hulls.get(pair.get(dimension.keySide()));
    Hull bounds = dimension == null ? null : hulls.get(pair.get(dimension.keySide().other()));
    if (keys == null || bounds == null) {
      return Pieces.Meeting.SOME;
    } else if (matches.get(0).isOneDimensionAlone()
        && keys.isWhole()
        && bounds.inner().holds(keys.outer())) {
      return Pieces.Meeting.ALL;
    }
    return bounds.outer().meets(keys.outer()) ? Pieces.Meeting.SOME : Pieces.Meeting.NONE;
  }

  private BatchStore opened(BatchStore store) {
    stores.add(store);
    return store;
  }

  private Piece resident(Relation rows) {
    return new Piece(rows.rows(), into -> rows, memory);
  }

  private List<Piece> slices(StoredRows rows, Quota quota) {
    return quota.pieces(rows).stream()
        .map(piece -> new Piece((int) piece.rows(), piece::load, memory))
        .toList();
  }
}
