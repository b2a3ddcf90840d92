package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.plan.Expressions;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over a join, taken apart by side. Expressions are over the fields of both inputs,
 * followed by one field for each exposed partial.
 *
 * @param kept the side whose rows each collect the partials of the rows that they match
 * @param pairSets the first has the join's own condition; the others add that of a FILTER or CASE
 * @param exposed the counts, extremes and values of chosen rows that terms of the kept side read
 * @param needsFoldedRow whether every measure has arguments, all NULL without a folded row
 * @param countedAlone the preserved sides whose unmatched rows give a holistic measure a value
 */
public record Folding(
    JoinSide kept,
    List<RexNode> keptKeys,
    List<RexNode> foldedKeys,
    List<PairSet> pairSets,
    List<Exposed> exposed,
    List<Measure> measures,
    boolean needsFoldedRow,
    List<JoinSide> countedAlone,
    Split split) {

  /** The keys in the order of the output. */
  public List<RexNode> keys() {
    return Expressions.concat(keptKeys, foldedKeys);
  }

  /**
   * The values of one side in sums that were taken apart, where that is right only for some data.
   *
   * @param doubles must be finite and of moderate size
   * @param dates as days since 1970, which fail at infinity even where the other operand is NULL
   */
  public record Split(List<RexNode> doubles, List<RexNode> dates) {}

  /** Partials over the pairs of some disjoint branches. The very first counts the pairs. */
  public record PairSet(List<Branch> branches, List<Partial> partials) {}

  /** An aggregate of the folded side. */
  public record Partial(
      SqlAggFunction function,
      List<RexNode> arguments,
      RelDataType type,
      boolean distinct,
      @Nullable Quantile quantile) {
    public Partial(
        SqlAggFunction function, List<RexNode> arguments, RelDataType type, boolean distinct) {
      this(function, arguments, type, distinct, null);
    }

    /** Whether it needs all the pairs of a group at once. */
    public boolean isHolistic() {
      return distinct || quantile != null;
    }
  }

  /**
   * The rest of a partial that is a quantile.
   *
   * @param parameter the fraction or the number of values, over the kept side; null for the median
   * @param value null if the quantile is of the partial's own argument
   */
  public record Quantile(
      AggregateCall call, @Nullable RexNode parameter, @Nullable QuantileValue value) {}

  public sealed interface QuantileValue {}

  /**
   * A value of the kept side, which counts for the pairs in which the partial's argument is not
   * NULL.
   */
  public record KeptValue(List<RexNode> values) implements QuantileValue {}

  /**
   * Values of which the first rises or falls with the partial's first argument. The partial's
   * arguments are the fields after both inputs'.
   */
  public record Shift(List<RexNode> values, boolean falls) implements QuantileValue {}

  public record Exposed(int pairSet, int partial, int column, RelDataType type) {}

  /**
   * An aggregate of the query, which is the merge of parts that share no pair.
   *
   * @param arguments over a pair; NULL where the call's filter is not TRUE
   */
  public record Measure(AggregateCall call, List<RexNode> arguments, List<Part> parts) {}

  public sealed interface Part {}

  /** A partial, times some terms of the kept side. */
  public record Product(int pairSet, int partial, List<RexNode> factors) implements Part {}

  /**
   * The argument is a sum of products, times some terms of the kept side.
   *
   * @param count the partial that counts the values
   * @param products of counts and sums, and of exact factors without their points
   */
  public record Polynomial(int pairSet, int count, List<Product> products, List<RexNode> factors)
      implements Part {}

  /** The argument is an interval of so many days and microseconds. */
  public record Duration(Polynomial days, Polynomial micros) implements Part {}

  /**
   * A partial of {@link PartialFunction#SUM_OF_POWERS}, times one more such power.
   *
   * @param power the weight, key and rate of the kept side
   */
  public record Decayed(int pairSet, int partial, List<RexNode> power) implements Part {}

  /**
   * A partial of moments, whose arguments are moved and then scaled.
   *
   * @param terms an offset and a slope for each argument
   */
  public record Shifted(int pairSet, int partial, List<RexNode> terms) implements Part {}

  /** The arguments are of the kept side, and count as often as the given partial says. */
  public record Repetition(int pairSet, int count, List<RexNode> arguments) implements Part {}
}
