package io.rangefold.runtime.fold;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a kept side in which a group is too large for one piece into pieces of whole groups, and
 * slices of one group each. DISTINCT asks only which folded rows match any row of the group, and a quantile how many matches each row has. The first slice that has a pair finds that out for them all.
 */
final class SlicedGroups {
  private final Map<Piece, Slice> slices = new HashMap<>();

  /**
   * What a slice does for its group.
   *
   * @param row the one that takes the group's state, or -1 if another slice has that
   * @param others the slices whose pairs it must see too
   */
  record Slice(int row, List<Piece> others) {}

  /** Null for a piece of whole groups. */
  @Nullable Slice of(Piece piece) {
    return slices.get(piece);
  }

  /** Returns null if the plan needs whole groups, or if a key fails on a row. */
  @Nullable Pieces cut(FoldInputs inputs, Pieces pieces) {
    FoldPlan plan = inputs.plan;
    Projection keys = plan.keys().get(plan.kept());
    List<Integer> keyColumns = IntStream.range(0, keys.types().size()).mapToObj(keys::inputOf).toList();
    if (!keyColumns.containsAll(plan.sharedColumns()) || plan.hasFoldedKeys() || plan.countedAlone().contains(plan.kept())) {
      return null;
    } else if (keyColumns.isEmpty()) {
      return assign(inputs, pieces, List.of(pieces.all().get(plan.kept())), () -> {});
    }
    SideSplit split = RangefoldException.unlessDataError(() -> byKeys(inputs, pieces));
    return split == null
        ? null
        : assign(
            inputs,
            pieces,
            split.ranges().stream().map(SideSplit.KeyRange::pieces).toList(),
            split::close);
  }

  private static SideSplit byKeys(FoldInputs inputs, Pieces pieces) {
    Side kept = inputs.plan.kept();
    Projection keys = inputs.plan.keys().get(kept);
    return new SideSplit(
        inputs,
        kept,
        pieces.all().get(kept),
        keys.types(),
        (rows, memory) -> {
          boolean[] all = memory.flags(rows.rows());
          Arrays.fill(all, true);
          return Terms.evaluate(inputs.query, keys, rows, () -> all, memory);
        },
        inputs.join.memory());
  }

  private Pieces assign(FoldInputs inputs, Pieces old, List<List<Piece>> ranges, Runnable release) {
    inputs.query.counters().note("large groups in slices");
    Side kept = inputs.plan.kept();
    Pieces pieces =
        new Pieces(
            Sides.of(
                kept, ranges.stream().flatMap(List::stream).toList(), old.all().get(kept.other())),
            pair -> Pieces.Meeting.SOME,
            () -> {
              release.run();
              old.release().run();
            });
    for (List<Piece> group : ranges.stream().filter(range -> range.size() > 1).toList()) {
      boolean taken = false;
      for (int i = 0; i < group.size(); i++) {
        int row = taken ? -1 : firstMatched(inputs, pieces, group.get(i));
        slices.put(
            group.get(i), new Slice(row, row < 0 ? List.of() : group.subList(i + 1, group.size())));
        taken |= row >= 0;
      }
    }
    return pieces;
  }

  private static int firstMatched(FoldInputs inputs, Pieces pieces, Piece slice) {
    try (Reservation memory = inputs.join.memory().child()) {
      boolean[] matched = memory.flags(slice.rows());
      new KeptPiece(inputs, pieces, slice, memory)
          .markMatched(inputs.plan.kept(), partner -> matched);
      return IntStream.range(0, slice.rows()).filter(row -> matched[row]).findFirst().orElse(-1);
    }
  }
}
