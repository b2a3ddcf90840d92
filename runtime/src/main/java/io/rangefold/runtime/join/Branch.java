package io.rangefold.runtime.join;

import io.rangefold.runtime.match.Match;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of the alternatives of a join's condition, which no pair satisfies two of.
 *
 * @param residual what a pair must pass besides the match
 * @param recheck the match's dimensions and the residual together, for pairs that were found by
 *     their equalities alone; null if there is neither, or if the join is top-k
 * @param cases disjoint branches with the same pairs, which search for what this one's residual
 *     would test; or none
 */
public record Branch(
    Match match, @Nullable Residual residual, @Nullable Residual recheck, List<Branch> cases)
    implements Serializable {

  /** Whether there are bounds to search, of its own or in its cases. */
  boolean hasBounds() {
    return !match.dimensions().isEmpty() || !cases.isEmpty();
  }

  /** Its cases or, if it has none, itself. */
  List<Branch> searched() {
    return cases.isEmpty() ? List.of(this) : cases;
  }

  /** Its own match, and those of its cases. */
  Stream<Match> matches() {
    return Stream.concat(Stream.of(match), cases.stream().map(Branch::match));
  }
}
