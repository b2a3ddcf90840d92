package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.syntax.Parser;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PlanningCancellationTest {
  @Test
  void parsingStopsBeforeItReachesAnErrorFarOn() {
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();
    assertFails(
        ErrorCode.CANCELLED, () -> Parser.parse("VALUES " + "(1), ".repeat(9999), cancellation));
  }

  @Test
  void aTimeoutDuringTheFoldingOfAConstantIsTheStatements() {
    try (Session session = Session.open("", Sql.DEFAULTS)) {
      assertThat(Sql.run(session, "SELECT (SELECT 1 LIMIT levenshtein('a', 'b'))")).isEqualTo("1");
      Cancellation cancellation = new Cancellation();
      var timer = cancellation.cancelAfter(Duration.ofMillis(300));
      // Were the timeout taken for the folder's own, validation would go on to the unknown
      // function.
      String sql =
          "SELECT (SELECT 1 LIMIT levenshtein(repeat('a', 999999), repeat('b', 999999))), nothing()";
      assertFails(ErrorCode.TIMED_OUT, () -> session.prepare(sql, cancellation));
      assertThat(timer.cancel(false)).isFalse();
    }
  }
}
