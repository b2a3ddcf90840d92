package io.rangefold.runtime.join;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets a join that was planned for few pairs give way to a fold or a top-k join, so that a wrong
 * estimate costs one more pass over the build side and no more. If a key of that side has many
 * rows, the join emits nothing and leaves its inputs here. The result of its reader is then
 * discarded for the alternative's.
 */
public final class Standby {
  private final Query.Key<Handover> key = new Query.Key<>();
  private final String note;

  /** Takes the words by which EXPLAIN ANALYZE names the alternative. */
  public Standby(String note) {
    this.note = note;
  }

  /** The state of one execution. */
  private static final class Handover {
    boolean invited;
    @Nullable JoinInputs inputs;
  }

  /** The join, for the planned operator to read. */
  public Operator watch(PairJoinOperator join) {
    return new Opening(join.types(), query -> join.open(query, inputs -> takesOver(query, inputs)));
  }

  /** An input of the join, for the alternative to read. */
  public Operator input(Side side, List<DataType> types) {
    return new Opening(types, query -> requireNonNull(query.bound(key).inputs).unread(side));
  }

  /** The result of the operator that reads the join, or else of the alternative. */
  public Operator either(Operator planned, Operator alternative) {
    return new Opening(planned.types(), query -> open(query, planned, alternative));
  }

  private Source open(Query query, Operator planned, Operator alternative) {
    Handover handover = query.bound(key, Handover::new);
    handover.inputs = null;
    handover.invited = true;
    Source rows = planned.open(query);
    handover.invited = false;
    JoinInputs inputs = handover.inputs;
    if (inputs == null) {
      return rows;
    }
    rows.close();
    Phases phases = new Phases(query);
    phases.add(() -> alternative.open(query));
    return phases.open(0, inputs.memory()::close);
  }

  private boolean takesOver(Query query, JoinInputs inputs) {
    Handover handover = query.bound(key);

    if (!handover.invited || inputs.hasUniqueKeys(Side.LEFT) || inputs.hasUniqueKeys(Side.RIGHT)) {
      return false;
    }
    BuildSide build = inputs.build();
    int longest = build.isInMemory() ? build.longestCluster() : Integer.MAX_VALUE;
    if (longest < query.threshold(Threshold.STANDBY_CLUSTER_ROWS)) {
      return false;
    }
    query
        .counters()
        .note(
            note
                + " after all, because "
                + (build.isInMemory()
                    ? "one key has " + longest + " rows"
                    : "the build side does not fit in memory"));
    build.dropOrder();
    inputs.memory().settle();
    handover.inputs = inputs;
    return true;
  }

  private record Opening(List<DataType> types, Function<Query, Source> opener) implements Operator {
    @Override
    public Source open(Query query) {
      return opener.apply(query);
    }
  }
}
