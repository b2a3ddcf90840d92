package io.rangefold.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * More memory never makes a query fail, or changes its answer. All these queries can spill, so they
 * must succeed under every limit. The full run takes {@code -Dqueries=200}, and {@code -Dseed=N}
 * starts from another query.
 */
class MemorySweepTest {
  private static final long SEED = Long.getLong("seed", 0);

  /** Twenty limits from 32 MB to 455 MB. */
  private static final List<Integer> LIMITS =
      IntStream.range(0, 20).mapToObj(step -> (int) (32 * Math.pow(1.15, step))).toList();

  @Test
  void everyLimitGivesTheSameAnswer() throws SQLException {
    Map<String, Answer> expected = new LinkedHashMap<>();
    try (Connection ample = Limited.connect("", Limited.AMPLE, HungryQueries.SETUP)) {
      for (int query = 0; query < Integer.getInteger("queries", 2); query++) {
        String sql = new HungryQueries(SEED + query).next();
        expected.put(sql, Answer.of(ample, sql).orThrow());
      }
    }
    List<String> faults = new ArrayList<>();
    for (int limit : LIMITS) {
      try (Connection limited = Limited.connect("", limit, HungryQueries.SETUP)) {
        expected.forEach(
            (sql, answer) -> {
              String fault = Limited.fault(limited, sql, answer);
              if (fault != null) {
                faults.add("%s%n  at %d MB: %s%n".formatted(sql, limit, fault));
              }
            });
      }
    }
    assertThat(faults).isEmpty();
  }
}
