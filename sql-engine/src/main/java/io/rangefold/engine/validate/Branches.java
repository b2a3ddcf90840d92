package io.rangefold.engine.validate;

import io.rangefold.engine.function.Routine;
import io.rangefold.engine.syntax.MergeClause;
import io.rangefold.engine.syntax.MergeClause.Match;
import io.rangefold.engine.syntax.MergeClause.Verb;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.MergeErrors;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The things that a statement may do with a row. UPDATE and DELETE have one branch. A MERGE has one
 * for each clause that changes a row, and chooses among them once for each row of its join:
 *
 * <pre>
 * SELECT t.address, CASE branch WHEN 0 THEN s.x WHEN 1 THEN 0 END, ...
 * FROM (t RIGHT JOIN s ON ...), with branch =
 *   CASE WHEN t.address IS NOT NULL AND condition THEN 0 WHEN t.address IS NULL THEN 1 END
 * WHERE branch IS NOT NULL
 * </pre>
 */
final class Branches {
  private final ChangeScope scope;
  private final List<ColumnDefinition> table;
  private final Casts casts;
  private final List<Branch> branches = new ArrayList<>();
  private final RexInputRef chosen;
  private BoundQuery.From from;
  private @Nullable RexNode where;

  /** The values are by their places in the table's row, as an {@link Insertion} gives them. */
  private record Branch(Verb verb, Map<Integer, RexNode> values) {}

  private Branches(ChangeScope scope, List<ColumnDefinition> table) {
    this.scope = scope;
    this.table = table;
    casts = scope.analysis.casts;
    chosen = scope.newColumn(DataType.INTEGER);
    from = scope.from;
    where = scope.where;
  }

  static Branches of(
      Statement.Modification change, ChangeScope scope, List<ColumnDefinition> table) {
    Branches all = new Branches(scope, table);
    if (change instanceof Statement.Merge merge) {
      all.addClauses(merge);
    } else if (change instanceof Statement.Update update) {
      all.addUpdate(MergeClause.Row.of(update.assignments(), false));
    } else {
      all.branches.add(new Branch(Verb.DELETE, Map.of()));
    }
    return all;
  }

  /** With {@link #where}, the rows that some branch changes. */
  BoundQuery.From from() {
    return from;
  }

  @Nullable RexNode where() {
    return where;
  }

  Set<Verb> verbs() {
    return branches.stream().map(Branch::verb).collect(Collectors.toUnmodifiableSet());
  }

  /** The columns that some update assigns. */
  List<Integer> assigned() {
    return branches.stream()
        .filter(branch -> branch.verb == Verb.UPDATE)
        .flatMap(branch -> branch.values.keySet().stream())
        .filter(place -> place < table.size())
        .distinct()
        .toList();
  }

  boolean gives(int place) {
    return branches.stream().anyMatch(branch -> branch.values.containsKey(place));
  }

  /**
   * What the chosen branch puts in a place of the row.
   *
   * @param otherwise what a branch that puts nothing there leaves, by its verb; null if any value
   *     will do
   */
  RexNode value(int place, DataType type, Function<Verb, @Nullable RexNode> otherwise) {
    List<@Nullable RexNode> values = new ArrayList<>();
    branches.forEach(
        each -> values.add(each.values.getOrDefault(place, otherwise.apply(each.verb))));
    // A column is free to copy and cannot fail, and a CASE is spared if all other branches have it.
    RexNode any =
        values.stream()
            .filter(RexInputRef.class::isInstance)
            .findFirst()
            .orElse(casts.constant(type, null));
    return choose(values.stream().map(value -> value == null ? any : value).toList(), any);
  }

  /** The code of the chosen branch's verb. */
  RexNode verb() {
    return choose(
        branches.stream().map(branch -> number(branch.verb.code())).toList(),
        number(Verb.NOTHING.code()));
  }

