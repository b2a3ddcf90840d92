package io.rangefold.planner.rewrite;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Subplan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexNode;

/** Puts a subplan that has only one reader in that reader's place, so that filters reach it. */
public final class Inlining {
  private Inlining() {}

  public static Plan apply(Plan plan, Planning planning) {
    Map<Subplan, List<Reuse>> readers = Plans.readers(plan);
    readers.values().removeIf(list -> list.size() > 1);
    return Plans.rewriteAll(plan, part -> inline(part, readers.keySet(), planning));
  }

  private static Plan inline(Plan plan, Set<Subplan> readOnce, Planning planning) {
    if (!(plan instanceof Reuse reuse) || !readOnce.contains(reuse.subplan())) {
      return plan.mapInputs(input -> inline(input, readOnce, planning));
    }
    Map<Integer, RexNode> aliases = new HashMap<>();
    reuse
        .sources()
        .forEach(
            (column, source) -> {
              if (!column.equals(source)) {
                aliases.put(column, planning.ref(source));
              }
            });
    return Compute.of(inline(reuse.subplan().plan(), readOnce, planning), aliases);
  }
}
