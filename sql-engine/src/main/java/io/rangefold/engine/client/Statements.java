package io.rangefold.engine.client;

import io.rangefold.engine.mapping.ParameterObjects;
import io.rangefold.engine.session.Prepared;
import io.rangefold.engine.session.Session;
import io.rangefold.engine.statement.Outcome;
import io.rangefold.engine.statement.Rows;
import io.rangefold.engine.syntax.Scripts;
import io.rangefold.engine.syntax.Scripts.StatementText;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.error.SqlPosition;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL for a caller that may require either rows or an update count. */
public final class Statements {
  private Statements() {}

  /** What a caller needs a statement to give. */
  public enum Expected {
    ROWS,
    COUNT,
    EITHER;

    /** Refuses a statement of the wrong kind, so that it does not run. */
    public Prepared check(Prepared prepared) {
      if (this == ROWS ? !prepared.returnsRows() : this == COUNT && !prepared.givesCount()) {
        throw new RangefoldException(
            ErrorCode.INVALID_CALL,
            prepared.returnsRows()
                ? "The statement returns rows, so it must be run as a query"
                : "The statement returns no rows, so it cannot be run as a query");
      }
      return prepared;
    }
  }

  /**
   * Runs a statement or, if there are no parameters, several with semicolons between them. They run
   * in order until one fails, and the outcome is the last one's.
   *
   * @param parameters the application's objects
   */
  public static Outcome execute(
      Session session,
      String sql,
      List<@Nullable Object> parameters,
      Expected expected,
      Cancellation cancellation) {
    List<StatementText> statements =
        parameters.isEmpty() && sql.contains(";") ? Scripts.split(sql) : List.of();
    if (statements.size() <= 1) {
      return session.execute(
          sql, prepared -> box(parameters, expected.check(prepared)), cancellation);
    }
    for (StatementText statement : statements.subList(0, statements.size() - 1)) {
      finish(execute(session, statement, Expected.EITHER, cancellation));
    }
    return execute(session, statements.get(statements.size() - 1), expected, cancellation);
  }

  private static Outcome execute(
      Session session, StatementText statement, Expected expected, Cancellation cancellation) {
    try {
      return execute(session, statement.text(), List.of(), expected, cancellation);
    } catch (RangefoldException e) {
      SqlPosition place = e.position();
      throw e.at(place == null ? statement.start() : statement.inScript(place));
    }
  }

  private static List<@Nullable Object> box(List<@Nullable Object> parameters, Prepared prepared) {
    List<DataType> types = prepared.parameterTypes();
    List<@Nullable Object> boxed = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      try {
        boxed.add(ParameterObjects.box(parameters.get(i), i < types.size() ? types.get(i) : null));
      } catch (RangefoldException e) {
        throw e.in("parameter " + (i + 1));
      }
    }
    return boxed;
  }

  /** Runs a statement to its end, and returns the number of rows that it changed or gave. */
  public static long finish(Outcome outcome) {
    if (outcome instanceof Outcome.Updated updated) {
      return updated.count();
    }
    long count = 0;
    try (Rows rows = (Rows) outcome) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        count += batch.rows();
      }
    }
    return count;
  }
}
