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
      String name, DataType type, boolean notNull, @Nullable Expression defaultValue) {
    public ColumnDefinition withName(String changed) {
      return new ColumnDefinition(changed, type, notNull, defaultValue);
    }

    public ColumnDefinition withNotNull(boolean changed) {
      return new ColumnDefinition(name, type, changed, defaultValue);
    }
  }

  /** An expression with its text. */
  record Expression(SqlNode tree, String text) {}

  /** A PRIMARY KEY or UNIQUE constraint, whether written beside a column or after the columns. */
  record Key(List<String> columns, boolean primary) {}

  record CreateTable(
      TableName name, IfExists ifExists, List<ColumnDefinition> columns, List<Key> keys)
      implements Statement {}

  /** A list of column names after the table's name has become part of the query. */
  record CreateTableAs(TableName name, IfExists ifExists, SqlNode query) implements Statement {}

  /** A list of column names after the view's name has become part of the query. */
  record CreateView(TableName name, IfExists ifExists, SqlNode query) implements Statement {}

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

  record AddKey(TableName table, Key key) implements Statement {}

  record AddColumn(TableName table, ColumnDefinition column, boolean ifNotExists)
      implements Statement {}

  record DropColumn(TableName table, String column, boolean ifExists) implements Statement {}

  /**
   * INSERT.
   *
   * @param columns empty where none are listed
   * @param byName whether the labels of the source stand for the list of columns
   * @param source null for DEFAULT VALUES
   */
  record Insert(TableName table, List<String> columns, boolean byName, @Nullable SqlNode source)
      implements Statement {}

  /**
   * The rows that an UPDATE or DELETE is about.
   *
   * @param with the WITH items before the statement
   * @param from the other tables, after UPDATE's FROM or DELETE's USING
   */
  record Target(
      List<SqlNode> with,
      TableName table,
      String alias,
      @Nullable SqlNode from,
      @Nullable SqlNode where) {}

  record Assignment(String column, SqlNode value) {}

  record Update(Target target, List<Assignment> assignments) implements Statement {}

  /** DELETE and TRUNCATE. */
  record Delete(Target target) implements Statement {}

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
