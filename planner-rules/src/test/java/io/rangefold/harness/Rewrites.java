package io.rangefold.harness;

import io.rangefold.planner.LogicalRules;
import io.rangefold.planner.convert.Importer;
import io.rangefold.planner.plan.Evaluation;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.planner.plan.UnsupportedPlanException;
import io.rangefold.planner.rewrite.FilterPushdown;
import io.rangefold.planner.rewrite.Pruning;
import io.rangefold.planner.subquery.Unnesting;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Spool;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.ImmutableBitSet;

/** Runs the logical rewrites one at a time, and describes their plans by {@link PlanText}. */
public final class Rewrites {
  private static final Evaluation NEVER_RUN =
      new Evaluation(
          (rex, constants, reduced) -> reduced.addAll(constants),
          check("single_row").withDeterministic(false),
          check("reached").withDeterministic(false),
          new Intrinsic(ScalarTrait.RAISE));

  private static final Rewrite PUSH_DOWN =
      (planning, plan, results) -> Pruning.apply(new FilterPushdown(planning).apply(plan), results);

  /** One step of planning. */
  public interface Rewrite {
    Plan apply(Planning planning, Plan plan, ImmutableBitSet results);
  }

  private Rewrites() {}

  /** Cases for what is done while a query is imported. */
  public static Cases ofImport() {
    return Cases.describing(sql -> describe(sql, List.of()));
  }

  /** Cases for a rewrite of a plan that has just been imported. */
  public static Cases of(Rewrite rewrite) {
    return new Cases(sql -> describe(sql, List.of()), sql -> describe(sql, List.of(rewrite)));
  }

  /** Cases for a rewrite of a plan whose filters have been pushed down and its columns pruned. */
  public static Cases afterPushdown(Rewrite rewrite) {
    return new Cases(
        sql -> describe(sql, List.of(PUSH_DOWN)),
        sql -> describe(sql, List.of(PUSH_DOWN, rewrite)));
  }

  /** Cases for the methods of unnesting, whose plans are tidied as the optimiser tidies them. */
  public static Cases ofUnnesting() {
    return afterPushdown(
        (planning, plan, results) ->
            PUSH_DOWN.apply(
                planning, Plans.rewriteAll(plan, new Unnesting(planning, true)::apply), results));
  }

  /** A query after all logical phases. */
  public static RelNode optimized(String sql) {
    return LogicalRules.apply(Queries.logical(sql), NEVER_RUN, true, () -> {});
  }

  private static String describe(String sql, List<Rewrite> rewrites) {
    RelNode query = withoutSpools(Queries.logical(sql));
    Planning planning = new Planning(query.getCluster(), NEVER_RUN, () -> {});
    try {
      Projected imported = Importer.convert(query, planning);
      Plan plan = imported.plan();
      for (Rewrite rewrite : rewrites) {
        plan = rewrite.apply(planning, plan, ImmutableBitSet.of(imported.columns()));
      }
      return PlanText.of(plan, planning);
    } catch (UnsupportedPlanException e) {
      return Cases.UNSUPPORTED + e.getMessage();
    }
  }

  /** In our plans, a recursion fills its work table itself. */
  private static RelNode withoutSpools(RelNode query) {
    return query.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode node) {
            return node instanceof Spool spool
                ? spool.getInput().accept(this)
                : super.visit(node)
                    .accept(
                        new RexShuttle() {
                          @Override
                          public RexNode visitSubQuery(RexSubQuery subquery) {
                            return subquery.clone(withoutSpools(subquery.rel));
                          }
                        });
          }
        });
  }

  private static SqlBasicFunction check(String name) {
    return SqlBasicFunction.create(name, ReturnTypes.BOOLEAN_FORCE_NULLABLE, OperandTypes.ANY);
  }

  private static final class Intrinsic extends SqlFunction implements ScalarTrait.Carrier {
    private final ScalarTrait trait;

    Intrinsic(ScalarTrait trait) {
      super(
          trait.name().toLowerCase(Locale.ROOT),
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BOOLEAN_FORCE_NULLABLE,
          null,
          OperandTypes.ANY,
          SqlFunctionCategory.SYSTEM);
      this.trait = trait;
    }

    @Override
    public ScalarTrait trait() {
      return trait;
    }
  }
}
