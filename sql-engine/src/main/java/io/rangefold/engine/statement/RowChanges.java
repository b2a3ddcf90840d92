package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.syntax.MergeClause.Verb;
import io.rangefold.engine.validate.AnalyzedChange;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.FirstOfKeys;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.table.TableEdit;
import io.rangefold.runtime.table.TableScan;
import io.rangefold.runtime.table.TableVersion;
import java.util.List;
import java.util.Set;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Applies the rows of an {@link AnalyzedChange} to a table: the one mechanism of UPDATE, DELETE,
 * MERGE and upserts. Keys are checked in the table that results, so the order of the changes does
 * not matter.
 *
 * @param merges whether it is an error to change a row twice. Otherwise the first change counts.
 * @param conflictKeys the keys of an upsert, by the table's columns
 */
record RowChanges(
    TableWriter writer,
    Operator rows,
    List<Integer> columns,
    int assigned,
    Set<Verb> verbs,
    boolean merges,
    List<List<Integer>> conflictKeys) {
  private static final int ADDRESS = 0;

  Changed apply(Query query, Snapshot before) {
    StoredTable table = before.table(writer.name());
    if (rows.types().size() == 1 + columns.size()) {
      TableEdit edit = new TableEdit(query, table.data());
      edit = assigned > 0 ? edit.update(columns, rows) : edit.delete(rows);
      TableVersion none = TableVersion.empty(rows.types());
      return writer.finish(
          query, before, writer.edit(query, table, edit), edit.changedRows(), none);
    }
    TableVersion changes = settle(query, table);
    StoredTable edited = writer.edit(query, table, edit(query, table, changes));
    return writer.finish(query, before, insert(query, edited, changes), changes.rows(), changes);
  }

  /** Stores the changes that count, and generates their identity values. */
  private TableVersion settle(Query query, StoredTable table) {
    TableVersion changes = TableVersion.load(query, rows.open(query), rows.types());
    if (!merges) {
      changes = FirstOfKeys.of(query, changes, List.of(List.of(ADDRESS)));
    } else if (!conflictKeys.isEmpty() && !verbs.contains(Verb.UPDATE)) {
      changes = FirstOfKeys.of(query, changes, conflictKeys.stream().map(this::places).toList());
    }
    int identity = columns.indexOf(table.schema().identityColumn());
    return identity < 0 ? changes : table.number(query, changes, 1 + columns.size(), 1 + identity);
  }

  private TableEdit edit(Query query, StoredTable table, TableVersion changes) {
    TableEdit edit = new TableEdit(query, table.data());
    long addressed = changes.rows() - changes.nulls(ADDRESS);
    if (addressed > 0 && verbs.contains(Verb.UPDATE)) {
      List<Integer> read = ImmutableBitSet.range(1 + assigned).asList();
      edit.update(columns.subList(0, assigned), scan(changes, Verb.UPDATE, read));
    }
    if (addressed > 0 && verbs.contains(Verb.DELETE)) {
      edit.delete(scan(changes, Verb.DELETE, List.of(ADDRESS)));
    }
    if (edit.changedRows() < addressed) {
      throw changedTwice("");
    }
    return edit;
  }

  private StoredTable insert(Query query, StoredTable table, TableVersion changes) {
    if (changes.nulls(ADDRESS) == 0) {
      return table;
    }
    List<Integer> row = places(ImmutableBitSet.range(columns.size()).asList());
    TableVersion added =
        changes.nulls(ADDRESS) == changes.rows()
            ? changes.select(row)
            : TableVersion.load(
                query, scan(changes, Verb.INSERT, row).open(query), table.data().types());
    try {
      return writer.append(query, table, added);
    } catch (RangefoldException e) {
      // The second of two rows with a new key would have updated the first.
      if (e.code() == ErrorCode.UNIQUE_VIOLATION
          && FirstOfKeys.of(query, added, conflictKeys).rows() < added.rows()) {
        throw changedTwice(". " + e.reason());
      }
      throw e;
    }
  }

  /** Where the changes have some of the table's columns. */
  private List<Integer> places(List<Integer> tableColumns) {
    return tableColumns.stream().map(column -> 1 + columns.indexOf(column)).toList();
  }

  private Operator scan(TableVersion changes, Verb verb, List<Integer> read) {
    Condition hasVerb =
        query ->
            (batch, selected) -> {
              long[] codes = batch.column(0).words();
              int count = 0;
              for (int row = 0; row < batch.rows(); row++) {
                selected[count] = row;
                count += codes[row] == verb.code() ? 1 : 0;
              }
              return count;
            };
    ScanFilter filter = new ScanFilter(List.of(2 + columns.size()), hasVerb, true);
    return new TableScan(changes, read, List.of(), List.of(filter), Set.of());
  }

  private RangefoldException changedTwice(String detail) {
    String message =
        conflictKeys.isEmpty()
            ? "MERGE would change a row of \"%s\" twice, since several source rows match it; keep one of them"
            : "The upsert would change a row of \"%s\" twice, since several of its rows have one key; keep one of them";
    return new RangefoldException(
        ErrorCode.MORE_THAN_ONE_ROW, message.formatted(writer.name().name()) + detail);
  }
}
