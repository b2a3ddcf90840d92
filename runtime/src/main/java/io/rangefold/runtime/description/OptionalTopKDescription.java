package io.rangefold.runtime.description;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.join.PairJoinOperator;
import io.rangefold.runtime.join.Standby;
import io.rangefold.runtime.match.Sides;

/**
 * A join whose reader needs only each left row's first matches, and can pick them from all the
 * pairs. That is quicker while there are few, so the top-k join runs only if a key has many rows.
 */
public record OptionalTopKDescription(PairDescription all, TopKDescription first)
    implements JoinDescription {
  @Override
  public Operator over(Sides<Operator> inputs) {
    Standby standby = new Standby("first matches");
    PairJoinOperator pairs = all.over(inputs);
    // The keys that the first join has computed follow the columns that the second reads.
    Sides<Operator> rows = Sides.of(side -> standby.input(side, pairs.inputs().get(side).types()));
    return standby.either(standby.watch(pairs), first.over(rows));
  }
}
