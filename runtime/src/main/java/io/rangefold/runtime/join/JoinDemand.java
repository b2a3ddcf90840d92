package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a join allocates for each row of its inputs, besides the row, when it holds both.
 *
 * @param gatherer what the rows of one side keep while the pieces of the other pass, if anything
 */
public record JoinDemand(Sides<WorkingSet> work, @Nullable Gatherer gatherer) {
  /** For clusters, sorted keys and ranges. */
  private static final int LAYER_BYTES = 32;

  /** For each further order, and the walks of its range tree. */
  private static final int TREE_BYTES = 48;

  /** For ranking keys and bounds that are longer than a word. */
  private static final WorkingSet RANKS = new WorkingSet(64, 1);

  /**
   * The side whose rows keep results from each piece of the other.
   *
   * @param strings how many strings of the other side such a row may keep
   */
  public record Gatherer(Side side, long bytesPerRow, int strings) {}

  /**
   * What finding the pairs of some matches takes.
   *
   * @param types of the columns that are copied into the order of a layer
   */
  public static JoinDemand of(Sides<List<DataType>> types, List<Match> matches) {
    return new JoinDemand(
        Sides.of(
            side ->
                matches.stream()
                    .map(match -> ofMatch(match, side))
                    .max(Comparator.comparingLong(WorkingSet::bytesPerRow))
                    .orElse(WorkingSet.NONE)
                    .plus(ofHeld(types.get(side)))),
        null);
  }

  /** What the side that is read first takes, even if the other then streams past it. */
  static WorkingSet ofHeld(List<DataType> types) {
    return WorkingSet.of(LAYER_BYTES + Quota.rowBytes(types));
  }

  /** What the outputs of a projection take, unless they merely repeat its inputs. */
  public static WorkingSet ofComputed(Projection terms) {
    List<DataType> computed = terms.computed().stream().map(terms.types()::get).toList();
    boolean text = computed.stream().anyMatch(DataType::isVariableSize);
    return new WorkingSet(Quota.rowBytes(computed), text ? 2 : 0);
  }

  private static WorkingSet ofMatch(Match match, Side side) {
    Projection terms = match.terms().get(side);
    long trees = (long) Math.max(0, match.dimensions().size() - 1) + match.exclusions().size();
    WorkingSet work = ofComputed(terms).plus(trees * TREE_BYTES);
    return terms.types().stream().allMatch(DataType::isOneWord) ? work : work.plus(RANKS);
  }

  /**
   * What a side takes if the other is in pieces.
   *
   * @param stringBytes the size to allow for a string of the other side
   */
  WorkingSet besidePieces(Side side, LongSupplier stringBytes) {
    if (gatherer == null || gatherer.side != side) {
      return work.get(side);
    }
    // The old copies of the strings are dropped only once the new ones have been made.
    long text = gatherer.strings == 0 ? 0 : 2L * gatherer.strings * stringBytes.getAsLong();
    return work.get(side).plus(gatherer.bytesPerRow + text);
  }
}
