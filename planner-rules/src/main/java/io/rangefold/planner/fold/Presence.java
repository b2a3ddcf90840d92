package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.Piecewise;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Some of the pairs in which an argument is not NULL, told by each of their rows alone. So they
 * need no fold of their own. {@code LEAST(a.e, b.e) - b.s} has two such sets: {@code a.e} and
 * {@code b.s} are present; or {@code a.e} is NULL, and the argument is {@code b.e - b.s}.
 *
 * @param argument what the argument is for these pairs
 * @param pieces knows all that holds for them
 * @param present values of one side each that are not NULL
 * @param absent values of one side each that are
 */
record Presence(RexNode argument, Piecewise pieces, List<RexNode> present, List<RexNode> absent) {
  private static final int MAX_SETS = 4;

  /** Disjoint sets that cover the pairs in which the argument is not NULL; or null. */
  static @Nullable List<Presence> of(Piecewise pieces, RexNode argument) {
    List<Presence> sets = new ArrayList<>();
    return new Presence(argument, pieces, List.of(), List.of()).addTo(sets) ? sets : null;
  }

  private boolean addTo(List<Presence> sets) {
    List<RexNode> doubtful = doubtful(argument);
    RexNode mixed = doubtful.stream().filter(scope()::isMixed).findFirst().orElse(null);
    if (mixed == null) {
      sets.add(having(doubtful));
      return sets.size() <= MAX_SETS;
    }
    boolean counted =
        ScalarTrait.DATE_DIFFERENCE.holdsFor(mixed)
            && Expressions.columns(operand(mixed, 1)).isEmpty();
    RexNode extreme = counted ? operand(mixed, 2) : mixed;
    List<RexNode> halves =
        Piecewise.isExtreme(extreme) ? pieces.halves((RexCall) extreme) : List.of();
    if (halves.size() != 2 || scope().isMixed(halves.get(0))) {
      return false;
    }
    RexNode first = halves.get(0);
    RexNode second = halves.get(1);
    return counted
        ? !scope().isMixed(second) && addCounted((RexCall) mixed, first, second, sets)
        : having(doubtful(first)).addTo(sets) && lacking(first).with(mixed, second).addTo(sets);
  }

  /**
   * The units from a constant to LEAST or GREATEST are NULL also where that is infinite. Either the
   * first operand is finite and the second does not win with an infinity, or the first always
   * loses.
   */
  private boolean addCounted(RexCall count, RexNode first, RexNode second, List<Presence> sets) {
    Presence finite = having(List.of(to(count, first), to(count, orOrigin(count, second))));
    Presence open = lacking(to(count, first)).having(List.of(to(count, orOrigin(count, first))));
    return finite.knowing(List.of(count, first)).addTo(sets)
        && open.with(count, to(count, second)).addTo(sets);
  }

  private static RexNode to(RexCall count, RexNode end) {
    return count.clone(count.getType(), List.of(operand(count, 0), operand(count, 1), end));
  }

  private RexNode orOrigin(RexCall count, RexNode time) {
    RexCall extreme = (RexCall) operand(count, 2);
    return extreme.clone(extreme.getType(), List.of(time, scope().like(time, operand(count, 1))));
  }

  /** The tests that a kept row must pass. */
  List<RexNode> keptTests() {
    return Expressions.concat(areNull(own(absent, true)), scope().notNull(own(present, true)));
  }

  /**
   * The tests of the kept side that need a fold of their own after all. Where {@code a.e} is NULL,
   * {@code LEAST(a.e, b.e) - b.s} has a term of the folded side that no other pair computes, and so
   * must not fail for those.
   */
  List<RexNode> guards() {
    return hasFallibleFoldedTerm(argument) ? areNull(own(absent, true)) : List.of();
  }

  private boolean hasFallibleFoldedTerm(RexNode value) {
    return scope().isMixed(value)
        ? ((RexCall) value).operands.stream().anyMatch(this::hasFallibleFoldedTerm)
        : !scope().isWithin(value, pieces.kept()) && !Risk.isSafe(value);
  }

  /** Those of some pairs whose folded rows belong here. */
  Selection among(Selection pairs) {
    return pairs.where(areNull(own(absent, false))).having(own(present, false));
  }

  private List<RexNode> own(List<RexNode> values, boolean kept) {
    return values.stream().filter(value -> scope().isWithin(value, pieces.kept()) == kept).toList();
  }

  private List<RexNode> areNull(List<RexNode> values) {
    return values.stream().map(value -> scope().call(SqlStdOperatorTable.IS_NULL, value)).toList();
  }

  private List<RexNode> doubtful(RexNode value) {
    return JoinScope.nullSources(value).stream().filter(part -> !pieces.isPresent(part)).toList();
  }

  private Presence having(List<RexNode> values) {
    return new Presence(argument, pieces, Expressions.concat(present, values), absent)
        .knowing(values);
  }

  private Presence knowing(List<RexNode> values) {
    return new Presence(argument, pieces.given(scope().notNull(values)), present, absent);
  }

  private Presence lacking(RexNode value) {
    return new Presence(argument, pieces, present, Expressions.concat(absent, List.of(value)));
  }

  private Presence with(RexNode part, RexNode replacement) {
    RexNode replaced =
        argument.accept(
            new RexShuttle() {
              @Override
              public RexNode visitCall(RexCall call) {
                return call.equals(part) ? replacement : super.visitCall(call);
              }
            });
    return new Presence(replaced, pieces, present, absent);
  }

  private JoinScope scope() {
    return pieces.scope();
  }
}
