package io.rangefold.lowering;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.Dimension;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.KeyBound;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.InputColumn;
import io.rangefold.runtime.match.Bound;
import io.rangefold.runtime.match.Bound.Comparison;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Describes the branches of one join, and collects the keys and guards that widen its inputs. */
final class BranchLowering {
  private final ExpressionHost host;
  private final BiRel join;
  private final JoinScope scope;
  private final Sides<List<RexNode>> columns;

  BranchLowering(BiRel join, ExpressionHost host) {
    this.host = host;
    this.join = join;
    scope = JoinScope.of(join);
    columns = Sides.of(side -> new ArrayList<>(scope.rex().identityProjects(row(side))));
  }

  static Side side(JoinSide side) {
    return Side.valueOf(side.name());
  }

  JoinScope scope() {
    return scope;
  }

  RelDataType row(Side side) {
    return (side == Side.LEFT ? join.getLeft() : join.getRight()).getRowType();
  }

  /** The column behind a field of a pair. */
  InputColumn inputColumn(int field) {
    return field < scope.leftWidth()
        ? new InputColumn(Side.LEFT, field)
        : new InputColumn(Side.RIGHT, field - scope.leftWidth());
  }

  /** The columns of the widened inputs. To be called once every branch has been described. */
  Sides<Projection> columns() {
    return Sides.of(side -> host.projection(columns.get(side)));
  }

  /** Compiles expressions that read only one side of a pair, to run on that side's rows. */
  Projection projection(Side side, List<RexNode> expressions) {
    return host.projection(expressions.stream().map(expression -> onto(side, expression)).toList());
  }

