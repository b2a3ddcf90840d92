package io.rangefold.calcite;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.KeyBound;
import io.rangefold.planner.fold.Folding;
import io.rangefold.planner.fold.RangeAggregateJoin;
import io.rangefold.planner.join.JoinHost;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.RangefoldRel;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.SqlKind;

/**
 * Tells the join rules what can be run with Calcite's meaning. Calcite's code evaluates every
 * expression, so what matters here is what the runtime does itself: it compares keys, groups rows
 * and aggregates them.
 */
final class CalciteHost implements JoinHost {
  static final CalciteHost INSTANCE = new CalciteHost();

  /** Calcite's sums of narrower integers fail on overflow, and those of floats round each step. */
  private static final Set<Encoding> SUMMED = Set.of(Encoding.INT, Encoding.LONG, Encoding.DOUBLE);

  private static final Set<Class<?>> JDBC_TIMES =
      Set.of(java.sql.Date.class, java.sql.Time.class, java.sql.Timestamp.class);

  @Override
  public Convention inputConvention() {
    return EnumerableConvention.INSTANCE;
  }

  /**
   * Sums and casts stay whole, because Calcite's wrap round or keep digits that ours do not. A
   * product may be taken out of a sum, since both wrap alike. An equality that can fail is no key,
   * as keys are computed even if the other input is empty.
   */
  @Override
  public boolean hasOurMeaning(RexCall call) {
    return switch (call.getKind()) {
      case AND, OR, CASE, IS_TRUE, IS_NOT_TRUE, IS_NULL, IS_NOT_NULL -> true;
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          areComparable(call.operands.get(0), call.operands.get(1));
      case EQUALS, NOT_EQUALS, IS_NOT_DISTINCT_FROM ->
          areComparable(call.operands.get(0), call.operands.get(1))
              && !comparesFloats(call)
              && call.operands.stream().noneMatch(operand -> isJdbcTime(operand.getType()))
              && Risk.isSafe(call);
      case TIMES -> SUMMED.contains(encoding(call));
      default -> false;
    };
  }

  /** Calcite's own rules reduce AVG, the variances and the like to these. */
  @Override
  public boolean hasOurMeaning(AggregateCall call) {
    Encoding result = Encoding.of(call.getType());
    return switch (call.getAggregation().getKind()) {
      case COUNT -> true;
      case MIN, MAX -> result != Encoding.OBJECT;
      case SUM, SUM0 -> SUMMED.contains(result) || result == Encoding.DECIMAL;
      default -> false;
    };
  }

  @Override
  public boolean accepts(RangefoldRel node) {
    if (Streams.areReadBy(node)) {
      // Our joins read at least one input to its end before they emit a row.
      return false;
    } else if (node instanceof RangeAggregateJoin fold) {
      Folding folding = fold.folding();
      List<Branch> branches =
          folding.pairSets().stream().flatMap(set -> set.branches().stream()).toList();
      return needsRanges(branches)
          && canMatch(fold.join(), Expressions.concat(branches, fold.join().method().branches()))
          && Expressions.concat(folding.keptKeys(), folding.foldedKeys()).stream()
              .allMatch(CalciteHost::canGroup)
          && folding.exposed().stream().allMatch(exposed -> isCount(exposed, folding))
          && folding.measures().stream().allMatch(measure -> canCompute(measure, folding));
    }
    return node instanceof PairJoin join
        && join.method().first() == null
        && join.getJoinType() != JoinRelType.LEFT_MARK
        && needsRanges(join.method().branches())
        && canMatch(join, join.method().branches());
  }

  /** Calcite's hash join serves equalities as well, and an adapter may push such a join down. */
  private static boolean needsRanges(List<Branch> branches) {
    return branches.size() > 1 || !branches.get(0).dimensions().isEmpty();
  }

