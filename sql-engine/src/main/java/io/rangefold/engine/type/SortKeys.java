package io.rangefold.engine.type;

import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;

/** Translates Calcite's collations. */
public final class SortKeys {
  private SortKeys() {}

  public static List<SortKey> of(RelCollation collation, List<DataType> input) {
    return collation.getFieldCollations().stream().map(field -> of(field, input)).toList();
  }

  public static SortKey of(RelFieldCollation field, List<DataType> input) {
    boolean descending = field.direction.isDescending();
    boolean nullsFirst =
        field.nullDirection == NullDirection.UNSPECIFIED
            ? descending
            : field.nullDirection == NullDirection.FIRST;
    int column = field.getFieldIndex();
    return new SortKey(column, input.get(column), descending, nullsFirst);
  }
}
