package io.rangefold.planner.fold;

import static io.rangefold.planner.fold.PartialCollector.placeOf;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.CaseArm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.fold.Folding.Repetition;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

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
final class ChoiceDecomposer {
  private final CallScope call;
  private final JoinScope scope;
  private final RowChoice choice;

  /** The arguments for the pairs that satisfy some conditions. */
  record Arm(List<RexNode> conditions, List<RexNode> arguments) {}

  /** A key of the call, and the folded term that it follows. */
  private record Term(RelFieldCollation key, Addend addend) {}

  ChoiceDecomposer(CallScope call, RowChoice choice) {
    this.call = call;
    this.choice = choice;
    scope = call.scope();
  }

  /** The cases into which the pairs must be divided, if any. */
  List<Arm> arms(List<RexNode> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      List<Arm> arms = new ArrayList<>();
      for (CaseArm arm : armsOf(i, call.pieces(), arguments)) {
        List<RexNode> changed = new ArrayList<>(arguments);
        changed.set(i, scope.like(arguments.get(i), arm.value()));
        arms.add(new Arm(Expressions.concat(call.conditions(), arm.conditions()), changed));
      }
      if (!arms.isEmpty()) {
        return arms;
      }
    }
    return List.of();
  }

  /** A part for each row that may be the chosen one. They share pairs, which a choice allows. */
  List<Part> parts(Selection pairs, List<RexNode> arguments) throws NotFoldable {
    List<List<Term>> orders = List.of(List.of());
    for (RelFieldCollation key : choice.keys()) {
      if (call.readsFolded(arguments.get(key.getFieldIndex()))) {
        // Only the last such key has more than one term.
        List<Term> before = orders.get(0);
        orders =
            foldedTerms(key, arguments).stream()
                .map(term -> Expressions.concat(before, List.of(new Term(key, term))))
                .toList();
      }
    }
    RexNode present = presence(pairs.tests(), arguments);
    return orders.stream().map(order -> part(pairs, present, order, arguments)).toList();
  }

  private Part part(Selection pairs, RexNode present, List<Term> order, List<RexNode> arguments) {
    List<RexNode> row = new ArrayList<>(List.of(present));
    List<RelFieldCollation> keys = new ArrayList<>();
    for (Term term : order) {
      Direction direction = term.key.direction;
      keys.add(
          term.key
              .withFieldIndex(placeOf(scope.onlyIf(pairs.tests(), term.addend.value()), row))
              .withDirection(term.addend.negated() ? direction.reverse() : direction));
    }
    // Plain columns cannot fail on a row that is not chosen, and the rest is computed from them.
    Map<Integer, Integer> places = new HashMap<>();
    foldedColumns(arguments).forEach(column -> places.put(column.getIndex(), placeOf(column, row)));
    PartialCollector partials = call.partials();
    int pairSet = pairs.pairSet();
    RowChoice operator = new RowChoice(choice.getName(), 1, 0, keys, choice.pick());
    int partial =
        partials.add(pairSet, new Partial(operator, row, scope.nullable(present.getType()), false));
    Map<Integer, RexNode> chosen = new HashMap<>();
    places.forEach(
        (column, place) ->
            chosen.put(
                column,
                partials.expose(
                    pairSet, partial, place, scope.nullable(row.get(place).getType()))));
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
      if (!call.readsFolded(source) && !pairs.isPresent(source)) {
        return List.of(
            new CaseArm(List.of(scope.call(IS_NOT_NULL, source)), key),
            new CaseArm(
                List.of(scope.call(IS_NULL, source)),
                scope.rex().makeNullLiteral(scope.nullable(key.getType()))));
      }
    }
    return List.of();
  }

  /** Whether a later key can tell apart the matches of one kept row. */
  private boolean isTieBroken(RelFieldCollation key, List<RexNode> arguments) {
    return choice.keys().stream()
        .skip(choice.keys().indexOf(key) + 1L)
        .anyMatch(later -> call.readsFolded(arguments.get(later.getFieldIndex())));
  }

  /**
   * The terms of the folded side by which a key's best row is found, each negated if it runs
   * against the key. Rounding makes ties, so a key that is not exact will do only if no later one
   * counts.
   */
  private List<Addend> foldedTerms(RelFieldCollation key, List<RexNode> arguments)
      throws NotFoldable {
    RexNode value = arguments.get(key.getFieldIndex());
    List<Addend> terms =
        Addend.of(scope, value, node -> !scope.isMixed(node)).stream()
            .filter(addend -> call.readsFolded(addend.value()))
            .toList();
    if (terms.size() == 1 && !scope.isMixed(terms.get(0).value())) {
      return terms;
    }
    boolean greatest = key.direction.isDescending() != (choice.pick() == RowChoice.Pick.LAST);
    terms = isTieBroken(key, arguments) ? List.of() : new Extremes(call).orders(value, greatest);
    if (terms.isEmpty()) {
      throw new NotFoldable("a sort key of " + choice + " that mixes both sides");
    }
    return greatest ? terms.stream().map(Addend::negate).toList() : terms;
  }

  /** TRUE for the folded rows that can be chosen, and else NULL. */
  private RexNode presence(List<RexNode> tests, List<RexNode> arguments) throws NotFoldable {
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode argument : arguments.subList(0, choice.required())) {
      for (RexNode source : nullSources(argument)) {
        if (scope.isMixed(source)) {
          throw new NotFoldable("an argument of " + choice + " that mixes both sides");
        } else if (call.readsFolded(source)) {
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
      if (source instanceof RexCall function
          && scope.isMixed(function)
          && function.getOperator() instanceof ScalarTrait.Carrier operator
          && operator.isStrict()) {
        function.getOperands().forEach(operand -> sources.addAll(nullSources(operand)));
      } else {
        sources.add(source);
      }
    }
    return sources;
  }

  private List<RexInputRef> foldedColumns(List<RexNode> arguments) {
    List<RexInputRef> columns = new ArrayList<>();
    new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef column) {
        if (call.readsFolded(column)) {
          columns.add(column);
        }
        return column;
      }
    }.visitList(arguments, new ArrayList<>());
    return columns;
  }
}