  private boolean canMatch(PairJoin join, List<Branch> wholes) {
    List<Branch> branches =
        Expressions.concat(wholes, wholes.stream().flatMap(each -> each.cases().stream()).toList());
    JoinScope scope = JoinScope.of(join, this::hasOurMeaning);
    List<RexNode> required = RelOptUtil.conjunctions(join.getCondition());
    // A bound drops the rows that have NaN. That is right only if the join itself drops them, and
    // not for the opposite of a comparison, which an OR or a CASE leads to.
    boolean keepsNaN =
        branches.stream()
            .flatMap(branch -> branch.conjuncts().stream())
            .filter(test -> scope.isMixed(test) && !scope.isOpaque(test) && comparesFloats(test))
            .anyMatch(test -> !required.contains(test));
    return !keepsNaN
        && required.stream().noneMatch(test -> isHashedOnlyByCalcite(scope, test))
        && branches.stream().allMatch(CalciteHost::hasPlainBounds);
  }

  /**
   * Testing such an equality on each pair could be far slower than Calcite's hash join, which also
   * has its own idea of which doubles, and which JDBC dates and times, are equal.
   */
  private static boolean isHashedOnlyByCalcite(JoinScope scope, RexNode test) {
    return test.isA(List.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))
        && scope.isMixed(test)
        && scope.isOpaque(test)
        && ((RexCall) test).operands.stream().noneMatch(scope::isMixed);
  }

  /** Other bounds do arithmetic on the runtime's own types. */
  private static boolean hasPlainBounds(Branch branch) {
    return branch.dimensions().stream()
        .flatMap(dimension -> dimension.bounds().stream())
        .allMatch(KeyBound.Plain.class::isInstance);
  }

  /** A product that wraps round is not at its extreme where its factor is. */
  private static boolean isCount(Folding.Exposed exposed, Folding folding) {
    Folding.Partial partial =
        folding.pairSets().get(exposed.pairSet()).partials().get(exposed.partial());
    return partial.function().getKind() == SqlKind.COUNT;
  }

  private static boolean canCompute(Folding.Measure measure, Folding folding) {
    AggregateCall call = measure.call();
    if (call.getAggregation().getKind() == SqlKind.COUNT) {
      return !call.isDistinct() || measure.arguments().stream().allMatch(CalciteHost::canGroup);
    }
    Encoding result = Encoding.of(call.getType());
    Encoding argument = encoding(measure.arguments().get(0));
    for (Folding.Part part : measure.parts()) {
      if (part instanceof Folding.Product product
          ? !isPlainProduct(product, folding, argument, result)
          : !(part instanceof Folding.Repetition)) {
        return false;
      }
    }
    return argument == result || (argument.isInteger() && result.isInteger());
  }

  /**
   * Whether a sum has no factor, or one that can be taken out. The product must have the type of
   * the sum, or it would wrap round sooner. With more factors, so could a part of it.
   */
  private static boolean isPlainProduct(
      Folding.Product product, Folding folding, Encoding argument, Encoding result) {
    RexNode value =
        folding
            .pairSets()
            .get(product.pairSet())
            .partials()
            .get(product.partial())
            .arguments()
            .get(0);
    return product.factors().isEmpty()
        || (product.factors().size() == 1
            && argument == result
            && encoding(value).type.equals(result.type)
            && encoding(product.factors().get(0)).type.equals(result.type));
  }

  private static boolean areComparable(RexNode one, RexNode two) {
    if (isNumbered(one) || isNumbered(two)) {
      return isNumbered(one) && isNumbered(two);
    }
    return encoding(one) == encoding(two)
        && encoding(one) != Encoding.OBJECT
        && !hasCollator(one.getType())
        && !hasCollator(two.getType());
  }

  /** Whether Calcite compares the values as integers. */
  private static boolean isNumbered(RexNode value) {
    return encoding(value).isInteger() || isJdbcTime(value.getType());
  }

  private static boolean comparesFloats(RexNode test) {
    return test.isA(SqlKind.BINARY_COMPARISON) && encoding(JoinScope.operand(test, 0)).isFloating();
  }

  private static boolean canGroup(RexNode key) {
    return encoding(key) != Encoding.OBJECT || isJdbcTime(key.getType());
  }

  private static boolean isJdbcTime(RelDataType type) {
    return type instanceof RelDataTypeFactoryImpl.JavaType java
        && JDBC_TIMES.contains(java.getJavaClass());
  }

  private static boolean hasCollator(RelDataType type) {
    SqlCollation collation = type.getCollation();
    return collation != null && collation.getCollator() != null;
  }

  private static Encoding encoding(RexNode value) {
    return Encoding.of(value.getType());
  }
}
