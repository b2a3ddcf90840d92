package io.rangefold.planner.estimate;

import io.rangefold.planner.plan.Comparison;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Guesses a join's rows, taking the smaller domain of a key to lie within the larger. */
public final class JoinSize {
  /** Anti joins are written to find something, however complete the other side looks. */
  private static final double LEAST_UNMATCHED = 0.2;

  private JoinSize() {}

  /** The estimate of a join whose left input has the given columns. */
  public static Estimate of(
      JoinRelType type,
      Estimate left,
      ImmutableBitSet leftColumns,
      Estimate right,
      List<RexNode> conditions) {
    Estimate both =
        new Estimate(1, column -> (leftColumns.get(column) ? left : right).columns().apply(column));
    List<Comparison> keys = new ArrayList<>();
    List<RexNode> others = new ArrayList<>();
    for (RexNode condition : conditions) {
      Comparison comparison = Comparison.of(condition, leftColumns);
      if (comparison != null && comparison.isEquality()) {
        keys.add(comparison);
      } else {
        others.add(condition);
      }
    }
    double matches = right.rows() / keyDomain(keys, both) * new Selectivity(both).ofAll(others);
    double matched = Math.min(1, matches);
    double perLeftRow =
        switch (type) {
          case INNER -> matches;
          case SEMI, ASOF -> matched;
          case ANTI -> Math.max(LEAST_UNMATCHED, 1 - matched);
          case LEFT_MARK, LEFT_ASOF -> 1;
          case LEFT, RIGHT, FULL -> Math.max(1, matches);
        };
    double rows = left.rows() * perLeftRow;
    return new Estimate(
        type == JoinRelType.FULL ? Math.max(rows, right.rows()) : rows, both.columns());
  }

  /** A key of several columns has no more values than the table that it identifies has rows. */
  private static double keyDomain(List<Comparison> keys, Estimate both) {
    double product = 1;
    double widest = 1;
    double leftRows = 1;
    double rightRows = 1;
    for (Comparison key : keys) {
      ColumnEstimate left = both.of(key.inside());
      ColumnEstimate right = both.of(key.outside());
      double domain = left.sharedDomain(right);
      product *= domain;
      widest = Math.max(widest, domain);
      leftRows = Math.max(leftRows, left.sourceRows());
      rightRows = Math.max(rightRows, right.sourceRows());
    }
    return Math.max(widest, Math.min(product, Math.min(leftRows, rightRows)));
  }
}