  private RexNode choose(List<RexNode> values, RexNode ifNone) {
    RexNode last = values.isEmpty() ? ifNone : Util.last(values);
    List<RexNode> arms = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).equals(last)) {
        arms.add(casts.builder().makeCall(SqlStdOperatorTable.EQUALS, chosen, number(i)));
        arms.add(values.get(i));
      }
    }
    arms.add(last);
    return arms.size() == 1 ? last : casts.call(Types.of(last), SqlStdOperatorTable.CASE, arms);
  }

  private void addUpdate(MergeClause.Row row) {
    SqlValidatorScope names = scope.scope(Match.BOTH);
    Map<Integer, RexNode> values =
        new Insertion(scope.analysis, row.columns(), table, false)
            .assign(
                Objects.requireNonNull(row.values()),
                SqlParserPos.ZERO,
                value -> scope.value(value, names));
    if (scope.owner.isGrouped()) {
      throw new RangefoldException(
          ErrorCode.UNGROUPED_COLUMN, "UPDATE and DELETE can use an aggregate only in a subquery");
    }
    values.values().forEach(GeneratorOperator::refuseIn);
    branches.add(new Branch(Verb.UPDATE, values));
  }

  private void addClauses(Statement.Merge merge) {
    RexInputRef inSource = scope.newColumn(DataType.BOOLEAN);
    List<Match> acting = Stream.of(Match.values()).filter(merge::actsOn).toList();
    List<RexNode> arms = new ArrayList<>();
    for (MergeClause clause : merge.clauses()) {
      RexNode test = matches(clause.match(), acting, inSource);
      SqlNode condition = clause.condition();
      arms.add(
          condition == null
              ? test
              : and(test, scope.condition(condition, scope.scope(clause.match()), "WHEN")));
      arms.add(outcome(clause));
    }
    arms.add(casts.constant(DataType.INTEGER, null));
    RexNode choice = casts.call(DataType.INTEGER, SqlStdOperatorTable.CASE, arms);
    BoundQuery.Join join = (BoundQuery.Join) from;
    boolean anti = acting.size() == 1 && acting.get(0) != Match.BOTH && !join.lateral();
    from =
        new BoundQuery.Extended(
            anti ? unmatched(join, acting.get(0), inSource) : marked(join, inSource),
            Map.of(chosen, choice));
    boolean alwaysChanges =
        (anti || acting.contains(Match.BOTH)) && acting.stream().allMatch(merge::alwaysChanges);
    where = alwaysChanges ? null : isNull(chosen, false);
  }

  /** The join, in which a column is NULL just where the source has no row. */
  private BoundQuery.From marked(BoundQuery.Join join, RexInputRef inSource) {
    RexNode mark = casts.constant(DataType.BOOLEAN, true);
    return join.with(
        join.type(), join.left(), new BoundQuery.Extended(join.right(), Map.of(inSource, mark)));
  }

  /** As {@link #marked}, for only the rows of one side that have no match. No pair is visited. */
  private BoundQuery.From unmatched(BoundQuery.Join join, Match side, RexInputRef inSource) {
    boolean ofSource = side == Match.SOURCE_ONLY;
    Map<RexInputRef, RexNode> absent = new LinkedHashMap<>();
    absent.put(inSource, casts.constant(DataType.BOOLEAN, ofSource ? true : null));
    for (Columns.Item item : ofSource ? List.of(scope.target) : scope.sources) {
      for (Column column : item.columns()) {
        if (column.value() instanceof RexInputRef value) {
          absent.put(value, casts.constant(Types.of(value), null));
        }
      }
    }
    return new BoundQuery.Extended(
        ofSource
            ? join.with(JoinRelType.ANTI, join.right(), join.left())
            : join.with(JoinRelType.ANTI, join.left(), join.right()),
        absent);
  }

  /** A side can be absent only if some clause acts on that, since the join is chosen so. */
  private RexNode matches(Match match, List<Match> acting, RexNode inSource) {
    RexNode always = casts.constant(DataType.BOOLEAN, true);
    RexNode address = Util.last(scope.columns());
    return switch (match) {
      case BOTH ->
          and(
              acting.contains(Match.SOURCE_ONLY) ? isNull(address, false) : always,
              acting.contains(Match.TARGET_ONLY) ? isNull(inSource, false) : always);
      case SOURCE_ONLY -> isNull(address, true);
      case TARGET_ONLY -> isNull(inSource, true);
    };
  }

  /** The number of the branch that a clause takes, which is NULL if it changes nothing. */
  private RexNode outcome(MergeClause clause) {
    return switch (clause.verb()) {
      case NOTHING -> casts.constant(DataType.INTEGER, null);
      case ERROR -> refusal(clause);
      case INSERT, UPDATE, DELETE -> {
        branches.add(
            new Branch(clause.verb(), clause.verb() == Verb.DELETE ? Map.of() : values(clause)));
        yield number(branches.size() - 1);
      }
    };
  }

  private Map<Integer, RexNode> values(MergeClause clause) {
    MergeClause.Row row = clause.row();
    List<SqlNode> written = row.values();
    List<String> names =
        row.byName() ? sourceColumns(clause).stream().map(Column::name).toList() : row.columns();
    Insertion insertion = new Insertion(scope.analysis, names, table, row.overriding());
    Map<Integer, RexNode> values = new LinkedHashMap<>();
    if (written == null) {
      List<RexNode> copied = sourceColumns(clause).stream().map(Column::value).toList();
      values = insertion.assign(copied, clause.place());
    } else if (!written.isEmpty()) {
      values = insertion.assign(written, clause.place(), value -> value(value, clause));
    }
    if (clause.verb() == Verb.INSERT) {
      insertion.complete(values);
    }
    return values;
  }

  private List<Column> sourceColumns(MergeClause clause) {
    scope.analysis.namespace.noteAllColumns();
    if (scope.sources.size() > 1) {
      throw SqlErrors.at(
          clause.place(),
          ErrorCode.SYNTAX,
          "The source is a join, so list the values, or select its columns in a subquery");
    }
    return scope.sources.get(0).columns();
  }

  private RexNode value(SqlNode written, MergeClause clause) {
    return ChangeScope.ofOneRow(
        scope.value(written, scope.scope(clause.match())),
        written,
        scope.isUpsert ? "DO UPDATE" : clause.match().sql());
  }

  private RexNode refusal(MergeClause clause) {
    List<RexNode> parts = new ArrayList<>();
    parts.add(
        casts.constant(
            DataType.VARCHAR, "MERGE stopped at " + clause.match().sql() + " THEN ERROR"));
    for (SqlNode message : Objects.requireNonNull(clause.row().values())) {
      parts.add(casts.constant(DataType.VARCHAR, ": "));
      parts.add(casts.to(value(message, clause), DataType.VARCHAR));
    }
    RexNode text = Functions.builtIn(casts).call("concat", parts);
    return Routine.of(MergeErrors.class, "refuse")
        .call(casts.builder(), "error", DataType.INTEGER, text);
  }

  private RexNode isNull(RexNode value, boolean expected) {
    return casts
        .builder()
        .makeCall(expected ? SqlStdOperatorTable.IS_NULL : SqlStdOperatorTable.IS_NOT_NULL, value);
  }

  private RexNode and(RexNode first, RexNode second) {
    return new Predicates(casts).combine(SqlStdOperatorTable.AND, List.of(first, second));
  }

  private RexNode number(int value) {
    return casts.constant(DataType.INTEGER, value);
  }
}
