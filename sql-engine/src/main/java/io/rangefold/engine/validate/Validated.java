package io.rangefold.engine.validate;

import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A validated query and its columns.
 *
 * @param samples an expression like each column, which is untyped if the column still is
 */
record Validated(BoundQuery query, List<String> labels, List<RexNode> samples) {
  static Validated of(RelNode plan, Casts casts) {
    RelDataType row = plan.getRowType();
    return of(new BoundQuery.Planned(plan), row.getFieldNames(), Types.columnTypes(row), casts);
  }

  static Validated of(BoundQuery query, List<String> labels, List<DataType> types, Casts casts) {
    return new Validated(
        query,
        labels,
        types.stream().<RexNode>map(type -> new RexInputRef(0, casts.nullable(type))).toList());
  }

  /** The column that holds all these values; it stays untyped if they are all NULL. */
  static RexNode sample(List<RexNode> values, String place, Casts casts) {
    return values.stream().allMatch(casts.untypedNull()::equals)
        ? casts.untypedNull()
        : new RexInputRef(0, casts.nullable(Casts.commonType(values, place)));
  }

  /** Whether a column, in some row, is just a parameter. */
  boolean hasParameterColumn() {
    List<List<RexNode>> rows =
        query instanceof BoundQuery.Values values ? values.rows() : List.of(samples);
    return rows.stream().flatMap(List::stream).anyMatch(RexDynamicParam.class::isInstance);
  }

  List<DataType> types() {
    return samples.stream().map(Casts::ownType).toList();
  }

  /** Whether a column may be NULL is known only after translation. */
  List<Field> fields() {
    List<DataType> types = types();
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Field(labels.get(i), types.get(i), true))
        .toList();
  }
}
