package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Catalog;
import io.rangefold.engine.catalog.Check;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.validate.AnalyzedCheck;
import io.rangefold.engine.validate.AnalyzedQuery;
import io.rangefold.engine.validate.Analyzer;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Validates and plans CHECK constraints. */
record CheckCompiler(Binder binder, Analyzer analyzer, Function<AnalyzedQuery, Operator> build) {
  /** The schema, of a table whose name is qualified, with one more constraint. */
  TableSchema define(TableName table, TableSchema schema, Statement.CheckDefinition check) {
    Map<String, String> schemas = new HashMap<>();
    UnaryOperator<TableName> noting =
        key -> {
          if (!key.isQualified() && binder.macro(key) != null) {
            schemas.put(Catalog.fold(key.name()), binder.qualify(key).schema());
          }
          return key;
        };
    try {
      AnalyzedCheck analyzed = analyze(table, schema, check.condition().text(), noting);
      if (!table.isTemporary() && analyzed.macros().stream().anyMatch(TableName::isTemporary)) {
        throw new RangefoldException(
            ErrorCode.SYNTAX, "A shared table's CHECK cannot call a temporary macro");
      }
      return schema.withCheck(
          check.name(),
          analyzed.condition(),
          new Check.Calls(Map.copyOf(schemas), analyzed.macros()));
    } catch (RangefoldException e) {
      throw SqlErrors.at(check.condition().tree(), e.code(), e.reason());
    }
  }

  /** Those of a table's checks that pass a test. */
  List<CompiledCheck> compile(TableName table, TableSchema schema, Predicate<Check> wanted) {
    return schema.checks().stream()
        .filter(wanted)
        .map(each -> compile(table, schema, each))
        .toList();
  }

  private CompiledCheck compile(TableName table, TableSchema schema, Check check) {
    String text = check.condition().text(schema.columnNames());
    AnalyzedCheck analyzed = analyze(table, schema, text, check.calls()::qualify);
    if (!analyzed.condition().columns().equals(check.condition().columns())) {
      throw new RangefoldException(
          ErrorCode.AMBIGUOUS_NAME,
          "In CHECK (%s): a column would be hidden by a lambda's parameter".formatted(text));
    }
    return new CompiledCheck(
        build.apply(analyzed.violations()),
        analyzed.violations().fields(),
        "CHECK (%s), the constraint \"%s\" of table \"%s\""
            .formatted(text, check.name(), schema.name()));
  }

  /** An error has no place, since the condition's text need not be the statement's. */
  private AnalyzedCheck analyze(
      TableName table, TableSchema schema, String text, UnaryOperator<TableName> names) {
    try {
      return analyzer.check(
          table, text, names, binder.transition(schema.nullableFields(), Batch.MAX_ROWS));
    } catch (RangefoldException e) {
      throw new RangefoldException(e.code(), "In CHECK (%s): %s".formatted(text, e.reason()));
    }
  }
}
