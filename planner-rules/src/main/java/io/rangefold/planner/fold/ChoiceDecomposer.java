package io.rangefold.planner.fold;

import static io.rangefold.planner.fold.PartialCollector.placeOf;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.CaseArm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Repetition;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.RowChoice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;

/**
 * Takes apart a {@link RowChoice} whose arguments read both sides. For one kept row, a key of its
 * own side is a constant, and a difference rises or falls with its folded term. So a partial
 * chooses the folded row, and the call's arguments are computed from that one pair.
 *
 * <pre>
 * FIRST(b.v - a.v ORDER BY a.g, a.k - b.k)    partial: (b.v, b.k) of the first row by b.k DESC
 * </pre>
 *
 * A key such as {@code ABS(a.k - b.k)} is first split into arms, each of which chooses a row.
 */
record ChoiceDecomposer(
    JoinScope scope, JoinSide kept, PartialCollector partials, RowChoice choice) {

  /** The arguments for the pairs that satisfy some conditions. */
  record Arm(List<RexNode> conditions, List<RexNode> arguments) {}

  /** The cases into which the pairs that satisfy some conditions must be divided, if any. */
  List<Arm> arms(List<RexNode> conditions, List<RexNode> arguments) {
    Piecewise pairs =
        new Piecewise(scope, kept, List.of())
            .given(List.of(partials.condition()))
            .given(conditions);
    for (int i = 0; i < arguments.size(); i++) {
      List<Arm> arms = new ArrayList<>();
      for (CaseArm arm : armsOf(i, pairs, arguments)) {
        List<RexNode> changed = new ArrayList<>(arguments);
        changed.set(i, scope.like(arguments.get(i), arm.value()));
        arms.add(new Arm(Expressions.concat(conditions, arm.conditions()), changed));
      }
      if (!arms.isEmpty()) {
        return arms;
      }
    }
    return List.of();
  }

  /** The part for the pairs of a set whose folded rows pass some tests. */
  Repetition part(int pairSet, List<RexNode> tests, List<RexNode> arguments) throws NotFoldable {
    List<RexNode> row = new ArrayList<>(List.of(presence(tests, arguments)));
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation key : choice.keys()) {
      RexNode value = arguments.get(key.getFieldIndex());
      if (scope.reads(value, kept.other())) {
        Addend term = foldedTerm(key, arguments);
        order.add(
            key.withFieldIndex(placeOf(scope.onlyIf(tests, term.value()), row))
                .withDirection(term.negated() ? key.direction.reverse() : key.direction));
      }
    }
    // Plain columns cannot fail on a row that is not chosen, and the rest is computed from them.
    Map<Integer, Integer> places = new HashMap<>();
    foldedColumns(arguments).forEach(column -> places.put(column.getIndex(), placeOf(column, row)));
    RowChoice operator = new RowChoice(choice.getName(), 1, 0, order, choice.pick());
    int partial =
        partials.add(pairSet, new Partial(operator, row, nullable(row.get(0).getType()), false));
    Map<Integer, RexNode> chosen = new HashMap<>();
    places.forEach(
        (column, place) ->
            chosen.put(
                column,
                partials.expose(pairSet, partial, place, nullable(row.get(place).getType()))));
    RexNode found = scope.call(IS_NOT_NULL, partials.expose(pairSet, partial));
    return new Repetition(
        pairSet,
        partials.count(pairSet, List.of()),
        Expressions.replace(arguments, chosen).stream()
            .map(argument -> scope.onlyIf(List.of(found), argument))
            .toList());
  }

  private List<CaseArm> armsOf(int place, Piecewise pairs, List<RexNode> arguments) {
    RexNode argument = arguments.get(place);
    RelFieldCollation key =
        choice.keys().stream().filter(each -> each.getFieldIndex() == place).findAny().orElse(null);
    boolean required = place < choice.required();
    if (key == null && !(required && nullSources(argument).stream().anyMatch(scope::isMixed))) {
      return List.of();
    }
    List<CaseArm> arms = pairs.cases(argument);
    arms = arms.isEmpty() ? pairs.pieces(argument) : arms;
    return arms.isEmpty() && key != null && !required && isTieBroken(key, arguments)
        ? byKeptNull(argument, pairs)
        : arms;
  }

  /** Where the kept term of a key is NULL, all pairs tie, and the later keys decide. */
  private List<CaseArm> byKeptNull(RexNode key, Piecewise pairs) {
    for (RexNode source : scope.isMixed(key) ? nullSources(key) : List.<RexNode>of()) {
      if (scope.isWithin(source, kept) && !pairs.isPresent(source)) {
        return List.of(
            new CaseArm(List.of(scope.call(IS_NOT_NULL, source)), key),
            new CaseArm(
                List.of(scope.call(IS_NULL, source)),
                scope.rex().makeNullLiteral(nullable(key.getType()))));
      }
    }
    return List.of();
  }

  /** Whether a later key can tell apart the matches of one kept row. */
  private boolean isTieBroken(RelFieldCollation key, List<RexNode> arguments) {
    return choice.keys().stream()
        .skip(choice.keys().indexOf(key) + 1L)
        .anyMatch(later -> scope.reads(arguments.get(later.getFieldIndex()), kept.other()));
  }

  /** The term that a key follows. Rounding makes ties, so it is allowed only if any will do. */
  private Addend foldedTerm(RelFieldCollation key, List<RexNode> arguments) throws NotFoldable {
    RexNode value = arguments.get(key.getFieldIndex());
    List<Addend> terms =
        (isTieBroken(key, arguments)
                ? Addend.of(scope, value, node -> !scope.isMixed(node))
                : Addend.ofRounded(scope, value, node -> !scope.isMixed(node)))
            .stream().filter(addend -> scope.reads(addend.value(), kept.other())).toList();
    if (terms.size() != 1 || scope.isMixed(terms.get(0).value())) {
      throw new NotFoldable("a sort key of " + choice + " that mixes both sides");
    }
    return terms.get(0);
  }

  /** TRUE for the folded rows that can be chosen, and else NULL. */
  private RexNode presence(List<RexNode> tests, List<RexNode> arguments) throws NotFoldable {
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode argument : arguments.subList(0, choice.required())) {
      for (RexNode source : nullSources(argument)) {
        if (scope.isMixed(source)) {
          throw new NotFoldable("an argument of " + choice + " that mixes both sides");
        } else if (scope.reads(source, kept.other())) {
          conditions.add(scope.call(IS_NOT_NULL, source));
        }
      }
    }
    return scope.onlyIf(tests, scope.onlyIf(conditions, scope.rex().makeLiteral(true)));
  }

  /** As {@link JoinScope#nullSources}, but also through strict functions of both sides. */
  private List<RexNode> nullSources(RexNode value) {
    List<RexNode> sources = new ArrayList<>();
    for (RexNode source : JoinScope.nullSources(value)) {
      if (source instanceof RexCall call && scope.isMixed(call) && isStrict(call)) {
        call.getOperands().forEach(operand -> sources.addAll(nullSources(operand)));
      } else {
        sources.add(source);
      }
    }
    return sources;
  }

  /** Whether a call is NULL if an operand is, and only then. */
  private boolean isStrict(RexCall call) {
    if (!call.isA(SqlKind.OTHER_FUNCTION)) {
      return false;
    }
    List<RexInputRef> present =
        call.getOperands().stream()
            .map(operand -> new RexInputRef(0, withNullability(operand.getType(), false)))
            .toList();
    return Strong.policy(call) == Strong.Policy.ANY
        && !scope.rex().deriveReturnType(call.getOperator(), present).isNullable();
  }

  private List<RexInputRef> foldedColumns(List<RexNode> arguments) {
    List<RexInputRef> columns = new ArrayList<>();
    new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef column) {
        if (scope.reads(column, kept.other())) {
          columns.add(column);
        }
        return column;
      }
    }.visitList(arguments, new ArrayList<>());
    return columns;
  }

  private RelDataType nullable(RelDataType type) {
    return withNullability(type, true);
  }

  private RelDataType withNullability(RelDataType type, boolean nullable) {
    return scope.rex().getTypeFactory().createTypeWithNullability(type, nullable);
  }
}
