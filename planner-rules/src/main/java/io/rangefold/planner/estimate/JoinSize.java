package io.rangefold.planner.estimate;

import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Guesses a join's rows, taking the smaller domain of a key to lie within the larger. */
public final class JoinSize {
  /** Anti joins are written to find something, however complete the other side looks. */
  private static final double LEAST_UNMATCHED = 0.2;

  /** With this share of distinct keys on a side, each row of the other has about one match. */
  public static final double NEARLY_UNIQUE = 0.9;

  private JoinSize() {}

  /**
   * The estimate of a join in which only the equalities reject pairs. If there are other conditions
   * on both sides too, they were written to choose among many rows with one key. So unless
   * statistics show a side's keys to be unique, the keys are taken to be skewed.
   */
  public static Estimate pessimistic(
      JoinRelType type,
      Estimate left,
      ImmutableBitSet leftColumns,
      Estimate right,
      List<RexNode> conditions) {
    List<RexNode> equalities = new ArrayList<>();
    List<ColumnEstimate> leftKeys = new ArrayList<>();
    List<ColumnEstimate> rightKeys = new ArrayList<>();
    boolean bounded = false;
    for (RexNode condition : conditions) {
      Comparison key = Comparison.of(condition, leftColumns);
      if (key != null && key.isEquality() && !Expressions.columns(key.outside()).isEmpty()) {
        equalities.add(condition);
        leftKeys.add(left.of(key.inside()));
        rightKeys.add(right.of(key.outside()));
      } else {
        bounded |= Expressions.straddles(condition, leftColumns);
      }
    }
    Estimate even = of(type, left, leftColumns, right, equalities);
    if (!type.projectsRight() || type == JoinRelType.ASOF || type == JoinRelType.LEFT_ASOF) {
      return even;
    }
    double pairs = left.rows() * right.rows();
    if (bounded && !areUnique(leftKeys, left) && !areUnique(rightKeys, right)) {
      // The pairs that the square root of the number of keys would give.
      return new Estimate(Math.sqrt(even.rows() * Math.max(even.rows(), pairs)), even.columns());
    }
    // The keys may come from different tables of a cross product, and are then independent.
    for (int i = 0; i < equalities.size(); i++) {
      pairs /= leftKeys.get(i).sharedDomain(rightKeys.get(i));
    }
    return new Estimate(
        Math.min(even.rows(), Math.max(pairs, Math.min(left.rows(), right.rows()))),
        even.columns());
  }

  private static boolean areUnique(List<ColumnEstimate> keys, Estimate input) {
    return keys.stream()
        .anyMatch(key -> key.counted() && key.distinct() >= NEARLY_UNIQUE * input.rows());
  }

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

  /** The estimate of a join whose left rows keep only so many of their pairs. */
  public static Estimate ofFirst(
      long count, JoinRelType type, Estimate pairs, Estimate left, Estimate right) {
    double rows = Math.min(pairs.rows(), count * left.rows());
    return new Estimate(
        type.generatesNullsOnLeft() ? Math.max(rows, right.rows()) : rows, pairs.columns());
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
