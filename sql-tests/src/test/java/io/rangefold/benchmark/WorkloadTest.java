package io.rangefold.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The analysts' workloads give the answers of their pairs, from plans that do not visit them. */
class WorkloadTest {
  private static final Map<String, String> PARAMETERS = Map.of("n", "600", "seed", "3");

  @ParameterizedTest
  @CsvSource({"features, ''", "spellings, ''", "questions, log_return_after"})
  void onlyTheNamedCaseVisitsPairs(String name, String exception) throws IOException, SQLException {
    Workload workload = Workload.read(name, PARAMETERS);
    List<String> visiting = new ArrayList<>();
    try (Contender planned = new Contender("jdbc:rangefold:", workload.setup());
        Contender reference =
            new Contender("jdbc:rangefold:?debug.range_rules=false", workload.setup())) {
      for (String each : workload.cases().keySet()) {
        String sql = workload.statement(each);

        assertThat(planned.answer(sql).differenceFrom(reference.answer(sql))).as(each).isNull();
        if (planned.answer("EXPLAIN " + sql).rows().toString().contains("visits_pairs")) {
          visiting.add(each);
        }
      }
    }
    assertThat(String.join(", ", visiting)).isEqualTo(exception);
  }
}
