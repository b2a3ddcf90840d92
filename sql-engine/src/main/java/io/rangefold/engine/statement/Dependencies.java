package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Entry;
import io.rangefold.engine.catalog.Macro;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.file.FileContext;
import io.rangefold.engine.syntax.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a statement referred to when it was planned, which shows whether its plan is
 * still valid. It keeps no reference to a table's data.
 */
public final class Dependencies {
  /** A plan is made anew when a table that it reads has grown or shrunk by this factor. */
  private static final int SIZE_FACTOR = 3;

  /** Among tables as small as this, one plan is as good as another. */
  private static final int SMALL_ROWS = 500;

  private final List<Name> names;
  private final Set<TableName> absentMacros;
  private final List<Table> tables;

  /** A name as it was written, with the full name and the {@link Entry#shape} of what it meant. */
  record Name(TableName name, TableName qualified, Object shape) {}

  /** A table that the plan reads. */
  record Table(Finder find, double rows) {}

  /**
   * Gives a table's counterpart in an execution in which the names hold, or null if it has none.
   */
  interface Finder {
    @Nullable ScannableTable apply(Snapshot snapshot, FileContext files);
  }

  /** Takes also the keys of the macros that would hide a function which the plan calls. */
  Dependencies(List<Name> names, Set<TableName> absentMacros, List<Table> tables) {
    this.absentMacros = absentMacros;
    this.names = names;
    this.tables = tables;
  }

  /** The tables that the plan reads in this snapshot, or null if it must be made anew. */
  public @Nullable List<ScannableTable> bind(Snapshot snapshot, FileContext files) {
    for (Name name : names) {
      TableName qualified = snapshot.qualify(name.name);
      Entry entry = snapshot.find(qualified);
      if (entry == null || !qualified.equals(name.qualified) || !entry.shape().equals(name.shape)) {
        return null;
      }
    }
    for (TableName key : absentMacros) {
      if (snapshot.find(key) instanceof Macro) {
        return null;
      }
    }
    List<ScannableTable> bound = new ArrayList<>(tables.size());
    for (Table table : tables) {
      ScannableTable found = table.find.apply(snapshot, files);
      if (found == null || isFar(found.rowCount(), table.rows)) {
        return null;
      }
      bound.add(found);
    }
    return bound;
  }

  private static boolean isFar(double rows, double planned) {
    return Math.max(rows, planned) > SIZE_FACTOR * Math.min(rows, planned) + SMALL_ROWS;
  }
}
