package io.rangefold.engine.statement;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.catalog.Check;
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
import java.util.function.Predicate;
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
      TableSchema bare =
          new TableSchema(create.name().name(), create.columns(), List.of(), List.of());
      return CreateAndDrop.createTable(
          create,
          constrained(create.name().orIn(binder.currentSchema()), bare, create.constraints()));
    } else if (statement instanceof Statement.CreateView create) {
      return createView(create);
    } else if (statement instanceof Statement.CreateMacro create) {
      return Macros.create(create, binder.functions());
    } else if (statement instanceof Statement.DropMacro drop) {
      return Macros.drop(drop);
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
    } else if (statement instanceof Statement.RestartIdentity restart) {
      return Alterations.restart(restart, binder.target(restart.table()));
    } else if (statement instanceof Statement.AddConstraint add) {
      return addConstraint(add);
    } else if (statement instanceof Statement.DropConstraint drop) {
      return Alterations.dropConstraint(drop, binder.target(drop.table()));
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
    } else if (analyzer.readRows()) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "A view has fixed columns, so a PIVOT in it must list its values after IN");
    }
    return CreateAndDrop.createView(create, analyzed.fields(), binder.names());
  }

  private Write addColumn(Statement.AddColumn add) {
    TableSchema old = binder.target(add.table());
    if (add.ifNotExists() && old.hasColumn(add.column().name())) {
      return Write.of(add.table(), (query, before) -> new Changed(before, 0));
    }
    TableSchema schema =
        constrained(binder.qualify(add.table()), old.withColumn(add.column()), add.constraints());
    return rewrite(add.table(), schema, old.columnNames());
  }

  private Write addConstraint(Statement.AddConstraint add) {
    TableSchema old = binder.target(add.table());
    TableSchema schema = constrained(binder.qualify(add.table()), old, List.of(add.constraint()));
    return Alterations.redefine(
        writer(add.table(), schema, check -> !old.checks().contains(check)), schema);
  }

  private TableSchema constrained(
      TableName name, TableSchema start, List<Statement.Constraint> constraints) {
    TableSchema schema = start;
    for (Statement.Constraint constraint : constraints) {
      schema =
          constraint instanceof Statement.Key key
              ? schema.withKey(key)
              : checks().define(name, schema, (Statement.CheckDefinition) constraint);
    }
    return schema;
  }

  private Write alterColumn(Statement.AlterColumn alter) {
    TableSchema old = binder.target(alter.table());
    TableSchema schema = old.withChanged(alter.column(), alter.change());
    checkDefaults(schema.columns());
    if (!schema.types().equals(old.types())) {
      return rewrite(alter.table(), schema, schema.columnNames());
    }
    // The rows still meet the checks, but a new name must not change what one of those means.
    checks().compile(alter.table(), schema, check -> true);
    return Alterations.redefine(writer(alter.table(), schema, check -> false), schema);
  }

  /** Copies a table's rows into these columns of its new schema. */
  private Write rewrite(TableName name, TableSchema schema, List<String> columns) {
    ScannableTable old = requireNonNull(binder.table(name));
    Operator rows = build.apply(analyzer.insertion(old, columns, schema.columns(), true));
    return Alterations.rewrite(writer(name, schema, check -> true), schema, rows);
  }

  private TableWriter writer(TableName name, TableSchema schema, Predicate<Check> mayFail) {
    return new TableWriter(name, checks().compile(name, schema, mayFail), null);
  }

  private CheckCompiler checks() {
    return new CheckCompiler(binder, analyzer, build);
  }

  /** A DEFAULT that does not fit its column is refused now, and not at some later INSERT. */
  private void checkDefaults(List<Statement.ColumnDefinition> columns) {
    if (columns.stream().anyMatch(column -> column.defaultValue() != null)) {
      analyzer.defaults(columns);
    }
  }
}
