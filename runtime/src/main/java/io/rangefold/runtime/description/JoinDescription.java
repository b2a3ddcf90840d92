package io.rangefold.runtime.description;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.match.Sides;
import java.io.Serializable;

/**
 * All that the runtime needs to run a join, except its inputs. It is immutable, and refers to no
 * planner and no rows. Its leaves are the projections and conditions that its host compiled, so it
 * can be sent to another JVM if they are serialisable.
 */
public sealed interface JoinDescription extends Serializable
    permits PairDescription, TopKDescription, OptionalTopKDescription, FoldDescription {
  /** The operator that joins these inputs, which have the columns of the planned ones. */
  Operator over(Sides<Operator> inputs);
}
