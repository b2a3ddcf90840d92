package io.rangefold.engine.translate;

import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.AggregateSyntax;
import io.rangefold.engine.typing.Aggregation;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.planner.logical.TableStatistics;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT, a clause at a time in the order in which SQL applies them. */
record SelectTranslator(Translator translator, @Nullable InputScope outer) {
  static final String ORDER_BY_DISTINCT = "the ORDER BY of SELECT DISTINCT unless it is selected";

  private static final String SELECT_LIST = "this select list";
  private static final String AGGREGATE = "another aggregate";
  private static final String WINDOW = "another window function";

  RelNode translate(BoundQuery.Select select, List<DataType> types) {
    BoundQuery.From from = select.from();
    PlanColumns rows =
        from == null ? translator.oneRow() : new FromTranslator(translator).translate(from, outer);
    rows = translator.filter(rows, select.where(), outer, "WHERE");
    BoundQuery.Grouping grouping = select.grouping();
    if (grouping != null) {
      rows = new Expansion(translator, outer).apply(rows, grouping.keys(), "GROUP BY");
      List<RexNode> determined = determined(from, grouping);
      PivotCells cells = grouping.cells();
      rows =
          cells == null
              ? groupByValue(rows, grouping, determined)
              : cells.group(this, rows, grouping, determined);
      rows = translator.filter(rows, grouping.having(), outer, "HAVING");
    }
    List<RexNode> items = new ArrayList<>();
    for (RexNode item : select.items()) {
      items.add(
          Casts.isUntyped(item) ? translator.casts().to(item, types.get(items.size())) : item);
    }
    List<RexNode> windowed = new ArrayList<>(items);
    Stream.ofNullable(select.qualify()).forEach(windowed::add);
    select.ordering().keys().forEach(key -> windowed.add(key.value()));
    rows = addWindows(rows, windowed);
    rows = translator.filter(rows, select.qualify(), outer, "QUALIFY");
    RexNode place = select.distinctOn();
    if (place instanceof RexOver over) {
      windowed.addAll(over.getWindow().partitionKeys);
    }
    rows = new Expansion(translator, outer).apply(rows, windowed, SELECT_LIST);
    if (place != null) {
      rows = firstRows(rows, place);
    }
    return select.distinct()
        ? finish(distinct(rows, items), items, select, ORDER_BY_DISTINCT)
        : finish(rows, items, select, SELECT_LIST);
  }

  /** DISTINCT ON numbers the rows that QUALIFY has left, even if that has the same window. */
  private PlanColumns firstRows(PlanColumns rows, RexNode place) {
    Map<RexNode, Integer> others = new HashMap<>(rows.columns());
    others.remove(place);
    PlanColumns numbered = addWindows(new PlanColumns(rows.plan(), others), List.of(place));
    Casts casts = translator.casts();
    RexNode first =
        casts
            .builder()
            .makeCall(SqlStdOperatorTable.EQUALS, place, casts.constant(DataType.BIGINT, 1L));
    return rows.with(translator.filter(numbered, first, outer, "DISTINCT ON").plan());
  }

  /** A key that is grouped in another form than its own is taken from any row of its group. */
  PlanColumns groupByValue(
      PlanColumns rows, BoundQuery.Grouping grouping, List<RexNode> determined) {
    List<RexNode> keys = grouping.keys().stream().map(this::comparable).toList();
    boolean isPlain =
        grouping.sets().size() == 1
            && grouping.aggregates().stream()
                .noneMatch(
                    each ->
                        Objects.requireNonNull(AggregateOperator.of(each)).function()
                            == AggregateSyntax.GROUPING);
    if (!isPlain) {
      grouping.keys().forEach(key -> NestedIntervals.refuse(Types.of(key), "A grouping set"));
    }
    if (keys.equals(grouping.keys())) {
      return group(rows, grouping, determined);
    }
    List<RexNode> replaced = grouping.keys().stream().filter(key -> !keys.contains(key)).toList();
    return group(
        evaluatedOnce(rows, replaced, "GROUP BY"),
        BoundQuery.Grouping.by(keys, grouping.aggregates()),
        Expressions.concat(determined, replaced));
  }

  private RexNode comparable(RexNode value) {
    return new NestedCalls(translator.casts()).comparable(value);
  }

