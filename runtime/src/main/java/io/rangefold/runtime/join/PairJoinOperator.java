package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Predicate;

/**
 * Runs a {@link JoinPlan}: reads the build side, measures it, and hands both inputs to the {@link
 * JoinStrategy} that suits them.
 */
public record PairJoinOperator(Sides<Operator> inputs, JoinPlan plan) implements Operator {
  /** The classes that {@code Tuning.strategy} may name. */
  public static List<Class<?>> strategies() {
    return List.of(JoinStrategy.class.getPermittedSubclasses());
  }

  @Override
  public List<DataType> types() {
    return plan.shape().types();
  }

  @Override
  public Source open(Query query) {
    return open(query, opened -> false);
  }

  /** Emits no row if, once the build side has been measured, something else takes the inputs. */
  Source open(Query query, Predicate<JoinInputs> takenOver) {
    Sides<Source> sources = Sides.of(side -> inputs.get(side).open(query));
    JoinPlan given = plan.given(sources);
    JoinInputs opened = new JoinInputs(query, plan.shape(), given.matches(), sources);
    Chooser<JoinStrategy> by = Chooser.of(query, JoinStrategy.class);
    BuildSide build =
        opened.readBuildSide(opened.estimate().buildSide(plan.smaller(), query.costs()));
    JoinFacts facts = new JoinFacts(given, opened.buildFacts(), opened.hasRoomForProbeSide(), null);
    Chooser.Choice<JoinStrategy> choice =
        JoinStrategy.choose(facts, by)
            .or(() -> JoinStrategy.choose(facts.with(build.order(needsKeysOnly(build.side()))), by))
            .orElseThrow();
    return takenOver.test(opened)
        ? new Relation(0).scan(query, () -> {})
        : choice.announce(query).run(given, opened);
  }

  private boolean needsKeysOnly(Side build) {
    return !plan.shape().kind().emitsPairs()
        && build == Side.RIGHT
        && plan.branches().get(0).recheck() == null;
  }
}
