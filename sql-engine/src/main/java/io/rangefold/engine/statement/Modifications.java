package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.statement.Action.Change;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.Action.Write;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.table.TableEdit;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Parameters;
import java.util.List;
import java.util.function.Function;

/** The changes that INSERT, UPDATE and DELETE make, given the operators that find their rows. */
final class Modifications {
  private Modifications() {}

  /** Appends rows that have all the table's columns. */
  static Change insert(TableName name, Operator rows) {
    return (query, before) -> {
      StoredTable table = before.table(name);
      TableVersion added = TableVersion.load(query, rows.open(query), table.data().types());
      return new Changed(
          added.rows() == 0 ? before : before.replace(name, table.append(query, added)),
          added.rows());
    };
  }

  /** An INSERT of one row, which is made from a row of the parameters' values. */
  static Write insertParameters(
      TableName name, List<DataType> types, Function<Operator, Operator> fromParameters) {
    Function<Operator, Change> bulk = rows -> insert(name, fromParameters.apply(rows));
    Operator ownRow =
        new Deferred(
            types,
            query ->
                ConstantRows.of(
                    types, 1, (row, column) -> query.bound(Parameters.KEY).get(column)));
    return new Write(Write.unlessTemporary(List.of(name)), bulk.apply(ownRow), bulk);
  }

  /**
   * Updates some columns, or deletes if there are none.
   *
   * @param hits gives each row's address, and then its new values
   */
  static Change edit(TableName name, List<Integer> columns, Operator hits) {
    return (query, before) -> {
      StoredTable table = before.table(name);
      TableEdit edit = TableEdit.of(query, table.data(), columns, hits);
      long count = edit.changedRows();
      return new Changed(
          count == 0 ? before : before.replace(name, table.edit(query, edit)), count);
    };
  }

  /** Deletes every row without reading any. */
  static Change truncate(TableName name) {
    return (query, before) -> {
      StoredTable table = before.table(name);
      TableVersion empty = TableVersion.empty(table.data().types());
      return new Changed(
          before.replace(name, StoredTable.of(query, table.schema(), empty)), table.data().rows());
    };
  }
}
