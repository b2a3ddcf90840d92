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
 * slices of one group each. DISTINCT asks only which folded rows match any row of the group, and a
 * quantile how many matches each row has. The first slice that has a pair finds that out for them
 * all.
 */
final class SlicedGroups {
  private final Map<Piece, List<Piece>> slices = new HashMap<>();

  /** All the slices of the group of which a piece is one, or none for a piece of whole groups. */
  List<Piece> of(Piece piece) {
    return slices.getOrDefault(piece, List.of());
  }

  /**
   * The row of a slice that takes its group's state over some folded rows. It is -1 if the slice
   * has no pair with them, or an earlier one has.
   */
  static int owner(KeptPiece slice, List<Piece> folded) {
    int row = matchedRow(slice, folded);
    // The nearest come first, so that all the slices together ask each one once at most.
    for (int i = slice.slices().indexOf(slice.piece) - 1; row >= 0 && i >= 0; i--) {
      try (Reservation memory = slice.memory.child()) {
        row = matchedRow(slice.sibling(slice.slices().get(i), memory), folded) < 0 ? row : -1;
      }
    }
    return row;
  }

  /** Returns null if the plan needs whole groups, or if a key fails on a row. */
  @Nullable Pieces cut(FoldInputs inputs, Pieces pieces) {
    FoldPlan plan = inputs.plan;
    Projection keys = plan.keys().get(plan.kept());
    List<Integer> keyColumns =
        IntStream.range(0, keys.types().size()).mapToObj(keys::inputOf).toList();
    if (!keyColumns.containsAll(plan.sharedColumns())
        || plan.countedAlone().contains(plan.kept())) {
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
      group.forEach(slice -> slices.put(slice, group));
    }
    return pieces;
  }

  private static int matchedRow(KeptPiece slice, List<Piece> folded) {
    int rows = slice.rows.rows();
    int first = -1;
    for (int i = 0; first < 0 && i < folded.size(); i++) {
      try (Reservation memory = slice.memory.child()) {
        boolean[] matched = memory.flags(rows);
        slice.forEachLayer(
            slice.plan.folds().get(0),
            folded.get(i).load(memory),
            layer -> layer.markMatched(slice.plan.kept(), matched));
        first = IntStream.range(0, rows).filter(row -> matched[row]).findFirst().orElse(-1);
      }
    }
    return first;
  }
}
