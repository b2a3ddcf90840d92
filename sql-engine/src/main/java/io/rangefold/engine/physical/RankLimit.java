package io.rangefold.engine.physical;

import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.TopKMethod;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.logical.WindowCalls;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Ranks;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.window.RankWindow;
import io.rangefold.runtime.window.Window;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What the reader of a window needs of it, which may let a window of ranks do less.
 *
 * @param condition rows that fail it may be left out
 * @param shown the columns that are read for anything but that condition
 */
record RankLimit(RexNode condition, ImmutableBitSet shown) {
  /** The same needs of a projection's input. */
  RankLimit below(Project project) {
    return new RankLimit(
        RelOptUtil.pushPastProject(condition, project),
        Expressions.columns(shown.asList().stream().map(project.getProjects()::get).toList()));
  }

  Operator apply(WindowCalls node, Window window) {
    if (!node.calls().stream().allMatch(call -> call.isA(Ranks.FUNCTIONS))) {
      return window;
    }
    TopK needed = needed(node, condition);
    OptionalInt limit = needed == null ? OptionalInt.empty() : OptionalInt.of((int) needed.count());
    return new RankWindow(
        window, limit, needed != null && onesWillDo(node, node.getInput(), needed));
  }

  private static @Nullable TopK needed(WindowCalls node, RexNode test) {
    Map<Integer, RexOver> calls = new TreeMap<>();
    node.calls().forEach(call -> calls.put(width(node.getInput()) + calls.size(), call));
    return Ranks.needed(calls, test, node.getCluster().getRexBuilder());
  }

  /**
   * Whether the rows come from a top-k join, and all those of a left row either have the rank 1 or
   * pass as if they had.
   */
  private boolean onesWillDo(WindowCalls node, RelNode rows, TopK needed) {
    if (rows instanceof Project project) {
      TopK below = needed.mapValues(value -> RelOptUtil.pushPastProject(value, project));
      return onesWillDo(node, project.getInput(), below);
    }
    TopKMethod method = rows instanceof PairJoin join ? join.method().first() : null;
    if (method == null || method.top().optional()) {
      return false;
    }
    TopK kept = method.top();
    boolean tiesAlike =
        node.calls().stream().noneMatch(call -> call.isA(SqlKind.ROW_NUMBER))
            && orderOfMatches(needed, rows).equals(orderOfMatches(kept, rows));
    return (!kept.withTies() || tiesAlike) && (kept.count() == 1 || passesAll(node, kept));
  }

  /** As text, since an outer join changes the nullability of a key's type. */
  private static List<String> orderOfMatches(TopK top, RelNode join) {
    return top.order().stream()
        .filter(
            key ->
                Expressions.columns(key.value()).length() > width(join.getInput(0))
                    || Risk.of(key.value()) == Risk.VOLATILE)
        .map(TopK.Key::toString)
        .toList();
  }

  /** Whether the reader cannot tell apart the ranks of the matches that a join keeps. */
  private boolean passesAll(WindowCalls node, TopK kept) {
    ImmutableBitSet ranks = ImmutableBitSet.range(width(node.getInput()), width(node));
    return !shown.intersects(ranks)
        && RelOptUtil.conjunctions(condition).stream()
            .filter(test -> Expressions.columns(test).intersects(ranks))
            .allMatch(
                test -> {
                  Comparison bound = Comparison.of(test, ranks);
                  TopK passed = needed(node, test);
                  return bound != null
                      && bound.isUpperBound()
                      && passed != null
                      && passed.count() >= kept.count()
                      && Objects.equals(passed.limit(), kept.limit());
                });
  }

  private static int width(RelNode node) {
    return node.getRowType().getFieldCount();
  }
}
