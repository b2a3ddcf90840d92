package io.rangefold.engine.session;

import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TableSchema;
import io.rangefold.engine.syntax.Parser;
import io.rangefold.engine.syntax.Scripts;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that a JDBC caller wants back from the rows that a statement changes. If it lists
 * none, they are the identity column of an INSERT or MERGE, or else its primary key.
 *
 * @param numbers count from 1
 */
public record KeyRequest(List<String> names, List<Integer> numbers) {
  public static final KeyRequest GENERATED = new KeyRequest(List.of(), List.of());

  /** Appends a RETURNING to a script's last statement, if that changes rows and has none. */
  String addTo(String sql, Planner planner, Snapshot snapshot) {
    List<String> statements = Scripts.split(sql).stream().map(Scripts.StatementText::text).toList();
    if (statements.isEmpty()
        || !(planner.parse(statements.get(statements.size() - 1))
            instanceof Statement.Modification change)
        || !change.target().returning().isEmpty()
        || !(snapshot.find(change.target().table()) instanceof StoredTable table)) {
      return sql;
    }
    List<String> columns =
        places(change, table.schema()).stream()
            .map(table.schema().columnNames()::get)
            .map(Parser::quoteIfNeeded)
            .toList();
    return columns.isEmpty()
        ? sql
        : String.join(";", statements) + "\nRETURNING " + String.join(", ", columns);
  }

  private List<Integer> places(Statement.Modification change, TableSchema table) {
    if (!equals(GENERATED)) {
      return Stream.concat(
              names.stream().map(table::column), numbers.stream().map(each -> place(each, table)))
          .toList();
    } else if (change instanceof Statement.Update || change instanceof Statement.Delete) {
      return List.of();
    }
    return table.identityColumn() >= 0 ? List.of(table.identityColumn()) : table.primaryKey();
  }

  private static int place(int number, TableSchema table) {
    if (number < 1 || number > table.columns().size()) {
      throw new RangefoldException(
          ErrorCode.INVALID_INDEX, "Table \"%s\" has no column %d".formatted(table.name(), number));
    }
    return number - 1;
  }
}
