package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;
import static io.rangefold.planner.plan.AggregateTrait.IDEMPOTENT;
import static io.rangefold.planner.plan.AggregateTrait.LINEAR;
import static io.rangefold.planner.plan.AggregateTrait.MAXIMUM;
import static io.rangefold.planner.plan.AggregateTrait.MERGES;
import static io.rangefold.planner.plan.AggregateTrait.MINIMUM;
import static io.rangefold.planner.plan.AggregateTrait.MOMENTS;
import static io.rangefold.planner.plan.AggregateTrait.QUANTILE;

import io.rangefold.planner.condition.CaseArm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Product;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Takes one aggregate call apart into parts that each need only one side at a time. */
final class CallDecomposer {
  private static final int MAX_ARMS = 32;

  private final JoinScope scope;
  private final JoinSide kept;
  private final PartialCollector partials;
  private final AggregateCall call;
  private final SqlAggFunction function;
  private final Folding.Split split;
  private final List<Part> parts = new ArrayList<>();
  private int armsLeft = MAX_ARMS;
  private @Nullable QuantileDecomposer quantile;

  CallDecomposer(
      JoinScope scope,
      JoinSide kept,
      PartialCollector partials,
      AggregateCall call,
      Folding.Split split) {
    this.scope = scope;
    this.kept = kept;
    this.partials = partials;
    this.call = call;
    this.split = split;
    function = call.getAggregation();
  }

  static boolean countsDistinct(AggregateCall call) {
    return call.isDistinct() && !IDEMPOTENT.holdsFor(call);
  }

  /** The parts of the call over the pairs that pass its filter. */
  List<Part> of(List<RexNode> filter, List<RexNode> arguments) throws NotFoldable {
    if (QUANTILE.holdsFor(call)) {
      quantile = QuantileDecomposer.of(scope, kept, call, arguments);
    } else if (!MERGES.holdsFor(call)) {
      throw new NotFoldable(function + ", whose partial results do not merge");
    } else if (!call.getCollation().getFieldCollations().isEmpty()) {
      throw new NotFoldable(function + " with ORDER BY");
    }
    NotFoldable.ifVolatile(Expressions.concat(filter, arguments), "an argument of " + function);
    if (countsDistinct(call)) {
      DistinctArguments own = DistinctArguments.of(scope, filter, arguments);
      if (!own.areInterchangeable(call)) {
        throw new NotFoldable(function + "(DISTINCT) of intervals");
      }
      add(own.filter(), own.values());
    } else {
      add(filter, quantile == null ? arguments : QuantileDecomposer.values(arguments));
    }
    if (countsDistinct(call) && parts.size() > 1) {
      throw new NotFoldable(
          function + "(DISTINCT) of a CASE over both sides that has several values");
    } else if (quantile != null && parts.size() > 1) {
      throw mixed();
    }
    return parts;
  }

  private void add(List<RexNode> conditions, List<RexNode> arguments) throws NotFoldable {
    CallScope pairs = new CallScope(scope, kept, partials, split, call, conditions);
    RexNode only = arguments.size() == 1 ? arguments.get(0) : null;
    if (function instanceof RowChoice choice && addArms(pairs, arguments, choice)) {
      return;
    } else if (only != null && JoinScope.isAlwaysNull(only)) {
      return;
    } else if (only != null && scope.isMixed(only) && addMixed(pairs, only)) {
      return;
    }
    Selection selection = pairs.select();
    boolean readsKept = arguments.stream().anyMatch(argument -> scope.reads(argument, kept));

    if (quantile != null) {
      Partial partial = quantile.partial(partials.pairWidth(), selection.tests(), arguments, split);
      parts.add(whole(selection, partials.add(selection.pairSet(), partial)));
    } else if (countsDistinct(call)) {
      parts.add(distinct(selection, arguments, readsKept));
    } else if (arguments.isEmpty()) {
      parts.add(whole(selection, selection.count()));
    } else if (arguments.stream().noneMatch(pairs::readsFolded)) {
      parts.add(selection.repeat(arguments));
    } else if (!readsKept) {
      parts.add(whole(selection, selection.add(function, arguments, call.getType())));
    } else if (MOMENTS.holdsFor(call)) {
      Part shifted = new Statistics(pairs).of(arguments);
      if (shifted == null) {
        throw mixed();
      }
      parts.add(shifted);
    } else if (function instanceof RowChoice choice) {
      parts.addAll(new ChoiceDecomposer(pairs, choice).parts(selection, arguments));
    } else {
      throw mixed();
    }
  }

