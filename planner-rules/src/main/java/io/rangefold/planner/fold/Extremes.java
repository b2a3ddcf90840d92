package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.plan.AggregateTrait;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart MIN or MAX of an argument that reads one value of the folded side, and is at its
 * extreme where that value is. The least of {@code b.ts - a.ts} is the least {@code b.ts}, less
 * {@code a.ts}; the greatest of {@code a.w * b.v} comes from the least or the greatest {@code b.v}.
 *
 * <p>The argument is evaluated as written at those values, so it rounds as it does for the pairs.
 */
record Extremes(CallScope call) {

  /** The parts of the call, or null if the argument has another form. */
  @Nullable List<Part> of(RexNode argument) throws NotFoldable {
    ArgumentPath path = pathOf(argument);
    List<SqlAggFunction> ends = ends(path, AggregateTrait.MAXIMUM.holdsFor(call.call()));
    return path == null || ends.isEmpty() ? null : parts(path, ends);
  }

  /**
   * The orders of the folded value, one of which begins with a row that has the greatest or the
   * least key; none if the key has another form. A negated value is in descending order.
   */
  List<Addend> orders(RexNode key, boolean greatest) {
    ArgumentPath path = pathOf(key);
    List<SqlAggFunction> ends = ends(path, greatest);
    if (path == null || ends.isEmpty() || !path.isStrict()) {
      return List.of();
    }
    requireOrdinaryDoubles(path);
    return ends.stream()
        .map(end -> new Addend(path.value(), AggregateTrait.MAXIMUM.holdsFor(end)))
        .toList();
  }

  private @Nullable ArgumentPath pathOf(RexNode argument) {
    return ArgumentPath.of(call.scope(), call.kept().other(), argument);
  }

  /** The extremes of the folded value, one of which gives the greatest or least of an argument. */
  private static List<SqlAggFunction> ends(@Nullable ArgumentPath path, boolean greatest) {
    if (path == null) {
      return List.of();
    }
    return switch (greatest ? path.shape() : path.shape().negated()) {
      case RISING -> List.of(SqlStdOperatorTable.MAX);
      case FALLING -> List.of(SqlStdOperatorTable.MIN);
      case MONOTONE, VALLEY -> List.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX);
      case PEAK -> List.of();
    };
  }

  private List<Part> parts(ArgumentPath path, List<SqlAggFunction> ends) throws NotFoldable {
    JoinScope scope = call.scope();
    RexNode value = path.value();
    Selection selection = call.select();
    List<Part> parts = new ArrayList<>();
    for (SqlAggFunction end : ends) {
      int best = selection.add(end, List.of(value), scope.nullable(value.getType()));
      parts.add(
          selection.repeat(List.of(path.at(call.partials().expose(selection.pairSet(), best)))));
    }
    if (!path.isStrict() && !call.pieces().isPresent(value)) {
      Selection absent = selection.where(List.of(scope.call(SqlStdOperatorTable.IS_NULL, value)));
      RexNode none = scope.rex().makeNullLiteral(scope.nullable(value.getType()));
      parts.add(absent.repeat(List.of(path.at(none))));
    }
    requireOrdinaryDoubles(path);
    return parts;
  }

  private void requireOrdinaryDoubles(ArgumentPath path) {
    if (path.computesWithDoubles()) {
      call.requireModerateNumber(path.value());
      path.fixedOperands().forEach(call::requireModerateNumber);
    }
  }
}
