package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.plan.UnlessFails;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Tells when comparisons hold, and which of them cannot hold together. */
final class Outcomes {

  private Outcomes() {}

  /**
   * A bit for each of less, equal and greater under which a comparison holds; 0 for anything else.
   */
  static int of(SqlKind kind) {
    return switch (kind) {
      case LESS_THAN -> 0b100;
      case LESS_THAN_OR_EQUAL -> 0b110;
      case EQUALS -> 0b010;
      case NOT_EQUALS -> 0b101;
      case GREATER_THAN_OR_EQUAL -> 0b011;
      case GREATER_THAN -> 0b001;
      default -> 0;
    };
  }

  /** Whether a comparison holds between two values with the given difference. */
  static boolean holds(SqlKind kind, int difference) {
    return (of(kind) >> (1 - Integer.signum(difference)) & 1) != 0;
  }

  /** Whether two conditions compare the same values, with no outcome in common. */
  static boolean contradict(RexNode one, RexNode two) {
    if (of(one.getKind()) == 0 || of(two.getKind()) == 0) {
      return false;
    }
    boolean same = ((RexCall) one).getOperands().equals(((RexCall) two).getOperands());
    boolean swapped =
        operand(one, 0).equals(operand(two, 1)) && operand(one, 1).equals(operand(two, 0));
    return (same || swapped)
        && (of(one.getKind()) & of(same ? two.getKind() : two.getKind().reverse())) == 0;
  }

  /**
   * Whether two of some conjuncts contradict each other, or one needs a NULL that others forbid.
   */
  static boolean isImpossible(List<RexNode> conjuncts) {
    Set<RexNode> present = new HashSet<>();
    for (RexNode conjunct : conjuncts) {
      RexNode test = UnlessFails.unwrap(conjunct);
      present.addAll(
          JoinScope.nullSources(test.isA(SqlKind.IS_NOT_NULL) ? operand(test, 0) : test));
    }
    return conjuncts.stream()
        .anyMatch(
            one ->
                one.isA(SqlKind.IS_NULL)
                    ? isAmong(JoinScope.nullSources(operand(one, 0)), present)
                    : conjuncts.stream().anyMatch(two -> contradict(one, two)));
  }

  private static boolean isAmong(List<RexNode> sources, Set<RexNode> present) {
    return !sources.isEmpty() && present.containsAll(sources);
  }
}
