package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A guarded expression raises no error under any plan, and gives what DuckDB gives for a form of it
 * that cannot fail. {@code -Dguards.count} and {@code -Dguards.seed} ask for more queries, or
 * others.
 */
class GuardDifferentialTest {
  @Test
  void whatAGuardExcludesDoesNotFail() throws SQLException {
    Dice dice = new Dice(Long.getLong("guards.seed", 1));
    GuardedQueries queries = new GuardedQueries(dice);
    List<String> faults = new ArrayList<>();
    int count = Integer.getInteger("guards.count", 200);
    try (Engines engines = new Engines(GuardedQueries.tables())) {
      for (int i = 0; i < count; i++) {
        String query = queries.query();
        List<String> settings = Engines.randomSettings(dice);
        engines.set(settings);
        String fault =
            engines.disagreementWithDuckDb(
                GuardedQueries.risky(query), GuardedQueries.total(query));
        if (fault != null) {
          faults.add(GuardedQueries.risky(query) + "\n  " + settings + "\n  " + fault + "\n");
        }
      }
      faults.sort(Comparator.comparingInt(String::length));
      assertThat(faults.stream().limit(5)).as("the shortest of %d faults", faults.size()).isEmpty();
      assertThat(engines.uncompared()).hasSizeLessThan(count / 10);
    }
  }
}
