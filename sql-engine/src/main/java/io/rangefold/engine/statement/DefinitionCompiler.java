package io.rangefold.engine.statement;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.validate.AnalyzedQuery;
import io.rangefold.engine.validate.Analyzer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plans CREATE, DROP and ALTER.
 *
 * @param build compiles a query whose rows a changed table takes
 */
record DefinitionCompiler(
    Binder binder, Analyzer analyzer, Function<AnalyzedQuery, Operator> build) {
  /** The change, or null for a statement of another kind. */
  @Nullable Write compile(Statement statement) {
    if (statement instanceof Statement.CreateTable create) {
      checkDefaults(create.columns());
      return CreateAndDrop.createTable(create);
    } else if (statement instanceof Statement.CreateView create) {
      return createView(create);
    } else if (statement instanceof Statement.CreateIndex create) {
      return Indexes.create(create);
    } else if (statement instanceof Statement.Drop drop) {
      return drop.kind() == Statement.ObjectKind.INDEX
          ? Indexes.drop(drop)
          : CreateAndDrop.drop(drop);
    } else if (statement instanceof Statement.CreateSchema create) {
      return Schemas.create(create);
    } else if (statement instanceof Statement.DropSchema drop) {
      return Schemas.drop(drop);
    } else if (statement instanceof Statement.RenameTable rename) {
      return Alterations.renameTable(rename);
    } else if (statement instanceof Statement.AlterColumn alter) {
      return alterColumn(alter);
    } else if (statement instanceof Statement.AddKey add) {
      return Alterations.redefine(add.table(), binder.target(add.table()).withKey(add.key()));
    } else if (statement instanceof Statement.AddColumn add) {
      return addColumn(add);
    } else if (statement instanceof Statement.DropColumn drop) {
      return Alterations.dropColumn(drop);
    }
    return null;
  }

  private Write createView(Statement.CreateView create) {
    AnalyzedQuery analyzed = analyzer.query(create.query());
    if (!analyzed.parameterTypes().isEmpty()) {
      throw new RangefoldException(ErrorCode.SYNTAX, "A view cannot have parameters");
    }
    return CreateAndDrop.createView(create, analyzed.fields(), binder.names());
  }

  private Write addColumn(Statement.AddColumn add) {
    TableSchema old = binder.target(add.table());
    if (add.ifNotExists() && old.hasColumn(add.column().name())) {
      return Write.of(add.table(), (query, before) -> new Changed(before, 0));
    }
    return rewrite(add.table(), old.withColumn(add.column()), old.columnNames());
  }

  private Write alterColumn(Statement.AlterColumn alter) {
    TableSchema old = binder.target(alter.table());
    TableSchema schema = old.withChanged(alter.column(), alter.change());
    checkDefaults(schema.columns());
    return schema.types().equals(old.types())
        ? Alterations.redefine(alter.table(), schema)
        : rewrite(alter.table(), schema, schema.columnNames());
  }

  /** Copies a table's rows into these columns of its new schema. */
  private Write rewrite(TableName name, TableSchema schema, List<String> columns) {
    ScannableTable rows = requireNonNull(binder.table(name));
    return Alterations.rewrite(
        name, schema, build.apply(analyzer.insertion(rows, columns, schema.columns())));
  }

  /** A DEFAULT that does not fit its column is refused now, and not at some later INSERT. */
  private void checkDefaults(List<Statement.ColumnDefinition> columns) {
    if (columns.stream().anyMatch(column -> column.defaultValue() != null)) {
      analyzer.defaults(columns);
    }
  }
}
