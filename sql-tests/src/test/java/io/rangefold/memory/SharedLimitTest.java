package io.rangefold.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Queries under one limit leave each other room. */
class SharedLimitTest {
  private static final int CLIENTS = Integer.getInteger("clients", 6);
  private static final int LIMIT = Integer.getInteger("limit", 96);

  @Test
  void concurrentQueriesThatEachCouldUseItAllSucceed() throws Exception {
    List<Callable<String>> runs = new ArrayList<>();
    try (Connection ample = Limited.connect("", Limited.AMPLE, HungryQueries.SETUP)) {
      for (int query = 0; query < Integer.getInteger("queries", 6); query++) {
        String sql = new HungryQueries(Long.getLong("seed", 0) + query).next();
        Answer expected = Answer.of(ample, sql).orThrow();
        runs.add(() -> faultInSharedDatabase(sql, expected));
      }
    }
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try (Connection owner = Limited.connect("concurrent", LIMIT, HungryQueries.SETUP)) {
      List<String> faults = new ArrayList<>();
      for (Future<String> run : clients.invokeAll(runs)) {
        if (run.get() != null) {
          faults.add(run.get());
        }
      }
      assertThat(faults).isEmpty();
      assertThat(owner.isValid(0)).isTrue();
    } finally {
      clients.shutdownNow();
    }
  }

  private static String faultInSharedDatabase(String sql, Answer expected) throws SQLException {
    try (Connection connection = Limited.connect("concurrent", LIMIT, List.of())) {
      String fault = Limited.fault(connection, sql, expected);
      return fault == null ? null : sql + "\n  " + fault;
    }
  }

  @Test
  void resultsThatAreLeftOpenStarveNeitherOthersNorThemselves() throws SQLException {
    try (Connection connection = Limited.connect("", 64, HungryQueries.SETUP)) {
      List<ResultSet> open = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        open.add(connection.createStatement().executeQuery("SELECT k, x, m FROM many ORDER BY k"));
        assertThat(open.get(i).next()).isTrue();
      }
      Answer pairs =
          Answer.of(connection, "SELECT SUM(a.k - b.k + 1) FROM many a JOIN many b USING (id)");
      assertThat(pairs.orThrow().rows().toString()).isEqualTo("[[250000]]");
      for (ResultSet result : open) {
        int rows = 1;
        while (result.next()) {
          rows++;
        }
        assertThat(rows).isEqualTo(250_000);
      }
    }
  }
}
