package io.rangefold.planner.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds the columns that equalities determine. */
public final class Equalities {
  private Equalities() {}

  /**
   * For the columns of one side that conditions make identical to a value from outside it, those
   * values. A type in which equal values can differ has none.
   */
  public static Map<Integer, RexNode> determining(List<RexNode> conditions, ImmutableBitSet side) {
    Map<Integer, RexNode> values = new HashMap<>();
    for (RexNode condition : conditions) {
      Comparison equality = Comparison.of(condition, side);
      if (equality != null
          && equality.isEquality()
          && equality.inside() instanceof RexInputRef column
          && !Expressions.hasEqualTwins(column.getType())
          && SqlTypeUtil.equalSansNullability(column.getType(), equality.outside().getType())
          && Risk.isSafe(equality.outside())) {
        values.putIfAbsent(column.getIndex(), equality.outside());
      }
    }
    return values;
  }
}
