package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each way to number or filter a join's keys is named by EXPLAIN ANALYZE, and can be turned off.
 */
class JoinKeysTest {
  private static final String NO_FILTER = "rows_per_filter_key=1000000";

  @Test
  void numbersKeysByTheMethodThatSuitsThem() throws SQLException {
    assertChosen("keys: dense", "i", "dense_join_keys=0");
    assertChosen("keys: bitmap", "i * 3", "bitmap_codes=0,bitmap_codes_per_row=0");
    assertChosen("keys: small hash table", "i / 7e0", "few_join_keys=0");
    assertChosen("keys: small hash table", "i / 7e0", "few_join_keys=0,hash_tag_bits=1");
    assertChosen("keys: dictionary", "'k' || CAST(i AS VARCHAR)", "rows_per_joined_string=1000");
  }

  @Test
  void filtersTheProbeSideByTheKeys() throws SQLException {
    assertChosen("dynamic filter: bitmap", "i * 3", NO_FILTER);
    assertChosen("dynamic filter: bitmap", "'k' || CAST(i AS VARCHAR)", NO_FILTER);
    assertChosen("dynamic filter: Bloom", "CAST(i AS BIGINT) * 1000000007", NO_FILTER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'key ' || i", "[i, 0]", "CAST(i AS DECIMAL(38, 0)) * 10000000000000000000"})
  void comparesTheProbeSideWithASingleKey(String key) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE a AS SELECT " + key + " AS k FROM generate_series(7, 7) g(i)");
      statement.execute(
          "CREATE TABLE b AS SELECT CASE WHEN i % 9 > 0 THEN %s END AS k, i FROM range(20000) g(i)"
              .replace("%s", key));
      String join = "SELECT b.i FROM a LEFT JOIN b ON a.k = b.k";
      assertThat(text(statement, "EXPLAIN ANALYZE " + join)).contains("dynamic filter: one key");
      assertThat(text(statement, join)).isEqualTo("7");
    }
  }

  /** Joins 50 keys to 500 that occur ten times each, with the method and without it. */
  private static void assertChosen(String method, String key, String without) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      String rows = "SELECT " + key + " AS k, i FROM generate_series(1, ";
      statement.execute("CREATE TABLE a AS " + rows + "50) g(i)");
      statement.execute("CREATE TABLE b AS " + rows + "500) g(i), generate_series(1, 10) h(j)");
      String join = "SELECT SUM(GREATEST(a.i, b.i) % 100) FROM a JOIN b ON a.k = b.k";
      assertThat(text(statement, "EXPLAIN ANALYZE " + join)).contains(method);
      assertThat(text(statement, join)).isEqualTo("12750");
      statement.execute("SET \"debug.costs\" = '" + without + "'");
      assertThat(text(statement, "EXPLAIN ANALYZE " + join)).doesNotContain(method);
      assertThat(text(statement, join)).isEqualTo("12750");
    }
  }

  private static String text(Statement statement, String sql) throws SQLException {
    StringBuilder text = new StringBuilder();
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        text.append(rows.getString(1));
      }
    }
    return text.toString();
  }
}
