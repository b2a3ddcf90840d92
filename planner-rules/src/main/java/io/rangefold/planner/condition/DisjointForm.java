package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Restates a condition as alternatives of which at most one is TRUE for any pair, each a list of
 * conjuncts. Because they are disjoint, their counts and sums simply add up.
 *
 * <pre>
 * b.until &gt; a.d OR b.until IS NULL        b.until IS NULL | b.until &gt; a.d
 * (a.d, a.id) &gt; (b.d, b.id)               a.d &gt; b.d | a.d = b.d, a.id &gt; b.id
 * </pre>
 */
public final class DisjointForm {
  private static final int MAX_DISJUNCTS = 16;
  private static final int MAX_ALTERNATIVES = 32;

  /** Nested conditions could take exponential time to turn out to have too many alternatives. */
  private static final int MAX_SPLITS = 1000;

  private final JoinScope scope;
  private final Depth depth;
  private final Set<RexNode> notNull = new HashSet<>();
  private int splitsLeft = MAX_SPLITS;

  /** How much is split. */
  public enum Depth {
    /** Not what a residual could test as cheaply, such as {@code <>} and negations. */
    FOR_PAIRS,
    /** All that can be, except for a {@code <>} that may become an exclusion of its branch. */
    ALL_BUT_EXCLUSIONS,
    ALL
  }

  private DisjointForm(JoinScope scope, Depth depth) {
    this.scope = scope;
    this.depth = depth;
  }

  /** The alternatives of a conjunction. What would make too many is left as it is. */
  public static List<List<RexNode>> of(JoinScope scope, List<RexNode> conditions, Depth depth) {
    DisjointForm splitter = new DisjointForm(scope, depth);
    List<RexNode> conjuncts = conjuncts(scope, conditions).stream().distinct().toList();
    conjuncts.forEach(conjunct -> splitter.notNull.addAll(JoinScope.nullSources(conjunct)));
    return splitter.splitAll(conjuncts);
  }

  /** The conditions that must all be TRUE for this one to be, in their order. */
  public static List<RexNode> conjuncts(JoinScope scope, RexNode condition) {
    if (condition.isA(SqlKind.AND)) {
      return conjuncts(scope, ((RexCall) condition).getOperands());
    } else if (condition.isA(SqlKind.IS_TRUE)) {
      return conjuncts(scope, operand(condition, 0));
    } else if (!scope.isSeparable(condition)) {
      return condition.isAlwaysTrue() ? List.of() : List.of(condition);
    }
    List<RexNode> plainer = new ConditionRewriter(scope).conjunction(condition);
    return plainer == null ? List.of(condition) : conjuncts(scope, plainer);
  }

  public static List<RexNode> conjuncts(JoinScope scope, List<RexNode> conditions) {
    return conditions.stream().flatMap(condition -> conjuncts(scope, condition).stream()).toList();
  }

  private List<List<RexNode>> splitAll(List<RexNode> conjuncts) {
    List<List<RexNode>> product = List.of(List.of());
    for (RexNode conjunct : conjuncts) {
      List<List<RexNode>> own =
          scope.isSeparable(conjunct) && splitsLeft-- > 0
              ? split(conjunct)
              : List.of(List.of(conjunct));
      List<List<RexNode>> finer = cross(product, own);
      product =
          finer.size() > MAX_ALTERNATIVES ? cross(product, List.of(List.of(conjunct))) : finer;
    }
    return product;
  }

  private List<List<RexNode>> split(RexNode condition) {
    boolean thorough = depth != Depth.FOR_PAIRS;
    if (condition.isA(SqlKind.OR) && RelOptUtil.disjunctions(condition).size() <= MAX_DISJUNCTS) {
      List<List<RexNode>> overlap = splitOverlap(condition);
      return overlap != null ? overlap : splitOr(RelOptUtil.disjunctions(condition));
    } else if (thorough && condition.isA(SqlKind.IS_NOT_TRUE)) {
      return notTrue(operand(condition, 0));
    } else if (depth == Depth.ALL_BUT_EXCLUSIONS && Branch.exclusion(scope, condition) != null) {
      return List.of(List.of(condition));
    }
    List<List<RexNode>> plainer = new ConditionRewriter(scope).alternatives(condition, thorough);
    return plainer == null
        ? List.of(List.of(condition))
        : plainer.stream().flatMap(parts -> splitAll(conjuncts(scope, parts)).stream()).toList();
  }

