package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.Pivots;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;

/**
 * Gives the select items of an UNPIVOT, which reads its source once.
 *
 * <pre>
 * UNPIVOT t ON a, b  =>  SELECT r, unnest(['a', 'b']) AS name, unnest([a, b]) AS value FROM t
 * </pre>
 *
 * A last item, {@link Pivots#KEPT}, says whether the row has no NULL among its values.
 */
record UnpivotValidator(ExpressionValidator expressions, FromValidator.Part source) {
  /** What one output row holds. */
  private record Entry(String name, List<RexNode> values) {}

  void addItems(SqlCall unpivot, SelectList list) {
    Casts casts = expressions.casts;
    SqlNodeList valueNames = unpivot.operand(2);
    Predicate<Column> used = expressions.validator.columns.watchUses();
    List<Entry> entries = new ArrayList<>();
    for (SqlNode written : unpivot.<SqlNodeList>operand(0)) {
      entries.addAll(entries(written, valueNames.size()));
    }
    list.addDistinctlyNamed(source.matching(used.negate()));
    List<Column> made = new ArrayList<>();
    made.add(
        unnested(
            unpivot.operand(1),
            entries.stream().map(entry -> casts.constant(DataType.VARCHAR, entry.name)).toList()));
    List<RexNode> present = new ArrayList<>();
    for (SqlNode name : valueNames) {
      int place = present.size();
      made.add(
          unnested(
              (SqlIdentifier) name,
              entries.stream().map(entry -> entry.values.get(place)).toList()));
      present.add(
          casts.builder().makeCall(SqlStdOperatorTable.IS_NOT_NULL, Util.last(made).value()));
    }
    made.add(
        Column.computed(
            Pivots.KEPT, new Predicates(casts).combine(SqlStdOperatorTable.AND, present)));
    list.addDistinctlyNamed(made);
  }

  private List<Entry> entries(SqlNode written, int width) {
    List<Entry> entries = new ArrayList<>();
    if (Construct.STAR.matches(written)) {
      SelectList all = new SelectList(expressions.validator, expressions.scope);
      all.add(written, source.columns(), expressions);
      Pair.forEach(
          all.labels, all.items, (name, value) -> entries.add(new Entry(name, List.of(value))));
    } else {
      entries.add(entry(written));
    }
    if (entries.get(0).values.size() != width) {
      throw SqlErrors.at(
          written,
          ErrorCode.SYNTAX,
          "UNPIVOT names %d value columns, and this entry has %d"
              .formatted(width, entries.get(0).values.size()));
    }
    return entries;
  }

  /** An entry without a label is named after the columns that it reads. */
  private Entry entry(SqlNode written) {
    List<String> names = new ArrayList<>();
    List<RexNode> values = new ArrayList<>();
    for (SqlNode part : ExpressionValidator.parts(SqlUtil.stripAs(written))) {
      Predicate<Column> read = expressions.validator.columns.watchUses();
      values.add(expressions.validate(part));
      source.matching(read).forEach(column -> names.add(column.name()));
    }
    if (written.getKind() == SqlKind.AS) {
      return new Entry(SqlValidatorUtil.alias(written, 0), values);
    } else if (names.isEmpty()) {
      throw SqlErrors.at(
          written, ErrorCode.SYNTAX, "An entry of UNPIVOT needs a column or a label");
    }
    return new Entry(String.join("_", names), values);
  }

  private Column unnested(SqlIdentifier name, List<RexNode> values) {
    Casts casts = expressions.casts;
    if (values.stream().anyMatch(AggregateOperator::occursIn)) {
      throw SqlErrors.at(name, ErrorCode.SYNTAX, "UNPIVOT takes no aggregate or window function");
    }
    DataType type = Casts.commonType(values, "UNPIVOT").settled();
    RexNode list = new NestedCalls(casts).pack(DataType.list(type), values);
    GeneratorOperator unnest =
        new GeneratorOperator(GeneratorOperator.Kind.UNNEST, name.getParserPosition());
    return Column.computed(name.getSimple(), casts.call(type, unnest, List.of(list)));
  }
}
