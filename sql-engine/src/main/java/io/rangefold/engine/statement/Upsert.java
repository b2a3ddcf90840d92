package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.syntax.MergeClause;
import io.rangefold.engine.syntax.MergeClause.Match;
import io.rangefold.engine.syntax.MergeClause.Row;
import io.rangefold.engine.syntax.MergeClause.Verb;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.OnConflict;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT with ON CONFLICT, as the MERGE that it amounts to.
 *
 * <pre>
 * MERGE INTO t USING proposed AS excluded ON t.key = excluded.key
 * WHEN MATCHED AND condition THEN UPDATE SET ...
 * WHEN NOT MATCHED THEN INSERT VALUES (excluded.key, ...)
 * </pre>
 *
 * Any further key is a {@code NOT EXISTS} in the last clause. In an OR, the keys would make a join
 * with a branch for each way in which they can differ.
 *
 * @param keys the columns of each key on which a conflict counts
 */
record Upsert(
    Statement.Insert insert, OnConflict conflict, TableSchema table, List<List<Integer>> keys) {
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  /** Null if no row can conflict. */
  static @Nullable Upsert of(Statement.Insert insert, TableSchema table) {
    OnConflict conflict = insert.onConflict();
    if (conflict == null) {
      return null;
    }
    Set<Integer> listed =
        conflict.columns().stream().map(table::column).collect(Collectors.toSet());
    String name = conflict.constraint();
    List<List<Integer>> keys =
        table.uniqueIndexes().stream()
            .filter(key -> listed.isEmpty() || listed.equals(Set.copyOf(key.columns())))
            .filter(key -> name == null || name.equalsIgnoreCase(key.name()))
            .map(key -> key.columns().stream().distinct().sorted().toList())
            .distinct()
            .toList();
    boolean needsOne = conflict.updates() || name != null || !listed.isEmpty();
    if (needsOne && keys.size() != 1) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_KEY, whyNotOneKey(conflict, table, keys.size()));
    }
    return keys.isEmpty() ? null : new Upsert(insert, conflict, table, keys);
  }

  private static String whyNotOneKey(OnConflict conflict, TableSchema table, int found) {
    if (found > 1) {
      return "Table \"%s\" has several keys; choose one with ON CONFLICT (columns) DO UPDATE"
          .formatted(table.name());
    }
    String which =
        conflict.constraint() != null
            ? " named \"" + conflict.constraint() + '"'
            : conflict.columns().isEmpty()
                ? ""
                : " on (" + String.join(", ", conflict.columns()) + ")";
    return "Table \"%s\" has no PRIMARY KEY or UNIQUE constraint%s; add one, or use MERGE"
        .formatted(table.name(), which);
  }

  /**
   * The MERGE.
   *
   * @param given the columns that the INSERT gives; empty for all of them
   * @param qualified the table's name, which no WITH item can hide
   */
  Statement.Merge asMerge(List<String> given, TableName qualified) {
    List<MergeClause> clauses = new ArrayList<>();
    if (conflict.updates()) {
      Row row =
          conflict.replace() ? proposed(replaced(given)) : Row.of(conflict.assignments(), false);
      clauses.add(new MergeClause(NOWHERE, Match.BOTH, conflict.where(), Verb.UPDATE, row));
    }
    clauses.add(
        new MergeClause(
            NOWHERE,
            Match.SOURCE_ONLY,
            otherKeysAreFree(qualified),
            Verb.INSERT,
            proposed(table.columnNames())));
    SqlNode on = agree(keys.get(0));
    Statement.Target target = insert.target();
    return new Statement.Merge(
        new Statement.Target(
            target.with(), target.table(), target.alias(), null, on, target.returning()),
        clauses);
  }

  /**
   * OR REPLACE keeps the key, unless nothing else is given, and an identity that it may not set.
   */
  private List<String> replaced(List<String> given) {
    List<String> names = new ArrayList<>();
    for (String name : given.isEmpty() ? table.columnNames() : given) {
      Statement.Identity identity = table.columns().get(table.column(name)).identity();
      if (!keys.get(0).contains(table.column(name))
          && (identity == null || !identity.always() || insert.overriding())) {
        names.add(name);
      }
    }
    return names.isEmpty() ? List.of(table.columnNames().get(keys.get(0).get(0))) : names;
  }

  private @Nullable SqlNode otherKeysAreFree(TableName qualified) {
    List<SqlNode> tests = new ArrayList<>();
    for (List<Integer> key : Util.skip(keys)) {
      SqlSelect holders =
          Queries.selectAll(
              Queries.as(new SqlIdentifier(qualified.parts(), NOWHERE), insert.target().alias()));
      holders.setWhere(agree(key));
      tests.add(
          SqlStdOperatorTable.NOT.createCall(
              NOWHERE, SqlStdOperatorTable.EXISTS.createCall(NOWHERE, holders)));
    }
    return tests.isEmpty() ? null : allOf(tests);
  }

  /** Whether each row changes one row, and no update frees or takes a key that another may want. */
  boolean changesRowsApart() {
    return conflict.updates()
        && conflict.where() == null
        && conflict.assignments().stream()
            .map(each -> table.column(each.column()))
            .noneMatch(
                column ->
                    table.uniqueIndexes().stream().anyMatch(key -> key.columns().contains(column)));
  }

  private static Row proposed(List<String> names) {
    return Row.of(names, names.stream().map(name -> column(OnConflict.ALIAS, name)).toList(), true);
  }

  private SqlNode agree(List<Integer> key) {
    return allOf(
        key.stream()
            .map(table.columnNames()::get)
            .<SqlNode>map(
                name ->
                    SqlStdOperatorTable.EQUALS.createCall(
                        NOWHERE,
                        column(insert.target().alias(), name),
                        column(OnConflict.ALIAS, name)))
            .toList());
  }

  private static SqlNode allOf(List<SqlNode> terms) {
    return terms.size() == 1
        ? terms.get(0)
        : new SqlBasicCall(SqlStdOperatorTable.AND, terms, NOWHERE);
  }

  private static SqlNode column(String alias, String name) {
    return new SqlIdentifier(List.of(alias, name), NOWHERE);
  }
}