  /**
   * The plain overlap where both intervals are proper, and elsewhere the disjuncts that can hold
   * there. Null if the OR is not an overlap.
   */
  private @Nullable List<List<RexNode>> splitOverlap(RexNode or) {
    IntervalPredicate predicate = IntervalPredicate.of(scope, or);
    IntervalPredicate.Overlap overlap = predicate == null ? null : predicate.asOverlap(or);
    if (predicate == null || overlap == null) {
      return null;
    }
    RexNode left = overlap.leftProper();
    RexNode right = overlap.rightProper();
    List<List<RexNode>> alternatives = new ArrayList<>();
    alternatives.add(Expressions.concat(List.of(left, right), overlap.bounds()));
    for (List<RexNode> improper :
        List.of(
            List.of(scope.call(IS_NOT_TRUE, left)),
            List.of(left, scope.call(IS_NOT_TRUE, right)))) {
      List<RexNode> possible =
          RelOptUtil.disjunctions(or).stream()
              .filter(part -> predicate.isSatisfiable(Expressions.concat(improper, List.of(part))))
              .toList();
      alternatives.addAll(cross(List.of(improper), splitOr(possible)));
    }
    return alternatives;
  }

  /**
   * Each disjunct where none before it holds. Those of one side go first, being easy to negate; but
   * one that can fail stays behind those that may be its guards.
   */
  private List<List<RexNode>> splitOr(List<RexNode> disjuncts) {
    List<RexNode> ordered =
        disjuncts.stream()
            .sorted(Comparator.comparing(part -> scope.isMixed(part) || !Risk.isSafe(part)))
            .toList();
    List<List<RexNode>> alternatives = new ArrayList<>();
    for (int i = 0; i < ordered.size(); i++) {
      List<RexNode> own = conjuncts(scope, ordered.get(i));
      List<RexNode> negations =
          ordered.subList(0, i).stream()
              .filter(earlier -> !excludes(own, earlier))
              .map(earlier -> scope.call(IS_NOT_TRUE, earlier))
              .toList();
      alternatives.addAll(splitAll(Expressions.concat(negations, own)));
    }
    return alternatives;
  }

  private boolean excludes(List<RexNode> conjuncts, RexNode other) {
    return conjuncts(scope, other).stream()
        .anyMatch(one -> conjuncts.stream().anyMatch(two -> Outcomes.contradict(one, two)));
  }

  /** A comparison is not TRUE if its opposite is, or if something in it is NULL. */
  private List<List<RexNode>> notTrue(RexNode condition) {
    List<RexNode> conjuncts = conjuncts(scope, condition);
    if (condition.isA(SqlKind.OR)) {
      return splitAll(
          RelOptUtil.disjunctions(condition).stream()
              .map(part -> scope.call(IS_NOT_TRUE, part))
              .toList());
    } else if (!conjuncts.equals(List.of(condition))) {
      List<List<RexNode>> alternatives = new ArrayList<>();
      for (int i = 0; i < conjuncts.size(); i++) {
        List<RexNode> firstToFail = new ArrayList<>(conjuncts.subList(0, i));
        firstToFail.add(scope.call(IS_NOT_TRUE, conjuncts.get(i)));
        alternatives.addAll(splitAll(firstToFail));
      }
      return alternatives;
    } else if (Outcomes.of(condition.getKind()) == 0) {
      return List.of(List.of(scope.call(IS_NOT_TRUE, condition)));
    }
    List<List<RexNode>> alternatives =
        new ArrayList<>(splitAll(conjuncts(scope, scope.complement(condition))));
    List<RexNode> present = new ArrayList<>();
    for (RexNode source : JoinScope.nullSources(condition)) {
      if (!notNull.contains(source)) {
        alternatives.add(
            Stream.concat(present.stream(), Stream.of(scope.call(IS_NULL, source))).toList());
        present.add(scope.call(IS_NOT_NULL, source));
      }
    }
    return alternatives;
  }

  /** The combinations that are not plainly impossible, or else one that is. */
  private static List<List<RexNode>> cross(
      List<List<RexNode>> firsts, List<List<RexNode>> seconds) {
    List<List<RexNode>> product = new ArrayList<>();
    for (List<RexNode> first : firsts) {
      seconds.forEach(
          second ->
              product.add(Stream.concat(first.stream(), second.stream()).distinct().toList()));
    }
    List<List<RexNode>> possible =
        product.stream().filter(conjuncts -> !Outcomes.isImpossible(conjuncts)).toList();
    return possible.isEmpty() ? product.stream().limit(1).toList() : possible;
  }
}
