package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.ExactForm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.fold.Folding.Exposed;
import io.rangefold.planner.fold.Folding.PairSet;
import io.rangefold.planner.fold.Folding.Partial;
import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Collects the sets of pairs and partials that a join's aggregates need, each once. */
final class PartialCollector {
  private final JoinScope scope;
  private final Join join;
  private final JoinSide folded;
  private final List<List<RexNode>> conditions = new ArrayList<>();
  private final List<PairSet> pairSets = new ArrayList<>();
  private final List<Exposed> exposed = new ArrayList<>();

  PartialCollector(JoinScope scope, Join join, JoinSide folded) throws NotFoldable {
    this.scope = scope;
    this.join = join;
    this.folded = folded;
    count(where(List.of()), List.of());
  }

  /** The join's own condition, which every pair satisfies. */
  RexNode condition() {
    return join.getCondition();
  }

  List<PairSet> all() {
    return pairSets;
  }

  List<Exposed> exposed() {
    return exposed;
  }

  /** The set of the pairs that also satisfy some further conditions. */
  int where(List<RexNode> further) throws NotFoldable {
    if (!conditions.contains(further)) {
      List<Branch> branches =
          ExactForm.of(scope, Expressions.concat(List.of(join.getCondition()), further), folded);
      if (!branches.stream().allMatch(branch -> branch.residual().isEmpty())) {
        String place = further.isEmpty() ? "the join" : "a FILTER or CASE";
        throw new NotFoldable(
            "a condition of " + place + " that is neither an equality nor a bound");
      }
      conditions.add(further);
      pairSets.add(new PairSet(branches, new ArrayList<>()));
    }
    return conditions.indexOf(further);
  }

  int add(int pairSet, Partial partial) {
    return placeOf(partial, pairSets.get(pairSet).partials());
  }

  /** The partial that counts the folded rows that pass some tests. */
  int count(int pairSet, List<RexNode> tests) {
    List<RexNode> arguments =
        tests.isEmpty() ? List.of() : List.of(scope.onlyIf(tests, scope.rex().makeLiteral(true)));
    return add(
        pairSet,
        new Partial(
            SqlStdOperatorTable.COUNT,
            arguments,
            scope.rex().getTypeFactory().createSqlType(SqlTypeName.BIGINT),
            false));
  }

  /** Lets terms of the kept side read the value of a count or an extreme. */
  RexNode expose(int pairSet, int partial) {
    return expose(pairSet, partial, 0, pairSets.get(pairSet).partials().get(partial).type());
  }

  /** Lets them read a column of a partial's state. */
  RexNode expose(int pairSet, int partial, int column, RelDataType type) {
    return new RexInputRef(
        pairWidth() + placeOf(new Exposed(pairSet, partial, column, type), exposed), type);
  }

  /** The number of fields of both inputs. */
  int pairWidth() {
    return scope.leftWidth() + join.getRight().getRowType().getFieldCount();
  }

  static <T> int placeOf(T item, List<T> items) {
    if (!items.contains(item)) {
      items.add(item);
    }
    return items.indexOf(item);
  }
}
