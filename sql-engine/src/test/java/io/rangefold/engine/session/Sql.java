package io.rangefold.engine.session;

import io.rangefold.engine.statement.Outcome;
import io.rangefold.engine.statement.Rows;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.value.TextForm;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs statements on a session and gives their outcomes as text. */
final class Sql {
  static final Settings DEFAULTS = Settings.of(Map.of());

  private Sql() {}

  /** The count, or the rows with a semicolon between them and a comma between their cells. */
  static String run(Session session, String sql, Object... parameters) {
    return run(session, new Cancellation(), sql, parameters);
  }

  static String run(Session session, Cancellation cancellation, String sql, Object... parameters) {
    Prepared prepared = session.prepare(sql, cancellation);
    return text(session.execute(prepared, Arrays.asList(parameters), cancellation));
  }

  static String text(Outcome outcome) {
    if (outcome instanceof Outcome.Updated updated) {
      return String.valueOf(updated.count());
    }
    StringJoiner lines = new StringJoiner(";");
    try (Rows rows = (Rows) outcome) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rows(); row++) {
          StringJoiner cells = new StringJoiner(",");
          for (int i = 0; i < batch.width(); i++) {
            cells.add(
                TextForm.format(rows.fields().get(i).type(), batch.column(i), row, ZoneOffset.UTC));
          }
          lines.add(cells.toString());
        }
      }
    }
    return lines.toString();
  }

  static void assertFails(ErrorCode code, ThrowingCallable call) {
    Assertions.assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            RangefoldException.class,
            failure -> Assertions.assertThat(failure.code()).as("%s", failure).isEqualTo(code));
  }
}