  /** Restates an expression over one side's row, with NULL for each column of the other. */
  private RexNode onto(Side side, RexNode expression) {
    int first = side == Side.LEFT ? 0 : scope.leftWidth();
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef ref) {
            int index = ref.getIndex() - first;
            return index >= 0 && index < row(side).getFieldCount()
                ? new RexInputRef(index, ref.getType())
                : scope.rex().makeNullLiteral(ref.getType());
          }
        });
  }

  /**
   * A branch without its residual.
   *
   * @param withFilters false if the branch's filters are tested with the residual
   */
  Match match(Branch branch, boolean withFilters) {
    boolean searches = !branch.dimensions().isEmpty() || !branch.exclusions().isEmpty();
    boolean screened = withFilters && !branch.filters().isEmpty() && searches;
    return match(
        branch, withFilters ? test -> test : null, screened ? branch : branch.precondition(scope));
  }

  /**
   * A filter is evaluated before the bounds are searched, but its failure counts only on a row that
   * has a match. So the precondition lets such rows pass, and finds out which of them have one.
   *
   * @param asTerm makes a side's term of its filters; null if they are no terms
   */
  private Match match(
      Branch branch, @Nullable UnaryOperator<RexNode> asTerm, @Nullable Branch before) {
    Sides<List<RexNode>> guards = bySide(branch.guards());
    Sides<List<RexNode>> filters = bySide(branch.filters());
    Sides<List<RexNode>> tests =
        Sides.of(side -> Expressions.concat(guards.get(side), filters.get(side)));
    List<Match.Equality> equalities =
        branch.equalities().stream().map(each -> equality(each, tests)).toList();
    Sides<List<RexNode>> terms = Sides.of(side -> new ArrayList<>());
    List<Match.Dimension> dimensions = new ArrayList<>();
    for (Dimension dimension : branch.dimensions()) {
      dimensions.add(dimension(dimension, filters, terms));
    }
    Sides<List<Integer>> filterTerms =
        Sides.of(
            side ->
                asTerm != null && !filters.get(side).isEmpty()
                    ? List.of(placeOf(asTerm.apply(scope.and(filters.get(side))), terms.get(side)))
                    : List.of());
    return new Match(
        equalities,
        branch.exclusions().stream().map(each -> equality(each, tests)).toList(),
        Sides.of(
            side ->
                guards.get(side).isEmpty()
                    ? List.of()
                    : List.of(column(side, scope.and(guards.get(side))))),
        Sides.of(side -> projection(side, terms.get(side))),
        filterTerms,
        dimensions,
        before == null
            ? null
            : match(before, asTerm == null ? null : host::unlessFails, before.precondition(scope)));
  }

  /** Adds the keys to the columns of their sides, under the tests that may guard them. */
  private Match.Equality equality(Branch.Equality equality, Sides<List<RexNode>> tests) {
    Sides<Integer> keys =
        Sides.of(
            side ->
                column(
                    side,
                    guarded(
                        tests.get(side),
                        host.compared(equality.of(JoinSide.valueOf(side.name()))))));
    DataType type = host.type(host.compared(equality.left()).getType());
    return new Match.Equality(keys, type, equality.isNullSafe());
  }

  /** Adds the key and the bounds to the terms of their sides. */
  private Match.Dimension dimension(
      Dimension dimension, Sides<List<RexNode>> filters, Sides<List<RexNode>> terms) {
    Side side = side(dimension.side());
    ToIntFunction<RexNode> term =
        value -> placeOf(guarded(filters.get(side.other()), value), terms.get(side.other()));
    RexNode compared = host.compared(dimension.key());
    int key = placeOf(guarded(filters.get(side), compared), terms.get(side));
    List<Bound> bounds = dimension.bounds().stream().map(bound -> bound(bound, term)).toList();
    List<RexNode> limits =
        bounds.stream()
            .flatMap(bound -> bound.terms().stream())
            .map(terms.get(side.other())::get)
            .toList();
    // Ties in a computed key must stay in their order, and so in one piece.
    int keyColumn = onto(side, compared) instanceof RexInputRef ref ? ref.getIndex() : -1;
    int boundColumn =
        limits.stream()
            .flatMap(limit -> Expressions.columns(onto(side.other(), limit)).asList().stream())
            .findFirst()
            .orElse(-1);
    return new Match.Dimension(side, key, bounds, Sides.of(side, keyColumn, boundColumn));
  }

  static int placeOf(RexNode expression, List<RexNode> expressions) {
    if (!expressions.contains(expression)) {
      expressions.add(expression);
    }
    return expressions.indexOf(expression);
  }

  /** The place of an expression among the columns of its widened input. */
  int column(Side side, RexNode expression) {
    RexNode own = onto(side, expression);
    return own instanceof RexInputRef ref ? ref.getIndex() : placeOf(own, columns.get(side));
  }

  /**
   * An expression that can fail is evaluated only on the rows that pass their side's conditions. A
   * failure of one of those is raised where it is tested, on the rows that match.
   */
  private RexNode guarded(List<RexNode> conditions, RexNode expression) {
    List<RexNode> harmless =
        conditions.stream().map(test -> Risk.isSafe(test) ? test : host.unlessFails(test)).toList();
    return Risk.isSafe(expression) ? expression : scope.onlyIf(harmless, expression);
  }

  private Sides<List<RexNode>> bySide(List<RexNode> conditions) {
    return Sides.of(
        side ->
            conditions.stream()
                .filter(condition -> side(scope.sideOf(condition)) == side)
                .toList());
  }

  private Bound bound(KeyBound bound, ToIntFunction<RexNode> term) {
    Comparison comparison = comparison(bound.comparison());
    if (bound instanceof KeyBound.Rounded rounded) {
      Bound.Addend offset =
          new Bound.Addend(term.applyAsInt(rounded.offset().value()), rounded.offset().negated());
      return new Bound.Rounded(
          rounded.negatedKey(),
          offset,
          comparison,
          term.applyAsInt(rounded.limit()),
          rounded.single());
    } else if (bound instanceof KeyBound.Exact exact) {
      BigDecimal constant = BigDecimal.ZERO;
      List<Bound.Addend> addends = new ArrayList<>();
      for (Addend addend : exact.sum()) {
        BigDecimal value = host.constant(addend.value());
        if (value == null) {
          addends.add(new Bound.Addend(term.applyAsInt(addend.value()), addend.negated()));
        } else {
          constant = addend.negated() ? constant.subtract(value) : constant.add(value);
        }
      }
      return new Bound.Exact(comparison, constant, addends);
    }
    return new Bound.Plain(
        comparison, term.applyAsInt(host.compared(((KeyBound.Plain) bound).value())));
  }

  private static Comparison comparison(SqlKind kind) {
    return switch (kind) {
      case LESS_THAN -> Comparison.LESS;
      case LESS_THAN_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
      case GREATER_THAN -> Comparison.GREATER;
      case GREATER_THAN_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException("Not an inequality: " + kind);
    };
  }
}