  private PlanColumns group(
      PlanColumns rows, BoundQuery.Grouping grouping, List<RexNode> determined) {
    List<RexNode> keys = new ArrayList<>(grouping.keys());
    List<ImmutableBitSet> sets = distinguish(grouping.sets(), keys);
    // GROUP BY comes first, so that an error in a key names that clause.
    translator.scope(rows, outer, "GROUP BY").visitList(misplaceable(keys));
    List<RexNode> inputs = new ArrayList<>(keys);
    List<Aggregation> aggregations = new ArrayList<>();
    List<RexNode> filters = new ArrayList<>();
    List<RexNode> rowValues = new ArrayList<>();
    for (RexNode aggregate : grouping.aggregates()) {
      Aggregation aggregation = Objects.requireNonNull(AggregateOperator.of(aggregate));
      if (aggregation.function() == AggregateSyntax.GROUPING
          && !keys.containsAll(aggregation.arguments())) {
        throw translator.misplaced(aggregate, "The arguments of %s must be keys of GROUP BY");
      }
      aggregations.add(withDefiniteFilter(aggregation.guarded(translator.casts())));
      Stream.ofNullable(aggregation.filter()).forEach(filters::add);
      rowValues.addAll(aggregation.rowValues());
    }
    // Those that the query does not use are pruned.
    determined.forEach(
        column ->
            aggregations.add(
                new Aggregation(Choice.ANY_VALUE, false, List.of(column), List.of(), null)));
    aggregations.stream()
        .flatMap(aggregation -> aggregation.inputs().stream())
        .distinct()
        .filter(input -> !keys.contains(input))
        .forEach(inputs::add);
    PlanColumns drawn =
        evaluatedOnce(evaluatedOnce(rows, filters, AGGREGATE), rowValues, AGGREGATE);
    PlanColumns input =
        inputs.isEmpty()
            ? rows
            : PlanColumns.of(translator.project(drawn, inputs, null, outer, AGGREGATE), inputs);
    List<AggregateCall> calls =
        aggregations.stream()
            .map(aggregation -> call(aggregation, input, sets.contains(ImmutableBitSet.of())))
            .toList();
    RelNode plan =
        LogicalAggregate.create(
            input.plan(), List.of(), ImmutableBitSet.range(keys.size()), sets, calls);
    return PlanColumns.of(
        plan, Stream.of(keys, grouping.aggregates(), determined).flatMap(List::stream).toList());
  }

  /** The other columns of the tables that have a key among those of every grouping set. */
  private List<RexNode> determined(BoundQuery.@Nullable From from, BoundQuery.Grouping grouping) {
    if (from instanceof BoundQuery.Join join) {
      return Expressions.concat(
          determined(join.left(), grouping),
          join.type().projectsRight() ? determined(join.right(), grouping) : List.of());
    }
    if (!(from instanceof BoundQuery.Item item
        && item.query() instanceof BoundQuery.Planned rows
        && rows.plan() instanceof TableScan scan)) {
      return List.of();
    }
    TableStatistics table = scan.getTable().unwrap(TableStatistics.class);
    List<RexNode> columns = new FromTranslator(translator).columns(item);
    List<RexNode> grouped =
        grouping.sets().stream().reduce(ImmutableBitSet::intersect).orElseThrow().asList().stream()
            .map(grouping.keys()::get)
            .toList();
    boolean hasKey =
        table != null
            && table.keys().stream()
                .anyMatch(
                    key -> key.asList().stream().map(columns::get).allMatch(grouped::contains));
    return hasKey
        ? columns.stream().filter(column -> !grouping.keys().contains(column)).toList()
        : List.of();
  }

  private static List<RexNode> misplaceable(List<RexNode> keys) {
    return keys.stream().filter(AggregateOperator::occursIn).toList();
  }

  /** Calcite's grouping sets must differ, so each repetition of one gains a constant key. */
  private List<ImmutableBitSet> distinguish(List<ImmutableBitSet> sets, List<RexNode> keys) {
    int written = keys.size();
    Set<ImmutableBitSet> distinct = new TreeSet<>(ImmutableBitSet.COMPARATOR);
    for (ImmutableBitSet set : sets) {
      ImmutableBitSet candidate = set;
      for (int extra = written; !distinct.add(candidate); extra++) {
        if (extra == keys.size()) {
          keys.add(translator.casts().constant(DataType.INTEGER, extra));
        }
        candidate = set.set(extra);
      }
    }
    return List.copyOf(distinct);
  }

  /** Calcite requires of a FILTER that it is never NULL. */
  private Aggregation withDefiniteFilter(Aggregation call) {
    RexNode filter = call.filter();
    return filter == null || !filter.getType().isNullable()
        ? call
        : new Aggregation(
            call.function(),
            call.distinct(),
            call.arguments(),
            call.order(),
            translator.casts().builder().makeCall(SqlStdOperatorTable.IS_TRUE, filter));
  }

  private static AggregateCall call(Aggregation call, PlanColumns input, boolean hasEmptyGroup) {
    RexNode filter = call.filter();
    return AggregateCall.create(
        call.operator(),
        call.distinct(),
        /* approximate= */ false,
        /* ignoreNulls= */ false,
        List.of(),
        call.operands().stream().map(input::position).toList(),
        filter == null ? -1 : input.position(filter),
        /* distinctKeys= */ null,
        collation(call.collation(), input),
        hasEmptyGroup,
        input.plan(),
        /* type= */ null,
        /* name= */ null);
  }

