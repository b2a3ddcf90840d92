package io.rangefold.engine.validate;

import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.translate.SubqueryOperator;
import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.MixedPrecision;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/** A validated subquery, and the ways in which an expression can use it. */
final class Subquery {
  private final Analysis analysis;
  private final Casts casts;
  private final Validated rows;
  private final int number;

  Subquery(ExpressionValidator user, SqlNode written) {
    analysis = user.validator.analysis;
    casts = user.casts;
    rows = user.validator.query(unwrapped(written), user.scope);
    number = analysis.newNumbers(1);
  }

  Validated rows() {
    return rows;
  }

  /** A query without the marks that Calcite puts on one that may be scalar. */
  static SqlNode unwrapped(SqlNode query) {
    return query.getKind() == SqlKind.SCALAR_QUERY
        ? unwrapped(((SqlCall) query).operand(0))
        : query;
  }

  RexNode exists() {
    return call(DataType.BOOLEAN, SqlStdOperatorTable.EXISTS, List.of(), rows.types());
  }

  RexNode scalar() {
    checkWidth(1);
    return call(rows.types().get(0), SqlStdOperatorTable.SCALAR_QUERY, List.of(), rows.types());
  }

  /** {@code ARRAY(query)}: the list of its values in their order, which is empty if it has none. */
  RexNode list() {
    checkWidth(1);
    DataType type = DataType.list(rows.types().get(0));
    SubqueryOperator scalar =
        new SubqueryOperator(
            SqlStdOperatorTable.SCALAR_QUERY,
            CollectedRows.of(rows, analysis),
            List.of(type),
            number);
    RexNode empty = new NestedCalls(casts).pack(type, List.of());
    return new Predicates(casts)
        .coalesce(List.of(casts.call(type, scalar, List.of()), empty), "ARRAY");
  }

  /** Whether the comparison holds between these values and some row. */
  RexNode some(SqlKind comparison, List<RexNode> values) {
    checkWidth(values.size());
    if (values.size() > 1 && comparison != SqlKind.EQUALS) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED, "A row can be compared with a subquery only by IN or NOT IN");
    }
    MixedPrecision times = new MixedPrecision(casts);
    List<RexNode> operands = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    for (RexNode value : values) {
      types.add(Predicates.comparisonType(List.of(value, rows.samples().get(types.size()))));
      operands.add(new NestedCalls(casts).comparable(times.nearest(value, Util.last(types))));
    }
    SqlOperator use =
        comparison == SqlKind.EQUALS
            ? SqlStdOperatorTable.IN
            : SqlStdOperatorTable.some(comparison);
    return call(DataType.BOOLEAN, use, operands, types);
  }

  private void checkWidth(int needed) {
    if (rows.labels().size() != needed) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "This subquery must have %d column%s, not %d"
              .formatted(needed, needed == 1 ? "" : "s", rows.labels().size()));
    }
  }

  private RexNode call(
      DataType result, SqlOperator use, List<RexNode> operands, List<DataType> types) {
    BoundQuery query = operands.isEmpty() ? rows.query() : compared(types);
    return casts.call(result, new SubqueryOperator(use, query, types, number), operands);
  }

  /**
   * The query, whose columns will be cast and compared. A cast to nanoseconds would refuse the year
   * 9999, and intervals within nested values need their comparable form.
   */
  private BoundQuery compared(List<DataType> types) {
    List<DataType> own = rows.types();
    if (IntStream.range(0, own.size())
        .noneMatch(i -> needsMoreThanCast(own.get(i), types.get(i)))) {
      return rows.query();
    }
    int first = analysis.newNumbers(own.size());
    List<RexNode> items = new ArrayList<>();
    for (DataType type : own) {
      RexNode column = new RexInputRef(first + items.size(), casts.nullable(type));
      items.add(
          new NestedCalls(casts)
              .comparable(new MixedPrecision(casts).nearest(column, types.get(items.size()))));
    }
    return BoundQuery.Select.of(
        new BoundQuery.Item(rows.query(), own, first), items, rows.labels());
  }

  private static boolean needsMoreThanCast(DataType own, DataType compared) {
    return NestedIntervals.occurIn(own)
        || (own.kind().isDated() && !own.kind().hasNanos() && compared.kind().hasNanos());
  }
}
