package io.rangefold.planner.convert;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_FALSE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_TRUE;

import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.planner.plan.Simplifier;
import io.rangefold.planner.subquery.OuterRows;
import io.rangefold.planner.subquery.SubqueryJoins;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * Imports the expressions of one operator. Their subqueries and window calls become operators over
 * its input.
 */
final class ExpressionImporter {
  private static final Set<SqlKind> CONDITIONAL =
      Set.of(SqlKind.AND, SqlKind.OR, SqlKind.COALESCE, SqlKind.CASE);

  private final Planning planning;
  private final Importer importer;
  private final Projected input;
  private final PendingWindows windows;
  private final OuterRows rows;

  /** What the stand-ins that are in scope become; empty if they stay. */
  private List<RexNode> standIns = List.of();

  ExpressionImporter(Planning planning, Importer importer, Projected input) {
    this.planning = planning;
    this.importer = importer;
    this.input = input;
    this.windows = new PendingWindows(planning);
    this.rows = new OuterRows(planning, input.plan());
  }

  /** The input, with what the expressions so far need. */
  Plan rows() {
    rows.extend(windows::addTo);
    return rows.plan();
  }

  Plan filter(RexNode condition) {
    for (RexNode conjunct : Simplifier.operandsOf(SqlKind.AND, condition)) {
      rows.require(test(conjunct));
    }
    rows.extend(windows::addTo);
    rows.applyConditions();
    return rows.plan();
  }

  List<RexNode> conjuncts(RexNode condition) {
    // A join's condition is split among its inputs, so one conjunct is no guard for the next.
    List<RexNode> tests =
        Simplifier.operandsOf(SqlKind.AND, condition).stream().map(this::test).toList();
    RexNode all =
        condition.isA(SqlKind.AND)
            ? ((RexCall) condition).clone(condition.getType(), tests)
            : tests.get(0);
    return planning.simplifier().conjuncts(planning.simplifier().simplify(all));
  }

  /** Renumbers a condition whose being unknown counts as false, and so needs no telling apart. */
  private RexNode test(RexNode condition) {
    if (condition instanceof RexSubQuery query) {
      return join(query, /* twoValued= */ true);
    } else if (condition instanceof RexCall call && call.isA(Set.of(SqlKind.AND, SqlKind.OR))) {
      return conditional(call, this::test);
    }
    return renumber(condition);
  }

  private RexNode join(RexSubQuery query, boolean twoValued) {
    List<RexNode> operands = query.getOperands().stream().map(this::convert).toList();
    rows.extend(windows::addTo);
    return new SubqueryJoins(planning, rows)
        .valueOf(query, operands, () -> importer.convert(query.rel), twoValued);
  }

  RexNode convert(RexNode expression) {
    return planning.simplifier().simplify(renumber(expression));
  }

  private RexNode renumber(RexNode expression) {
    return expression.accept(new Renumbering());
  }

  /** Imports each operand of an AND, OR, COALESCE or CASE under the guards of those before it. */
  private RexNode conditional(RexCall call, UnaryOperator<RexNode> convert) {
    List<RexNode> operands = new ArrayList<>();
    int guards = 0;
    for (Iterator<RexNode> rest = call.getOperands().iterator(); rest.hasNext(); guards++) {
      int index = operands.size();
      operands.add(convert.apply(rest.next()));
      if (call.isA(SqlKind.CASE) && rest.hasNext()) {
        rows.enter(operands, index, IS_TRUE);
        operands.add(convert.apply(rest.next()));
        rows.leave(1);
      }
      rows.enter(
          operands,
          index,
          call.isA(SqlKind.COALESCE)
              ? IS_NULL
              : call.isA(SqlKind.AND) ? IS_NOT_FALSE : IS_NOT_TRUE);
    }
    rows.leave(guards);
    return call.clone(call.getType(), operands);
  }

  /**
   * Makes columns of the values that a call evaluates once, since a subquery's join cannot see its
   * stand-ins.
   */
  private RexNode withColumns(RexCall once) {
    List<RexNode> values = Util.skipLast(once.getOperands()).stream().map(this::convert).toList();
    rows.extend(windows::addTo);
    return withStandIns(values.stream().map(rows::once).toList(), Util.last(once.getOperands()));
  }

  private RexNode keepingStandIns(RexCall once) {
    List<RexNode> operands =
        new ArrayList<>(Util.skipLast(once.getOperands()).stream().map(this::renumber).toList());
    operands.add(withStandIns(List.of(), Util.last(once.getOperands())));
    return once.clone(once.getType(), operands);
  }

  private RexNode withStandIns(List<RexNode> values, RexNode body) {
    List<RexNode> outer = standIns;
    standIns = values;
    RexNode result = renumber(body);
    standIns = outer;
    return result;
  }

  /** A STRUCT's field, as a column of its own where there is one. */
  private RexNode field(RexCall call) {
    RexNode struct = renumber(call.getOperands().get(0));
    RexNode place = call.getOperands().get(1);
    OptionalInt column =
        struct instanceof RexInputRef ref
            ? importer
                .structs()
                .find(ref.getIndex(), RexLiteral.intValue(place), sourceOf(call).plan())
            : OptionalInt.empty();
    return column.isPresent()
        ? planning.ref(column.getAsInt())
        : call.clone(call.getType(), List.of(struct, place));
  }

  /** The rows to which a column, or a field of it, belongs: the input, or an outer query's. */
  private Projected sourceOf(RexNode value) {
    if (ScalarTrait.FIELD.holdsFor(value)) {
      return sourceOf(((RexCall) value).getOperands().get(0));
    }
    return value instanceof RexFieldAccess access
        ? importer.correlated(((RexCorrelVariable) access.getReferenceExpr()).id)
        : input;
  }

  private final class Renumbering extends RexShuttle {
    @Override
    public RexNode visitInputRef(RexInputRef ref) {
      return planning.ref(input.columns().get(ref.getIndex()));
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
      return planning.ref(sourceOf(access).columns().get(access.getField().getIndex()));
    }

    @Override
    public RexNode visitCall(RexCall call) {
      if (ScalarTrait.ONCE.holdsFor(call)) {
        return RexUtil.SubQueryFinder.find(call) != null
            ? withColumns(call)
            : keepingStandIns(call);
      } else if (ScalarTrait.STAND_IN.holdsFor(call) && !standIns.isEmpty()) {
        return standIns.get(RexLiteral.intValue(call.getOperands().get(0)));
      } else if (ScalarTrait.FIELD.holdsFor(call)) {
        return field(call);
      }
      return call.isA(CONDITIONAL)
          ? conditional(call, ExpressionImporter.this::renumber)
          : super.visitCall(call);
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery query) {
      return join(query, /* twoValued= */ false);
    }

    @Override
    public RexNode visitOver(RexOver call) {
      RexOver renumbered = (RexOver) super.visitOver(call);
      if (windows.feed(renumbered)) {
        rows.extend(windows::addTo);
      }
      return planning.ref(windows.add(renumbered, rows.plan().columns()));
    }
  }
}
