package io.rangefold.engine.syntax;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.Statement.AlterColumn;
import io.rangefold.engine.syntax.Statement.Assignment;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.syntax.Statement.CreateIndex;
import io.rangefold.engine.syntax.Statement.IfExists;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Collects columns, constraints and options for the grammar, and builds other parts of statements.
 */
final class Definitions {
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private final List<Statement.Constraint> constraints = new ArrayList<>();
  private final Map<String, Object> options = new LinkedHashMap<>();

  void addOption(String name, Object value) {
    options.put(name, value);
  }

  Map<String, Object> options() {
    return Collections.unmodifiableMap(options);
  }

  void addColumn(ColumnDefinition column, SqlParserPos place) {
    columns.add(column);
    StatementLimits.checkColumns(columns.size(), place);
  }

  void addConstraint(Statement.Constraint constraint) {
    constraints.add(constraint);
  }

  List<ColumnDefinition> columns() {
    if (columns.isEmpty()) {
      throw new RangefoldException(ErrorCode.SYNTAX, "A table needs at least one column");
    }
    return List.copyOf(columns);
  }

  List<Statement.Constraint> constraints() {
    return List.copyOf(constraints);
  }

  /** The name after CREATE, for which TEMPORARY is another way to write the prefix. */
  static TableName created(TableName name, boolean temporary) {
    if (temporary && name.isQualified() && !name.isTemporary()) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "\"%s\" is in a shared schema, and so cannot be TEMPORARY".formatted(name));
    }
    return temporary ? name.orIn(Product.TEMPORARY_SCHEMA) : name;
  }

  /**
   * SET of the current schema, or of PostgreSQL's list of them, in which text may also be a list.
   */
  static Statement setting(String name, List<String> values, SqlParserPos place) {
    if (name.equals("search_path")) {
      return use(
          values.stream()
              .flatMap(value -> Stream.of(value.split(",", -1)))
              .map(String::strip)
              .toList());
    } else if (values.size() > 1) {
      throw SqlErrors.at(place, ErrorCode.SYNTAX, "The setting " + name + " takes one value");
    }
    return name.equals("schema")
        ? use(values)
        : new Statement.SetOption(name, values.isEmpty() ? null : values.get(0));
  }

  static String schema(SqlIdentifier name) {
    if (!name.isSimple()
        && !(name.names.size() == 2 && name.names.get(0).equalsIgnoreCase(Product.CATALOG))) {
      throw SqlErrors.at(
          name, ErrorCode.UNKNOWN_SCHEMA, "The only catalog is \"" + Product.CATALOG + '"');
    }
    return TableName.schemaOf(name.names);
  }

  private static Statement use(List<String> schemas) {
    return new Statement.Use(
        schemas.stream().map(schema -> TableName.schemaOf(List.of(schema))).toList());
  }

  /** An index without a name is named as PostgreSQL would name it. */
  static CreateIndex index(
      @Nullable TableName name,
      TableName table,
      List<SqlNode> keys,
      boolean unique,
      IfExists ifExists) {
    List<String> columns = new ArrayList<>();
    for (SqlNode key : keys) {
      if (!(OrderItem.from(key).key() instanceof SqlIdentifier column && column.isSimple())) {
        throw SqlErrors.unsupported(key.getParserPosition(), "An index on an expression");
      }
      columns.add(column.getSimple());
    }
    if (name == null) {
      return new CreateIndex(
          table.name() + "_" + String.join("_", columns) + "_idx",
          table,
          columns,
          unique,
          ifExists);
    }
    TableName owner = table.orIn(name.schema());
    if (name.isQualified() && !name.schema().equalsIgnoreCase(owner.schema())) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          "Index \"%s\" must be in the schema of its table \"%s\"".formatted(name, table));
    }
    return new CreateIndex(name.name(), owner, columns, unique, ifExists);
  }

  /** {@code (a, b) = (1, 2)}. */
  static List<Assignment> assignments(List<String> columns, SqlNode row) {
    List<SqlNode> values =
        row.getKind() == SqlKind.ROW ? ((SqlCall) row).getOperandList() : List.of(row);
    if (values.size() != columns.size()) {
      throw SqlErrors.at(row, ErrorCode.SYNTAX, "SET needs one value for each of its columns");
    }
    List<Assignment> assignments = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      assignments.add(new Assignment(columns.get(i), values.get(i)));
    }
    return assignments;
  }

  static Statement rename(TableName table, String column, String name) {
    return new AlterColumn(table, column, old -> old.withName(name));
  }

  static Statement setNotNull(TableName table, String column, boolean notNull) {
    return new AlterColumn(table, column, old -> old.withNotNull(notNull));
  }

  static Statement setDefault(
      TableName table, String column, Statement.@Nullable Expression value) {
    return new AlterColumn(
        table,
        column,
        old -> new ColumnDefinition(old.name(), old.type(), old.notNull(), value, old.identity()));
  }

  static Statement dropIdentity(TableName table, String column) {
    return new AlterColumn(
        table,
        column,
        old ->
            new ColumnDefinition(old.name(), old.type(), old.notNull(), old.defaultValue(), null));
  }

  static Statement setType(TableName table, String column, DataType type) {
    return new AlterColumn(
        table,
        column,
        old ->
            new ColumnDefinition(
                old.name(), type, old.notNull(), old.defaultValue(), old.identity()));
  }
}
