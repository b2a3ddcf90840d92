package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.MergeClause.Verb;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Turns an UPDATE, DELETE or MERGE into the query of its {@linkplain AnalyzedChange changes}. */
final class ChangeValidator {
  private final ChangeScope scope;
  private final List<ColumnDefinition> table;
  private final Casts casts;
  private final List<RexNode> items = new ArrayList<>();
  private final List<String> labels = new ArrayList<>();

  ChangeValidator(ChangeScope scope, List<ColumnDefinition> table) {
    this.scope = scope;
    this.table = table;
    casts = scope.analysis.casts;
  }

  AnalyzedChange validate(Statement.Modification change) {
    Branches branches = Branches.of(change, scope, table);
    boolean merges = change instanceof Statement.Merge;
    Returning returning =
        change.target().returning().isEmpty()
            ? null
            : new Returning(scope, table.size(), merges && !scope.isUpsert);
    List<Integer> assigned = branches.assigned();
    List<Integer> returned = returning == null ? List.of() : returning.targetColumns();
    Set<Integer> columns = new LinkedHashSet<>(assigned);
    columns.addAll(returned);
    if (branches.verbs().contains(Verb.INSERT)) {
      IntStream.range(0, table.size()).forEach(columns::add);
    }
    add("row address", Util.last(scope.columns()));
    for (int column : columns) {
      Function<Verb, @Nullable RexNode> old =
          verb ->
              returned.contains(column) || (verb == Verb.UPDATE && assigned.contains(column))
                  ? scope.columns().get(column)
                  : null;
      add(table.get(column).name(), branches.value(column, table.get(column).type(), old));
    }
    if (merges || returning != null || branches.gives(table.size())) {
      RexNode no = casts.constant(DataType.BOOLEAN, false);
      add("generate", branches.value(table.size(), DataType.BOOLEAN, verb -> no));
      add("verb", branches.verb());
    }
    if (returning != null) {
      returning.sourceColumns().forEach(column -> add("source", column));
    }
    AnalyzedQuery rows =
        scope.analysis.plan(
            BoundQuery.Select.of(branches.from(), branches.where(), items, labels, order()));
    List<Integer> places = List.copyOf(columns);
    return new AnalyzedChange(
        rows,
        places,
        assigned.size(),
        branches.verbs(),
        returning == null ? null : report(returning, rows, places));
  }

  private void add(String label, RexNode item) {
    labels.add(label);
    items.add(item);
  }

  private List<SortKey> order() {
    return scope.isUpsert
        ? List.of(new SortKey(Util.last(scope.sources.get(0).columns()).value(), false, false))
        : List.of();
  }

  private AnalyzedQuery report(Returning returning, AnalyzedQuery rows, List<Integer> columns) {
    List<Field> fields =
        rows.fields().stream().map(field -> new Field(field.name(), field.type(), true)).toList();
    Validated changes = scope.analysis.transition("changes", fields, rows.estimatedRows());
    int first = scope.analysis.newNumbers(fields.size());
    List<RexNode> values =
        IntStream.range(0, fields.size())
            .<RexNode>mapToObj(
                i -> new RexInputRef(first + i, casts.nullable(fields.get(i).type())))
            .toList();
    int verb = labels.size() - returning.sourceColumns().size() - 1;
    Map<RexInputRef, RexNode> others = new LinkedHashMap<>();
    returning
        .sourceColumns()
        .forEach(each -> others.put(each, values.get(verb + 1 + others.size())));
    others.put(returning.action, nameOf(values.get(verb)));
    return returning.over(
        new BoundQuery.Item(changes.query(), changes.types(), first),
        column -> values.get(1 + columns.indexOf(column)),
        others);
  }

  private RexNode nameOf(RexNode verb) {
    List<RexNode> arms = new ArrayList<>();
    for (Verb each : List.of(Verb.INSERT, Verb.UPDATE)) {
      RexNode code = casts.constant(DataType.INTEGER, each.code());
      arms.add(casts.builder().makeCall(SqlStdOperatorTable.EQUALS, verb, code));
      arms.add(casts.constant(DataType.VARCHAR, each.name()));
    }
    arms.add(casts.constant(DataType.VARCHAR, Verb.DELETE.name()));
    return casts.call(DataType.VARCHAR, SqlStdOperatorTable.CASE, arms);
  }
}
