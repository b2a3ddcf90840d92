package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What executing a statement does. */
public sealed interface Action {
  /** Gives rows. */
  record Read(List<Field> fields, Operator operator) implements Action {}

  /**
   * Gives the snapshot that follows from another. It changes nothing in place, so a failure leaves
   * nothing to undo.
   *
   * @param targets the qualified, shared names that it may change, of which other writers are to
   *     keep clear
   * @param bulk for a statement whose executions with many rows of parameters can be done as one,
   *     makes that change from an operator that gives those rows
   * @param returning the columns of the rows that it gives; none without RETURNING
   */
  record Write(
      Function<Snapshot, List<TableName>> targets,
      Change change,
      @Nullable Function<Operator, Change> bulk,
      List<Field> returning)
      implements Action {
    Write(
        Function<Snapshot, List<TableName>> targets,
        Change change,
        @Nullable Function<Operator, Change> bulk) {
      this(targets, change, bulk, List.of());
    }

    /** A change to what one name means now. */
    static Write of(TableName name, Change change) {
      return new Write(unlessTemporary(List.of(name)), change, null);
    }

    public static Function<Snapshot, List<TableName>> unlessTemporary(List<TableName> names) {
      return snapshot ->
          names.stream().map(snapshot::qualify).filter(name -> !name.isTemporary()).toList();
    }
  }

  /** Concerns the session itself, which acts on the parsed statement. */
  record Control(List<Field> fields) implements Action {}

  /** Cannot be planned without its parameters' values, as when a file's name is one of them. */
  record Pending(boolean returnsRows) implements Action {}

  /** The work of a {@link Write}. */
  interface Change {
    Changed apply(Query query, Snapshot before);
  }

  /** A snapshot after a change, the number of rows that it wrote, and what RETURNING gave. */
  record Changed(Snapshot snapshot, long count, @Nullable TableVersion returned) {
    public Changed(Snapshot snapshot, long count) {
      this(snapshot, count, null);
    }
  }
}