  private static RelCollation collation(List<SortKey> keys, PlanColumns input) {
    Map<Integer, RelFieldCollation> byColumn = new LinkedHashMap<>();
    keys.forEach(key -> byColumn.computeIfAbsent(input.position(key.value()), key::on));
    return RelCollations.of(List.copyOf(byColumn.values()));
  }

  /** Appends a column for each window function; one that orders another is added first. */
  private PlanColumns addWindows(PlanColumns start, List<RexNode> expressions) {
    Set<RexOver> windows = new LinkedHashSet<>();
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitOver(RexOver over) {
        return start.columns().containsKey(over) || windows.add(over);
      }
    }.visitEach(expressions);
    if (windows.isEmpty()) {
      return start;
    }
    List<RexNode> orderKeys = new ArrayList<>();
    windows.forEach(over -> over.getWindow().orderKeys.forEach(key -> orderKeys.add(key.left)));
    List<RexNode> filters =
        windows.stream()
            .flatMap(over -> over.operands.stream())
            .map(Expressions::guardOf)
            .filter(Objects::nonNull)
            .toList();
    PlanColumns rows = evaluatedOnce(addWindows(start, orderKeys), filters, WINDOW);
    InputScope scope = translator.scope(rows, outer, WINDOW);
    return append(
        rows, List.copyOf(windows), over -> scope.window((RexOver) over), scope, "window");
  }

  /**
   * Makes a column of each volatile value, such as a FILTER that the guard of each argument
   * repeats.
   */
  private PlanColumns evaluatedOnce(PlanColumns rows, List<RexNode> values, String clause) {
    List<RexNode> varying =
        values.stream().filter(value -> Risk.of(value) == Risk.VOLATILE).toList();
    InputScope scope = translator.scope(rows, outer, clause);
    return varying.isEmpty() ? rows : append(rows, varying, scope::apply, scope, "expr");
  }

  private PlanColumns append(
      PlanColumns rows,
      List<RexNode> expressions,
      UnaryOperator<RexNode> translate,
      InputScope scope,
      String name) {
    List<RexNode> projects = translator.columnsOf(rows.plan());
    List<String> names = new ArrayList<>(rows.plan().getRowType().getFieldNames());
    Map<RexNode, Integer> columns = new HashMap<>(rows.columns());
    for (RexNode expression : expressions) {
      if (columns.putIfAbsent(expression, projects.size()) == null) {
        projects.add(translate.apply(expression));
        names.add(name);
      }
    }
    return new PlanColumns(
        LogicalProject.create(rows.plan(), List.of(), projects, names, scope.variables()), columns);
  }

  PlanColumns distinct(PlanColumns rows, List<RexNode> items) {
    List<RexNode> keys = items.stream().distinct().toList();
    RelNode input = translator.project(rows, keys, null, outer, SELECT_LIST);
    if (!keys.stream().map(this::comparable).toList().equals(keys)) {
      return groupByValue(
          PlanColumns.of(input, keys), BoundQuery.Grouping.by(keys, List.of()), List.of());
    }
    return PlanColumns.of(
        LogicalAggregate.create(
            input, List.of(), ImmutableBitSet.range(keys.size()), null, List.of()),
        keys);
  }

  /** Computes the items, and applies ORDER BY, OFFSET and LIMIT. */
  private RelNode finish(
      PlanColumns rows, List<RexNode> items, BoundQuery.Select select, String clause) {
    BoundQuery.Ordering ordering = select.ordering();
    List<RexNode> columns = new ArrayList<>(items);
    List<String> names = new ArrayList<>(select.labels());
    List<SortKey> keys =
        ordering.keys().stream().map(key -> key.with(comparable(key.value()))).toList();
    for (SortKey key : keys) {
      if (!columns.contains(key.value())) {
        columns.add(key.value());
        names.add("order");
      }
    }
    RelNode plan = translator.project(rows, columns, names, outer, clause);
    if (ordering.keys().isEmpty() && ordering.offset() == null && ordering.fetch() == null) {
      return plan;
    }
    RelCollation collation = collation(keys, PlanColumns.of(plan, columns));
    RelNode sorted =
        ordering.withTies()
            ? new LimitWithTies(translator).apply(plan, collation, ordering)
            : LogicalSort.create(plan, collation, ordering.offset(), ordering.fetch());
    if (sorted.getRowType().getFieldCount() == items.size()) {
      return sorted;
    }
    List<RexNode> kept = translator.columnsOf(sorted).subList(0, items.size());
    return LogicalProject.create(sorted, List.of(), kept, select.labels(), Set.of());
  }
}
