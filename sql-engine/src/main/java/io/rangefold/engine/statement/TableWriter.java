package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TransitionTable;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.TableEdit;
import io.rangefold.runtime.table.TableVersion;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What every statement that writes rows has in common: it generates identity values, tests the
 * table's checks, and gives the rows of RETURNING.
 *
 * @param checks those that the statement's rows might fail
 * @param returning reads the changed rows as a transition table
 */
record TableWriter(TableName name, List<CompiledCheck> checks, @Nullable Operator returning) {
  /** Loads rows that an {@code Analyzer.insertion} gives, and generates their identity values. */
  static TableVersion load(Query query, StoredTable table, Operator rows) {
    TableVersion loaded = TableVersion.load(query, rows.open(query), rows.types());
    int identity = table.schema().identityColumn();
    int width = table.schema().columns().size();
    return identity < 0
        ? loaded
        : table
            .number(query, loaded, width, identity)
            .select(ImmutableBitSet.range(width).asList());
  }

  /** A plain INSERT. */
  Changed insert(Query query, Snapshot before, Operator rows) {
    StoredTable table = before.table(name);
    TableVersion added = load(query, table, rows);
    return finish(query, before, append(query, table, added), added.rows(), added);
  }

  StoredTable append(Query query, StoredTable table, TableVersion added) {
    if (added.rows() == 0) {
      return table;
    }
    test(query, added);
    return table.append(query, added);
  }

  StoredTable edit(Query query, StoredTable table, TableEdit edit) {
    if (edit.changedRows() == 0) {
      return table;
    }
    if (!checks.isEmpty()) {
      test(query, edit.updatedRows());
    }
    return table.edit(query, edit);
  }

  void test(Query query, TableVersion rows) {
    checks.forEach(check -> check.test(query, rows));
  }

  /** RETURNING is computed now, so that an error in it fails the statement. */
  Changed finish(
      Query query, Snapshot before, StoredTable after, long count, TableVersion changes) {
    TableVersion returned = null;
    if (returning != null) {
      TransitionTable.bind(query, changes);
      returned = TableVersion.load(query, returning.open(query), returning.types());
    }
    return new Changed(count == 0 ? before : before.replace(name, after), count, returned);
  }
}
