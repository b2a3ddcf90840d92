package io.rangefold.planner.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** An uncorrelated plan that is computed once and read in several places. */
public final class Subplan {
  private final boolean materialized;
  private Plan plan;

  public Subplan(Plan plan) {
    this(plan, false);
  }

  public Subplan(Plan plan, boolean materialized) {
    this.plan = plan;
    this.materialized = materialized;
  }

  /** Whether nothing of its readers may be moved into it, nor it into them. */
  public boolean isMaterialized() {
    return materialized;
  }

  public Plan plan() {
    return plan;
  }

  /** Changes the plan for all its readers. */
  public void rewrite(UnaryOperator<Plan> pass) {
    plan = pass.apply(plan);
  }

  /** A reader that keeps the columns' numbers; there may be only one such. */
  public Reuse read(Iterable<Integer> columns) {
    Map<Integer, Integer> sources = new TreeMap<>();
    columns.forEach(column -> sources.put(column, column));
    return new Reuse(this, sources);
  }

  /** A reader that gives the columns new numbers. */
  public Projected readAgain(List<Integer> columns, Planning planning) {
    Map<Integer, Integer> sources = new TreeMap<>();
    List<Integer> copies = new ArrayList<>();
    for (int column : columns) {
      int copy = planning.copyOf(column);
      sources.put(copy, column);
      copies.add(copy);
    }
    return new Projected(new Reuse(this, sources), copies);
  }
}
