package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import java.io.Serializable;
import java.util.List;

/**
 * A join that emits its pairs, or the left rows that have or lack one.
 *
 * @param smaller the input that the planner expects to be smaller
 */
public record JoinPlan(JoinShape shape, List<Branch> branches, Side smaller)
    implements Serializable {
  /** The same plan, with what these sources make certain. See {@link Match#given}. */
  public JoinPlan given(Sides<Source> sources) {
    List<Branch> known =
        branches.stream()
            .map(
                each ->
                    new Branch(
                        each.match().given(sources), each.residual(), each.recheck(), each.cases()))
            .toList();
    return new JoinPlan(shape, known, smaller);
  }

  public List<Match> matches() {
    return branches.stream().map(Branch::match).toList();
  }
}
