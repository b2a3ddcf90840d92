package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.engine.validate.Columns.Item;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A validated RETURNING list. The target's columns have their new values in it, or their last ones
 * if the row is deleted. They hide those of the other tables, and a star gives only them.
 */
final class Returning {
  private static final String ACTION = "merge_action";

  /** The name of what a MERGE did with the row. */
  final RexInputRef action;

  private final ChangeScope scope;
  private final List<Column> row;
  private final SelectList list;
  private final Set<RexInputRef> used = new LinkedHashSet<>();

  /**
   * Validates the statement's list.
   *
   * @param width the number of the target's own columns
   */
  Returning(ChangeScope scope, int width, boolean hasAction) {
    this.scope = scope;
    List<Column> old = scope.target.columns().subList(0, width);
    Item target =
        newItem(
            scope.target,
            old.stream().map(Column::name).toList(),
            old.stream().map(column -> Types.of(column.value())).toList());
    row = target.columns();
    Item verb = newItem(null, List.of(ACTION), List.of(DataType.VARCHAR));
    action = (RexInputRef) verb.columns().get(0).value();
    List<Item> others = new ArrayList<>(scope.isUpsert ? List.of() : scope.sources);
    if (hasAction) {
      others.add(verb);
    }
    SqlValidatorScope names = scope.nested(others, List.of(target));
    list = new SelectList(scope.validator, names);
    for (SqlNode written : scope.statement.returning()) {
      SqlNode item =
          scope.validator.tables.resolve(hasAction ? withActionAsName(written) : written);
      scope
          .validator
          .columns
          .usesIn(() -> list.add(item, row, scope.expressions(names)))
          .forEach(use -> used.add(use.column()));
      list.items.forEach(value -> ChangeScope.ofOneRow(value, written, "RETURNING"));
    }
  }

  /** The places of the target's columns that the list reads. */
  List<Integer> targetColumns() {
    return IntStream.range(0, row.size())
        .filter(place -> used.contains(row.get(place).value()))
        .boxed()
        .toList();
  }

  /** The other tables' columns that it reads. */
  List<RexInputRef> sourceColumns() {
    ImmutableBitSet numbers =
        ImmutableBitSet.union(
            scope.sources.stream()
                .flatMap(item -> item.columns().stream())
                .map(Column::sources)
                .toList());
    return used.stream().filter(column -> numbers.get(column.getIndex())).toList();
  }

  /**
   * The list's plan over the rows that were changed.
   *
   * @param target where those rows have each of {@link #targetColumns}
   * @param others where they have all else that the list reads
   */
  AnalyzedQuery over(
      BoundQuery.From rows, IntFunction<RexNode> target, Map<RexInputRef, RexNode> others) {
    Map<RexInputRef, RexNode> columns = new LinkedHashMap<>(others);
    for (int place : targetColumns()) {
      columns.put((RexInputRef) row.get(place).value(), target.apply(place));
    }
    return scope.analysis.plan(
        BoundQuery.Select.of(new BoundQuery.Extended(rows, columns), list.items, list.labels));
  }

  private Item newItem(@Nullable Item like, List<String> names, List<DataType> types) {
    Validated rows =
        Validated.of(new BoundQuery.Values(List.of()), names, types, scope.analysis.casts);
    return scope.validator.columns.newItem(
        like == null ? null : like.alias(),
        like == null ? null : like.stored(),
        rows,
        scope.analysis.newNumbers(names.size()),
        scope.owner);
  }

  /** PostgreSQL writes as a call what DuckDB writes as a name. */
  private static SqlNode withActionAsName(SqlNode item) {
    SqlShuttle replacer =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            return Construct.CALL.matches(call)
                    && FunctionCall.from(call).name().equals(ACTION)
                    && FunctionCall.from(call).arguments().isEmpty()
                ? new SqlIdentifier(ACTION, call.getParserPosition())
                : super.visit(call);
          }
        };
    return Objects.requireNonNull(item.accept(replacer));
  }
}
