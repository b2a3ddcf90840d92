package io.rangefold.engine.syntax;

import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement. Names keep the case in which they were written. Analysis does not change the
 * trees, so they may be kept, shared and analysed again.
 */
public sealed interface Statement {
  record Query(SqlNode query) implements Statement {}

  record Explain(Statement statement, boolean analyze) implements Statement {}

  /** What CREATE does where the name is taken. */
  enum IfExists {
    FAIL,
    REPLACE,
    IGNORE
  }

  record ColumnDefinition(
      String name,
      DataType type,
      boolean notNull,
      @Nullable Expression defaultValue,
      @Nullable Identity identity) {
    public ColumnDefinition withName(String changed) {
      return new ColumnDefinition(changed, type, notNull, defaultValue, identity);
    }

    public ColumnDefinition withNotNull(boolean changed) {
      return new ColumnDefinition(name, type, changed, defaultValue, identity);
    }
  }

  /** GENERATED ALWAYS, or BY DEFAULT, AS IDENTITY. */
  record Identity(boolean always, long start, long increment) {
    public String generation() {
      return always ? "ALWAYS" : "BY DEFAULT";
    }
  }

  /** An expression with its text. */
  record Expression(SqlNode tree, String text) {}

  /** A constraint, whether written beside a column or after the columns. */
  sealed interface Constraint {}

  /** PRIMARY KEY or UNIQUE. */
  record Key(@Nullable String name, List<String> columns, boolean primary) implements Constraint {}

  record CheckDefinition(@Nullable String name, Expression condition) implements Constraint {}

  record CreateTable(
      TableName name,
      IfExists ifExists,
      List<ColumnDefinition> columns,
      List<Constraint> constraints)
      implements Statement {}

  /** A list of column names after the table's name has become part of the query. */
  record CreateTableAs(TableName name, IfExists ifExists, SqlNode query) implements Statement {}

  /** A list of column names after the view's name has become part of the query. */
  record CreateView(TableName name, IfExists ifExists, SqlNode query) implements Statement {}

  /** CREATE MACRO, with its definition also as text. */
  record CreateMacro(TableName name, IfExists ifExists, MacroDefinition definition, String text)
      implements Statement {}

  record DropMacro(List<TableName> names, boolean ifExists) implements Statement {}

  record CreateIndex(
      String name, TableName table, List<String> columns, boolean unique, IfExists ifExists)
      implements Statement {}

  enum ObjectKind {
    TABLE,
    VIEW,
    INDEX
  }

  record Drop(ObjectKind kind, List<TableName> names, boolean ifExists) implements Statement {}

  record CreateSchema(String name, boolean ifNotExists) implements Statement {}

  record DropSchema(List<String> names, boolean ifExists, boolean cascade) implements Statement {}

  /** USE, and SET of {@code schema} or {@code search_path}. An empty path is RESET. */
  record Use(List<String> path) implements Statement {}

  record RenameTable(TableName table, String newName) implements Statement {}

  /** A change to one column's name, type, NOT NULL or DEFAULT. */
  record AlterColumn(TableName table, String column, UnaryOperator<ColumnDefinition> change)
      implements Statement {}

  /** With no next value, the column begins again at its start. */
  record RestartIdentity(TableName table, String column, @Nullable Long next)
      implements Statement {}

  record AddConstraint(TableName table, Constraint constraint) implements Statement {}

  record DropConstraint(TableName table, String name, boolean ifExists) implements Statement {}

  record AddColumn(
      TableName table, ColumnDefinition column, List<Constraint> constraints, boolean ifNotExists)
      implements Statement {}

  record DropColumn(TableName table, String column, boolean ifExists) implements Statement {}

  /** INSERT, UPDATE, DELETE or MERGE. */
  sealed interface Modification extends Statement {
    Target target();
  }

