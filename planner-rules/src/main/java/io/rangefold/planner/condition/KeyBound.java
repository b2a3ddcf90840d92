package io.rangefold.planner.condition;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** A limit on a key of one side, made of constants and expressions of the other. */
public sealed interface KeyBound {
  /** One of {@code < <= > >=}. */
  SqlKind comparison();

  /** The expressions that are evaluated for each row of the other side. */
  List<RexNode> terms();

  /** {@code key comparison value}, both of one type. */
  record Plain(SqlKind comparison, RexNode value) implements KeyBound {
    @Override
    public List<RexNode> terms() {
      return List.of(value);
    }
  }

  /** {@code key comparison sum}, where the sum is to be taken exactly, with no overflow. */
  record Exact(SqlKind comparison, List<Addend> sum) implements KeyBound {
    @Override
    public List<RexNode> terms() {
      return sum.stream().map(Addend::value).toList();
    }
  }

  /**
   * {@code (key or -key) + offset comparison limit} in floating point, which cannot be rearranged.
   *
   * @param single whether the sum is a REAL
   */
  record Rounded(
      boolean negatedKey, Addend offset, SqlKind comparison, RexNode limit, boolean single)
      implements KeyBound {
    @Override
    public List<RexNode> terms() {
      return List.of(offset.value(), limit);
    }
  }
}
