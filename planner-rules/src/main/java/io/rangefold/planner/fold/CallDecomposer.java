package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;
import static io.rangefold.planner.plan.AggregateTrait.COUNTS;
import static io.rangefold.planner.plan.AggregateTrait.IDEMPOTENT;
import static io.rangefold.planner.plan.AggregateTrait.LINEAR;
import static io.rangefold.planner.plan.AggregateTrait.MAXIMUM;
import static io.rangefold.planner.plan.AggregateTrait.MERGES;
import static io.rangefold.planner.plan.AggregateTrait.MINIMUM;
import static io.rangefold.planner.plan.AggregateTrait.QUANTILE;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.CaseArm;
import io.rangefold.planner.condition.Dimension;
import io.rangefold.planner.condition.DisjointForm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Polynomial;
import io.rangefold.planner.fold.Folding.Product;
import io.rangefold.planner.fold.Folding.Repetition;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.RowChoice;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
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

  /** The pairs of a fold whose folded rows pass some tests. */
  private record Selection(int pairSet, List<RexNode> tests) {}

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
    add(filter, quantile == null ? arguments : arguments.subList(0, 1));
    if (countsDistinct(call) && parts.size() > 1) {
      throw new NotFoldable(function + "(DISTINCT) of a CASE over both sides");
    } else if (quantile != null && parts.size() > 1) {
      throw mixed();
    }
    return parts;
  }

  private void add(List<RexNode> conditions, List<RexNode> arguments) throws NotFoldable {
    RexNode only = arguments.size() == 1 ? arguments.get(0) : null;
    if (function instanceof RowChoice choice && addArms(conditions, arguments, choice)) {
      return;
    } else if (only != null && scope.isMixed(only) && addCases(conditions, only)) {
      return;
    } else if (only != null
        && JoinScope.nullSources(only).stream()
            .anyMatch(source -> RexUtil.isNullLiteral(source, true))) {
      return;
    }
    List<RexNode> conjuncts = DisjointForm.conjuncts(scope, conditions);
    // A test that can fail may rely on one of the fold's, so it must be evaluated with the
    // arguments.
    List<RexNode> tests =
        conjuncts.stream().filter(conjunct -> scope.isWithin(conjunct, kept.other())).toList();
    List<RexNode> further =
        conjuncts.stream().filter(conjunct -> !tests.contains(conjunct)).toList();
    // Likewise a key or a bound that can fail may rely on a test, which the fold then needs too.
    Selection selection =
        new Selection(
            partials.where(further.stream().anyMatch(this::needsGuard) ? conjuncts : further),
            tests);
    boolean readsKept = arguments.stream().anyMatch(argument -> scope.reads(argument, kept));
    boolean readsFolded =
        arguments.stream().anyMatch(argument -> scope.reads(argument, kept.other()));
    if (quantile != null) {
      Partial partial = quantile.partial(partials.pairWidth(), tests, arguments.get(0), split);
      parts.add(whole(selection, partials.add(selection.pairSet, partial)));
    } else if (countsDistinct(call)) {
      parts.add(distinct(selection, arguments, readsKept));
    } else if (arguments.isEmpty()) {
      parts.add(whole(selection, partials.count(selection.pairSet, tests)));
    } else if (!readsFolded) {
      parts.add(repetition(selection, arguments));
    } else if (!readsKept) {
      parts.add(
          whole(
              selection,
              partials.add(
                  selection.pairSet, partial(selection, function, arguments, call.getType()))));
    } else if (function instanceof RowChoice choice) {
      parts.add(
          new ChoiceDecomposer(scope, kept, partials, choice)
              .part(selection.pairSet, tests, arguments));
    } else if (only != null && (MINIMUM.holdsFor(call) || MAXIMUM.holdsFor(call))) {
      parts.add(extremeOfSum(selection, only));
    } else if (only != null && LINEAR.holdsFor(call)) {
      parts.add(polynomial(selection, only));
      noteDates(conjuncts, only);
    } else {
      throw mixed();
    }
  }

  /** Arithmetic of the kept side, as in {@code a.ts - 5}, is not worth a fold for each test. */
  private boolean needsGuard(RexNode expression) {
    if (scope.isMixed(expression)) {
      return ((RexCall) expression).getOperands().stream().anyMatch(this::needsGuard);
    }
    return !Risk.of(expression)
        .atMost(scope.isWithin(expression, kept) ? Risk.OVERFLOW : Risk.NONE);
  }

  /** Each arm of a CASE is an aggregate of its own, over the pairs that reach it. */
  private boolean addCases(List<RexNode> conditions, RexNode argument) throws NotFoldable {
    RexNode inner = argument.isA(SqlKind.CAST) ? operand(argument, 0) : argument;
    Piecewise pieces =
        new Piecewise(scope, kept, List.of())
            .given(List.of(partials.condition()))
            .given(conditions);
    List<CaseArm> arms = pieces.cases(argument);
    arms = arms.isEmpty() ? pieces.pieces(argument) : arms;
    if (arms.isEmpty() && inner.isA(SqlKind.BINARY_COMPARISON)) {
      arms = List.of(outcome(argument, inner, true), outcome(argument, inner, false));
    }
    countArms(arms.size());
    for (CaseArm arm : arms) {
      add(Expressions.concat(conditions, arm.conditions()), List.of(arm.value()));
    }
    return !arms.isEmpty();
  }

  private boolean addArms(List<RexNode> conditions, List<RexNode> arguments, RowChoice choice)
      throws NotFoldable {
    List<ChoiceDecomposer.Arm> arms =
        new ChoiceDecomposer(scope, kept, partials, choice).arms(conditions, arguments);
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

  private CaseArm outcome(RexNode argument, RexNode comparison, boolean holds) {
    return new CaseArm(
        List.of(holds ? comparison : scope.complement(comparison)),
        scope.like(argument, scope.rex().makeLiteral(holds)));
  }

  private Part distinct(Selection selection, List<RexNode> arguments, boolean readsKept)
      throws NotFoldable {
    List<Branch> branches = partials.all().get(selection.pairSet).branches();
    List<Dimension> dimensions = branches.get(0).dimensions();
    if (!COUNTS.holdsFor(call) || arguments.size() != 1 || readsKept) {
      throw new NotFoldable(function + "(DISTINCT) other than a count of one side's values");
    } else if (branches.size() > 1
        || dimensions.size() > 1
        || !branches.get(0).exclusions().isEmpty()
        || dimensions.stream().anyMatch(Dimension::isRounded)) {
      throw new NotFoldable("COUNT(DISTINCT) over more than one range");
    }
    Partial partial = partial(selection, function, arguments, call.getType());
    return whole(
        selection,
        partials.add(
            selection.pairSet, new Partial(function, partial.arguments(), partial.type(), true)));
  }

  private Repetition repetition(Selection selection, List<RexNode> arguments) {
    return new Repetition(
        selection.pairSet,
        partials.count(selection.pairSet, selection.tests),
        arguments.stream().map(argument -> guarded(selection, argument)).toList());
  }

  /** The least of {@code t.ts - a.ts} is the least {@code t.ts}, less {@code a.ts}. */
  private Part extremeOfSum(Selection selection, RexNode argument) throws NotFoldable {
    List<Addend> moving =
        Addend.ofRounded(scope, argument, node -> !scope.isMixed(node)).stream()
            .filter(addend -> scope.reads(addend.value(), kept.other()))
            .toList();
    if (moving.size() != 1 || scope.isMixed(moving.get(0).value())) {
      throw mixed();
    }
    RexNode value = moving.get(0).value();
    SqlAggFunction extreme =
        MAXIMUM.holdsFor(call) != moving.get(0).negated()
            ? SqlStdOperatorTable.MAX
            : SqlStdOperatorTable.MIN;
    RexNode best =
        partials.expose(
            selection.pairSet,
            partials.add(
                selection.pairSet,
                partial(selection, extreme, List.of(value), nullable(value.getType()))));
    RexNode shifted =
        argument.accept(
            new RexShuttle() {
              @Override
              public RexNode visitInputRef(RexInputRef ref) {
                return ref.equals(value) ? best : ref;
              }

              @Override
              public RexNode visitCall(RexCall node) {
                return node.equals(value)
                    ? best
                    : node.clone(nullable(node.getType()), visitList(node.getOperands()));
              }
            });
    return repetition(selection, List.of(shifted));
  }

  private Part polynomial(Selection selection, RexNode argument) throws NotFoldable {
    List<Monomials.Term> terms = new Monomials(scope, kept).of(argument, COUNTS.holdsFor(call));
    if (terms == null) {
      throw mixed();
    }
    List<Product> products = new ArrayList<>();
    for (Monomials.Term term : terms) {
      int partial =
          partials.add(
              selection.pairSet,
              partial(selection, function, List.of(term.value()), call.getType()));
      products.add(
          new Product(
              partial, term.factors().stream().map(factor -> guarded(selection, factor)).toList()));
      if (SqlTypeUtil.isApproximateNumeric(term.value().getType())) {
        split.doubles().add(term.value());
        split.doubles().addAll(term.factors());
      }
    }
    return new Polynomial(selection.pairSet, products);
  }

  private void noteDates(List<RexNode> conjuncts, RexNode argument) {
    if (COUNTS.holdsFor(call)) {
      return;
    }
    for (RexNode days : new Monomials(scope, kept).dates(argument)) {
      JoinSide side = scope.isWithin(days, kept) ? kept : kept.other();
      List<RexNode> tests = conjuncts.stream().filter(test -> scope.isWithin(test, side)).toList();
      split.dates().add(scope.onlyIf(tests, days));
    }
  }

  /** A kept row may have matches and yet none in this selection, and must not fail then. */
  private RexNode guarded(Selection selection, RexNode term) {
    if (Risk.isSafe(term) || (selection.pairSet == 0 && selection.tests.isEmpty())) {
      return term;
    }
    RexNode pairs =
        partials.expose(selection.pairSet, partials.count(selection.pairSet, selection.tests));
    RexNode any =
        scope.call(
            SqlStdOperatorTable.GREATER_THAN, pairs, scope.rex().makeZeroLiteral(pairs.getType()));
    return scope.onlyIf(List.of(any), term);
  }

  private Partial partial(
      Selection selection, SqlAggFunction aggregate, List<RexNode> arguments, RelDataType type) {
    return new Partial(
        aggregate,
        arguments.stream().map(argument -> scope.onlyIf(selection.tests, argument)).toList(),
        type,
        false);
  }

  private static Part whole(Selection selection, int partial) {
    return new Polynomial(selection.pairSet, List.of(new Product(partial, List.of())));
  }

  private RelDataType nullable(RelDataType type) {
    return scope.rex().getTypeFactory().createTypeWithNullability(type, true);
  }

  private NotFoldable mixed() {
    return new NotFoldable("an argument of " + function + " that mixes both sides");
  }
}
