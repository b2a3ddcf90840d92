package io.rangefold.engine.session;

import io.rangefold.engine.statement.Plan;
import io.rangefold.engine.statement.PlanOptions;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * A statement that has been parsed and planned. It keeps its plan even if the cache does not, and
 * is planned again only when that plan no longer holds.
 */
public final class Prepared {
  private final String sql;
  private final BitSet stored = new BitSet();
  private volatile Planned planned;

  record Planned(PlanOptions options, Plan plan) {}

  Prepared(String sql, Planned planned) {
    this.sql = sql;
    this.planned = planned;
    // A numbered parameter may have other uses elsewhere in the statement.
    if (planned.plan.statement() instanceof Statement.Insert insert
        && insert.source() instanceof SqlCall values
        && values.getKind() == SqlKind.VALUES
        && !sql.contains("$")) {
      for (SqlNode row : values.getOperandList()) {
        for (SqlNode value : ((SqlCall) row).getOperandList()) {
          if (value instanceof SqlDynamicParam parameter) {
            stored.set(parameter.getIndex());
          }
        }
      }
    }
  }

  /** Whether all that becomes of a parameter is that a column without nanoseconds holds it. */
  boolean dropsNanos(int parameter) {
    TypeKind kind = parameterTypes().get(parameter).kind();
    return stored.get(parameter) && kind.isDated() && !kind.hasNanos();
  }

  public String sql() {
    return sql;
  }

  /** The types that the parameters' places suggest. A value of another type may still be given. */
  public List<DataType> parameterTypes() {
    return planned.plan.parameterTypes();
  }

  /** Whether a timestamp for this parameter meets a TIMESTAMPTZ, as in {@code now() - ?}. */
  public boolean meetsInstant(int parameter) {
    return planned.plan.instants().contains(parameter);
  }

  /** The result's columns; none if the statement gives a count. */
  public List<Field> fields() {
    return planned.plan.fields();
  }

  public boolean returnsRows() {
    return planned.plan.returnsRows();
  }

  /** Whether it gives a count of the rows that it changed, with or without those of RETURNING. */
  public boolean givesCount() {
    return !returnsRows() || planned.plan.statement() instanceof Statement.Modification;
  }

  Planned planned() {
    return planned;
  }

  void replan(Planned fresh) {
    planned = fresh;
  }
}