  /**
   * The rows that a modification is about.
   *
   * @param with the WITH items before the statement
   * @param from the other tables, after FROM or USING
   * @param where for MERGE, the condition after ON or the list of names after USING
   * @param returning empty if there is no RETURNING
   */
  record Target(
      List<SqlNode> with,
      TableName table,
      String alias,
      @Nullable SqlNode from,
      @Nullable SqlNode where,
      List<SqlNode> returning) {
    /** A table's name with no clause. */
    public static Target of(TableName table) {
      return new Target(List.of(), table, table.name(), null, null, List.of());
    }
  }

  /**
   * INSERT.
   *
   * @param columns empty where none are listed
   * @param byName whether the labels of the source stand for the list of columns
   * @param overriding whether it may give values to a column that is GENERATED ALWAYS
   * @param source null for DEFAULT VALUES
   */
  record Insert(
      Target target,
      List<String> columns,
      boolean byName,
      boolean overriding,
      @Nullable SqlNode source,
      @Nullable OnConflict onConflict)
      implements Modification {
    /** One of DEFAULT VALUES. */
    public static Insert into(TableName table) {
      return new Insert(Target.of(table), List.of(), false, false, null, null);
    }
  }

  /**
   * What an INSERT does with a row whose key is taken. The key is given by its columns, by its name
   * or not at all.
   *
   * @param replace whether each column that the INSERT gives is assigned
   * @param assignments empty for DO NOTHING
   */
  record OnConflict(
      List<String> columns,
      @Nullable String constraint,
      boolean replace,
      List<Assignment> assignments,
      @Nullable SqlNode where) {
    /** The name of the row that was proposed. */
    public static final String ALIAS = "excluded";

    static final OnConflict IGNORE = new OnConflict(List.of(), null, false, List.of(), null);
    static final OnConflict REPLACE = new OnConflict(List.of(), null, true, List.of(), null);

    public boolean updates() {
      return replace || !assignments.isEmpty();
    }
  }

  record Assignment(String column, SqlNode value) {}

  record Update(Target target, List<Assignment> assignments) implements Modification {}

  record Delete(Target target) implements Modification {}

  record Merge(Target target, List<MergeClause> clauses) implements Modification {
    /** Whether every row that matches in this way is inserted, updated or deleted. */
    public boolean alwaysChanges(MergeClause.Match match) {
      List<MergeClause> own = clauses.stream().filter(clause -> clause.match() == match).toList();
      return own.stream().anyMatch(clause -> clause.condition() == null)
          && own.stream().allMatch(clause -> clause.verb().changesRow());
    }

    /** Whether a clause may do something with rows that match in this way. */
    public boolean actsOn(MergeClause.Match match) {
      return clauses.stream()
          .anyMatch(clause -> clause.match() == match && clause.verb() != MergeClause.Verb.NOTHING);
    }
  }

  record Truncate(TableName table, boolean restartIdentity) implements Statement {}

  /** Options have lower-case names; one without a value is TRUE, and a bare word is text. */
  record CopyFrom(TableName table, List<String> columns, String path, Map<String, Object> options)
      implements Statement {}

  /** Copying a table has become a query of it. Options are as in {@link CopyFrom}. */
  record CopyTo(SqlNode query, String path, Map<String, Object> options) implements Statement {}

  /** SET, with a lower-case name; a null value is RESET or DEFAULT. */
  record SetOption(String name, @Nullable String value) implements Statement {}

  /** SHOW of one setting, with a lower-case name. */
  record ShowOption(String name) implements Statement {}

  record ShowTables() implements Statement {}

  record Describe(TableName table) implements Statement {}

  record DescribeQuery(SqlNode query) implements Statement {}

  record Begin() implements Statement {}

  record Commit() implements Statement {}

  record Rollback() implements Statement {}

  /**
   * ANALYZE and VACUUM, which have nothing to do: every change keeps statistics and chunks right.
   */
  record Maintain() implements Statement {}

  record Shutdown() implements Statement {}
}
