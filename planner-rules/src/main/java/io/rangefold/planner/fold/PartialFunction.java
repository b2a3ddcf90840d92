package io.rangefold.planner.fold;

import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/** An aggregate that SQL has no name for, and that only a fold computes, as a partial. */
public final class PartialFunction extends SqlAggFunction {
  /** {@code (weight [, value])}: the sum of their products, in three times a double's precision. */
  public static final PartialFunction SUM_OF_PRODUCTS = new PartialFunction("$SUM_OF_PRODUCTS");

  /** {@code (weight, key, rate)}: the sum of {@code weight * 2^(key * rate)}, however large. */
  public static final PartialFunction SUM_OF_POWERS = new PartialFunction("$SUM_OF_POWERS");

  private PartialFunction(String name) {
    super(
        name,
        null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.DOUBLE_NULLABLE,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        /* requiresOrder= */ false,
        /* requiresOver= */ false,
        Optionality.FORBIDDEN);
  }
}
