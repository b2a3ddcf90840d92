package io.rangefold.engine.session;

import io.rangefold.engine.statement.Plan;
import io.rangefold.engine.statement.PlanOptions;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;

/**
 * A statement that has been parsed and planned. It keeps its plan even if the cache does not, and
 * is planned again only when that plan no longer holds.
 */
public final class Prepared {
  private final String sql;
  private volatile Planned planned;

  record Planned(PlanOptions options, Plan plan) {}

  Prepared(String sql, Planned planned) {
    this.sql = sql;
    this.planned = planned;
  }

  public String sql() {
    return sql;
  }

  /** The types that the parameters' places suggest. A value of another type may still be given. */
  public List<DataType> parameterTypes() {
    return planned.plan.parameterTypes();
  }

  /** The result's columns; none if the statement gives a count. */
  public List<Field> fields() {
    return planned.plan.fields();
  }

  public boolean returnsRows() {
    return planned.plan.returnsRows();
  }

  Planned planned() {
    return planned;
  }

  void replan(Planned fresh) {
    planned = fresh;
  }
}