  /**
   * Adds an argument that reads both sides, and says whether it could. A CASE goes first, since it
   * may guard its values. Other arms cost a fold each, and are the last resort.
   */
  private boolean addMixed(CallScope pairs, RexNode argument) throws NotFoldable {
    if (addCases(pairs, pairs.pieces().cases(argument)) || addCases(pairs, outcomes(argument))) {
      return true;
    } else if (quantile != null && MonotoneArgument.of(scope, kept.other(), argument) != null) {
      return false;
    }
    if (MINIMUM.holdsFor(call)
        ? ScalarTrait.LEAST.holdsFor(argument)
        : MAXIMUM.holdsFor(call) && ScalarTrait.GREATEST.holdsFor(argument)) {
      // The least of the lesser of two values is the lesser of their least, so arms may overlap.
      return addCases(
          pairs,
          ((RexCall) argument)
              .operands.stream().map(each -> new CaseArm(List.of(), each)).toList());
    }
    List<Part> own = null;
    if (MINIMUM.holdsFor(call) || MAXIMUM.holdsFor(call)) {
      own = new Extremes(pairs).of(argument);
    } else if (LINEAR.holdsFor(call) && !call.isDistinct()) {
      own = Sums.of(pairs, argument);
    }
    if (own == null) {
      return addCases(pairs, pairs.pieces().pieces(argument));
    }
    parts.addAll(own);
    return true;
  }

  /** Each arm is an aggregate of its own, over the pairs that reach it. */
  private boolean addCases(CallScope pairs, List<CaseArm> arms) throws NotFoldable {
    countArms(arms.size());
    for (CaseArm arm : arms) {
      add(Expressions.concat(pairs.conditions(), arm.conditions()), List.of(arm.value()));
    }
    return !arms.isEmpty();
  }

  private boolean addArms(CallScope pairs, List<RexNode> arguments, RowChoice choice)
      throws NotFoldable {
    List<ChoiceDecomposer.Arm> arms = new ChoiceDecomposer(pairs, choice).arms(arguments);
    countArms(arms.size());
    for (ChoiceDecomposer.Arm arm : arms) {
      add(arm.conditions(), arm.arguments());
    }
    return !arms.isEmpty();
  }

  private void countArms(int arms) throws NotFoldable {
    armsLeft -= arms;
    if (armsLeft < 0) {
      throw new NotFoldable("an argument of " + function + " with over " + MAX_ARMS + " cases");
    }
  }

  /** The arms of a comparison, which may have been cast to a number; else none. */
  private List<CaseArm> outcomes(RexNode argument) {
    RexNode inner = argument.isA(SqlKind.CAST) ? operand(argument, 0) : argument;
    return inner.isA(SqlKind.BINARY_COMPARISON)
        ? List.of(outcome(argument, inner, true), outcome(argument, inner, false))
        : List.of();
  }

  private CaseArm outcome(RexNode argument, RexNode comparison, boolean holds) {
    return new CaseArm(
        List.of(holds ? comparison : scope.complement(comparison)),
        scope.like(argument, scope.rex().makeLiteral(holds)));
  }

  private Part distinct(Selection selection, List<RexNode> arguments, boolean readsKept)
      throws NotFoldable {
    if (readsKept) {
      throw new NotFoldable(function + "(DISTINCT) of values from both sides");
    }
    Partial partial = selection.partial(function, arguments, call.getType());
    return whole(
        selection,
        partials.add(
            selection.pairSet(), new Partial(function, partial.arguments(), partial.type(), true)));
  }

  private NotFoldable mixed() {
    return new NotFoldable("an argument of " + function + " that mixes both sides");
  }

  private static Part whole(Selection selection, int partial) {
    return new Product(selection.pairSet(), partial, List.of());
  }
}
