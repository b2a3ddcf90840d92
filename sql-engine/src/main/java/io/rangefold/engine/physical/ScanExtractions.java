package io.rangefold.engine.physical;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.catalog.Extraction.Kind;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.function.Body;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Intrinsic;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.function.ListSearches;
import io.rangefold.runtime.function.NestedAccess;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Extraction}s in the expressions over a scan, and makes each a further column of
 * the scan. It leaves alone a column that has to be read whole anyway.
 */
final class ScanExtractions {
  /** Each extraction decodes its leaf anew, so with more of them the whole column is cheaper. */
  private static final int MAX_PER_LEAF = 2;

  private static final Body ELEMENT = Routine.of(NestedAccess.class, "element");
  private static final Body LOOK_UP = Routine.of(ListSearches.class, "lookUp");
  private static final Body LENGTH = Routine.of(NestedAccess.class, "length");

  private final RexBuilder builder;
  private final PlanBuilder plans;
  private final int width;
  private final Map<RexNode, Extraction> found = new LinkedHashMap<>();
  private final List<RexNode> calls;

  /** Takes all that the scan's outputs and conditions compute from the table's columns. */
  ScanExtractions(TableScan scan, List<RexNode> expressions, PlanBuilder plans) {
    this.builder = scan.getCluster().getRexBuilder();
    this.plans = plans;
    this.width = scan.getRowType().getFieldCount();
    if (scan.getTable().unwrapOrThrow(ScannableTable.class).takesExtractions()) {
      Set<Integer> whole = new HashSet<>();
      expressions.forEach(expression -> search(expression, whole));
      Map<List<Object>, Integer> uses = new HashMap<>();
      for (Extraction each : found.values()) {
        List<Object> leaf = List.of(each.column(), each.fields());
        if (uses.merge(leaf, 1, Integer::sum) > MAX_PER_LEAF) {
          whole.add(each.column());
        }
      }
      found.values().removeIf(each -> whole.contains(each.column()));
    }
    this.calls = List.copyOf(found.keySet());
  }

  /** In the order of their columns, which follow the table's paths. */
  List<Extraction> list() {
    return List.copyOf(found.values());
  }

  /** An expression with columns in the place of its extractions. */
  RexNode replaceIn(RexNode expression) {
    return calls.isEmpty() ? expression : expression.accept(new Replacement());
  }

  private void search(RexNode expression, Set<Integer> whole) {
    if (expression instanceof RexCall written) {
      RexCall call = positive(written);
      Extraction extraction = match(call);
      if (extraction != null) {
        found.putIfAbsent(call, extraction);
      } else {
        call.getOperands().forEach(operand -> search(operand, whole));
      }
    } else {
      Expressions.columns(expression).forEach(whole::add);
    }
  }

  private @Nullable Extraction match(RexCall call) {
    if (call.isA(SqlKind.IS_NULL)) {
      return extraction(call, operand(call, 0), Kind.IS_NULL, null, List.of());
    } else if (isCall(call, LENGTH) && Types.of(operand(call, 0)).kind() == TypeKind.LIST) {
      return extraction(call, operand(call, 0), Kind.LENGTH, null, List.of());
    }
    List<Integer> fields = new ArrayList<>();
    RexNode part = call;
    for (; isCall(part, Intrinsic.FIELD); part = operand(part, 0)) {
      fields.add(0, RexLiteral.intValue(operand(part, 1)));
    }
    if (!isCall(part, Intrinsic.FIRST_PART) || Types.of(call).isNested()) {
      return null;
    }
    RexNode access = operand(part, 0);
    Object subscript = subscriptOf(access);
    return subscript == null
        ? null
        : extraction(call, operand(access, 0), Kind.SUBSCRIPT, subscript, fields);
  }

  /** The constant position or key that an expression looks for, if an extraction can have it. */
  private static @Nullable Object subscriptOf(RexNode access) {
    if (!(isCall(access, ELEMENT) || isCall(access, LOOK_UP))
        || !Constants.isConstant(operand(access, 1))) {
      return null;
    }
    Object value = Constants.value(operand(access, 1));
    if (value instanceof NestedValue key) {
      TypeKind kind = key.type().element().kind();
      return kind == TypeKind.VARCHAR || kind.isInteger() ? key.parts().get(0) : null;
    }
    return value instanceof Long position && position > 0 && position <= Integer.MAX_VALUE
        ? position
        : null;
  }

  private @Nullable Extraction extraction(
      RexCall call, RexNode nested, Kind kind, @Nullable Object subscript, List<Integer> fields) {
    if (!(nested instanceof RexInputRef column) || !Types.of(column).isNested()) {
      return null;
    }
    List<RexNode> fromWhole = List.of(Expressions.renumber(call, only -> 0));
    return new Extraction(column.getIndex(), kind, subscript, fields, plans.projection(fromWhole));
  }

  /** IS NULL for IS NOT NULL, and any other call as it is. */
  private RexCall positive(RexCall call) {
    return call.isA(SqlKind.IS_NOT_NULL)
        ? (RexCall) builder.makeCall(SqlStdOperatorTable.IS_NULL, call.getOperands())
        : call;
  }

  private static boolean isCall(RexNode expression, Body body) {
    return expression instanceof RexCall call
        && call.getOperator() instanceof ScalarOperator operator
        && operator.body().equals(body);
  }

  private static RexNode operand(RexNode call, int index) {
    return ((RexCall) call).getOperands().get(index);
  }

  private final class Replacement extends RexShuttle {
    @Override
    public RexNode visitCall(RexCall call) {
      int index = calls.indexOf(positive(call));
      if (index < 0) {
        return super.visitCall(call);
      }
      RexNode column = new RexInputRef(width + index, call.getType());
      return call.isA(SqlKind.IS_NOT_NULL)
          ? builder.makeCall(SqlStdOperatorTable.NOT, column)
          : column;
    }
  }
}
