package io.rangefold.engine.typing;

import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** An expression to order by. */
public record SortKey(RexNode value, boolean descending, boolean nullsFirst) {
  public SortKey with(RexNode other) {
    return new SortKey(other, descending, nullsFirst);
  }

  /** This order on a column. */
  public RelFieldCollation on(int column) {
    return new RelFieldCollation(
        column,
        descending ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
        nullsFirst ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST);
  }

  RexFieldCollation inWindow() {
    SqlKind nulls = nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
    return new RexFieldCollation(
        value, descending ? Set.of(SqlKind.DESCENDING, nulls) : Set.of(nulls));
  }
}
