package io.rangefold.engine.file.csv;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;

/**
 * How one column's text becomes values.
 *
 * @param inferred whether the type was inferred, so that a value must fit it without rounding
 * @param emptyTextIsNull whether {@code ""} is NULL where the type is not text
 * @param styles those that the numbers may be in; where there are two, both must agree on a value
 * @param orders likewise, for dates
 */
record ColumnReading(
    DataType type,
    boolean inferred,
    boolean emptyTextIsNull,
    List<NumberStyle> styles,
    List<DateOrder> orders) {

  boolean isNumber() {
    return type.kind().isInteger() || type.kind().isFloating() || type.kind() == TypeKind.DECIMAL;
  }

  boolean isTime() {
    return switch (type.kind()) {
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> true;
      default -> false;
    };
  }
}
