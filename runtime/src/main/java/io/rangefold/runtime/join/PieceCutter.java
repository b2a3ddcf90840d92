package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.match.Match.Equality;
import io.rangefold.runtime.match.RangeSummary;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.HashRouter;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a join's inputs into pieces that fit in memory, so that few pieces need meet each other.
 *
 * <p>Both inputs are partitioned by the hash of their equality keys. What is still too large, as a
 * hot key or a join without equalities is, is cut by its range key or bound, and pieces meet only
 * if their ranges of keys do.
 */
final class PieceCutter {
  private final Query query;
  private final Sides<List<DataType>> types;
  private final List<Match> matches;
  private final Reservation memory;
  private final @Nullable Dimension dimension;

  /** The column by which each side is cut, or -1. */
  private Sides<Integer> sortedBy;

  private final List<BatchStore> stores = new ArrayList<>();
  private final Map<Piece, Integer> partitions = new HashMap<>();
  private final Map<Piece, RangeSummary> summaries = new HashMap<>();
  private final Map<Side, Quota> quotas = new HashMap<>();

  PieceCutter(Query query, Sides<List<DataType>> types, List<Match> matches, Reservation memory) {
    this.query = query;
    this.types = types;
    this.matches = matches;
    this.memory = memory;
    List<Dimension> dimensions = matches.size() == 1 ? matches.get(0).dimensions() : List.of();
    dimension =
        dimensions.stream().max(Comparator.comparingInt(each -> each.bounds().size())).orElse(null);
    sortedBy = dimension == null ? new Sides<>(-1, -1) : dimension.sortedBy();
  }

  /** Has the sides cut by these columns, if the condition has no bound to cut them by. */
  void orderBy(Sides<Integer> columns) {
    sortedBy = dimension == null ? columns : sortedBy;
  }

  /** One input is in memory, and meets every piece of the other. */
  Pieces beside(Side side, Relation resident, MeasuredInput other, Quota quota) {
    quotas.put(side.other(), quota);
    return pieces(
        Sides.of(
            side,
            List.of(Piece.of(resident, memory)),
            slices(opened(other.store()).rows(), quota)));
  }

  /** Whether {@link #split} writes both inputs anew, and so frees the memory that they are in. */
  boolean movesRows() {
    return !Match.sharedKeys(matches).isEmpty() || (sortedBy.left() >= 0 && sortedBy.right() >= 0);
  }

  Pieces split(Sides<MeasuredInput> inputs, Sides<Quota> quota) {
    Arrays.stream(Side.values()).forEach(side -> quotas.put(side, quota.get(side)));
    List<Equality> keys = Match.sharedKeys(matches);
    int count =
        keys.isEmpty()
            ? 1
            : Math.max(
                inputs.left().partitions(quota.left()), inputs.right().partitions(quota.right()));
    return pieces(Sides.of(side -> split(side, inputs.get(side), quota.get(side), keys, count)));
  }

  /**
   * The same rows, with those of some sides partitioned anew so that rows with equal keys are in
   * one piece. Every piece then meets all those of the other side.
   *
   * @return null if the rows of a key are too many for the grant
   */
  @Nullable Pieces regroup(Pieces pieces, Map<Side, Projection> keys) {
    Sides<List<Piece>> all =
        Sides.of(
            side ->
                keys.containsKey(side)
                    ? regroup(pieces, side, keys.get(side))
                    : pieces.all().get(side));
    return all.left().isEmpty() || all.right().isEmpty()
        ? null
        : new Pieces(all, pair -> Pieces.Meeting.SOME, pieces.release());
  }

  Quota quota(Side side) {
    return Objects.requireNonNull(quotas.get(side));
  }

  private List<Piece> regroup(Pieces pieces, Side side, Projection keys) {
    Quota quota = quota(side);
    int count = (int) (1.25 * pieces.all().get(side).size()) + 1;
    List<Integer> columns = IntStream.range(0, keys.types().size()).boxed().toList();
    Supplier<Router> routers =
        () -> {
          Projection.Evaluator evaluator = keys.newEvaluator(query);
          Router router = new HashRouter(keys.types(), columns, count);
          return (batch, routes) -> router.route(evaluator.evaluate(batch), routes);
        };
    BatchStore store =
        opened(
            BatchStore.split(
                query, pieces.scan(query, side, memory), types.get(side), count, routers));
    List<StoredRows> parts = IntStream.range(0, count).mapToObj(store::partition).toList();
    long excess = parts.stream().mapToLong(quota::excess).max().orElse(0);
    boolean fit = excess <= 0 || query.grant().tryClaim(Share.INPUT, memory.child(), excess);
    return fit ? parts.stream().map(this::stored).toList() : List.of();
  }

  private List<Piece> split(
      Side side, MeasuredInput input, Quota quota, List<Equality> keys, int count) {
    List<Integer> columns = keys.stream().map(key -> key.columns().get(side)).toList();
    BatchStore store =
        opened(
            keys.isEmpty()
                ? input.store()
                : input.split(count, () -> new HashRouter(types.get(side), columns, count)));

    List<Piece> pieces = new ArrayList<>();
    for (int partition = 0; partition < count; partition++) {
      for (Piece piece : cut(side, store.partition(partition), quota)) {
        partitions.put(piece, partition);
        pieces.add(piece);
      }
    }
    if (keys.isEmpty() && pieces.stream().allMatch(summaries::containsKey)) {
      store.close();
    }
    return pieces;
  }

  private List<Piece> cut(Side side, StoredRows rows, Quota quota) {
    int column = sortedBy.get(side);
    if (column < 0 || quota.fits(rows)) {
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
    if (dimension != null) {
      pieces.forEach(piece -> summarize(dimension, side, piece));
    }
    return pieces;
  }

  private void summarize(Dimension by, Side side, Piece piece) {
    try (Reservation scratch = memory.child()) {
      RangeSummary summary = RangeSummary.of(query, matches.get(0), by, side, piece.load(scratch));
      if (summary != null) {
        summaries.put(piece, summary);
      }
    }
  }

  private Pieces pieces(Sides<List<Piece>> all) {
    return new Pieces(all, this::meeting, () -> stores.forEach(BatchStore::close));
  }

  private Pieces.Meeting meeting(Sides<Piece> pair) {
    if (!Objects.equals(partitions.get(pair.left()), partitions.get(pair.right()))) {
      return Pieces.Meeting.NONE;
    }
    RangeSummary keys = dimension == null ? null : summaries.get(pair.get(dimension.keySide()));
    RangeSummary bounds =
        dimension == null ? null : summaries.get(pair.get(dimension.keySide().other()));
    if (keys == null || bounds == null) {
      boolean unbounded = matches.size() == 1 && dimension == null;
      return unbounded ? Pieces.Meeting.WITHIN_BOUNDS : Pieces.Meeting.SOME;
    } else if (matches.get(0).dimensions().size() == 1
        && keys.isWhole()
        && bounds.inner().holds(keys.outer())) {
      return matches.get(0).hasOnlyDimensions() ? Pieces.Meeting.ALL : Pieces.Meeting.WITHIN_BOUNDS;
    }
    return bounds.outer().meets(keys.outer()) ? Pieces.Meeting.SOME : Pieces.Meeting.NONE;
  }

  private BatchStore opened(BatchStore store) {
    stores.add(store);
    return store;
  }

  private List<Piece> slices(StoredRows rows, Quota quota) {
    return quota.pieces(rows).stream().map(this::stored).toList();
  }

  private Piece stored(StoredRows rows) {
    return new Piece((int) rows.rows(), rows::load, memory);
  }
}
