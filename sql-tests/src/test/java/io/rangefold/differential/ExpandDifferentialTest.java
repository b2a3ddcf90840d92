package io.rangefold.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Random queries with UNNEST and series, under random settings and against DuckDB. {@code
 * -Dqueries=N} runs more of them, and {@code -Dseed=N} others.
 */
class ExpandDifferentialTest {
  private static final int QUERIES_PER_DATABASE = 50;

  @Test
  void expansionsAgree() throws SQLException {
    List<String> faults = new ArrayList<>();
    for (int done = 0; done < Integer.getInteger("queries", 50); done += QUERIES_PER_DATABASE) {
      Dice dice = new Dice(Long.getLong("seed", 0) * 1_000_003 + done);
      try (Engines engines = new Engines(tables(dice))) {
        for (int i = 0; i < QUERIES_PER_DATABASE; i++) {
          String sql = query(dice);
          String fault = engines.disagreement(sql, dice);
          if (fault != null) {
            faults.add(sql + "\n  " + fault);
          }
        }
        assertThat(engines.uncompared()).hasSizeLessThan(QUERIES_PER_DATABASE / 5);
      }
    }
    assertThat(faults).isEmpty();
  }

  private static List<String> tables(Dice dice) {
    List<String> setup = new ArrayList<>();
    for (String table : List.of("a", "b")) {
      setup.add(
          "CREATE TABLE "
              + table
              + " (id INTEGER PRIMARY KEY, n INTEGER, l INTEGER[], w VARCHAR[], ll INTEGER[][],"
              + " s STRUCT(t VARCHAR, x INTEGER)[])");
      for (int id = dice.between(1, 25); id > 0; id--) {
        Supplier<String> number = () -> orNull(dice, "" + dice.between(-2, 9));
        Supplier<String> text = () -> orNull(dice, "'" + "x".repeat(dice.between(0, 20)) + "'");
        Supplier<String> struct =
            () -> orNull(dice, "{'t': %s, 'x': %s}".formatted(text.get(), number.get()));
        setup.add(
            "INSERT INTO %s VALUES (%d, %s, %s, %s, %s, %s)"
                .formatted(
                    table,
                    id,
                    number.get(),
                    list(dice, number),
                    list(dice, text),
                    list(dice, () -> list(dice, number)),
                    list(dice, struct)));
      }
    }
    return setup;
  }

  private static String list(Dice dice, Supplier<String> element) {
    int length = dice.between(0, dice.oneIn(8) ? 30 : 4);
    return orNull(dice, Stream.generate(element).limit(length).collect(joining(", ", "[", "]")));
  }

  private static String orNull(Dice dice, String value) {
    return dice.oneIn(7) ? "NULL" : value;
  }

  private static String query(Dice dice) {
    String values = values(dice, "a") + " u";
    String test = test(dice);
    return switch (dice.between(0, 9)) {
      case 0 -> "SELECT a.id, u.* FROM a, %s WHERE %s".formatted(values, test);
      case 1 -> "SELECT a.id, u.* FROM a LEFT JOIN %s ON true".formatted(values);
      case 2 ->
          "SELECT a.id, u.* FROM a LEFT JOIN LATERAL (FROM %s WHERE %s) u ON true"
              .formatted(values, test);
      case 3 ->
          "SELECT a.id, b.id, v FROM a, b, %s WHERE v %s b.n AND %s"
              .formatted(values, dice.pick("=", "<"), dice.pick("a.n = b.id", "true", test));
      case 4 ->
          "SELECT a.id, count(b.id), sum(v) FROM a CROSS JOIN %s LEFT JOIN b ON b.n <= v GROUP BY 1"
              .formatted(values);
      case 5 ->
          "SELECT id, (SELECT %s FROM %s WHERE %s) FROM a"
              .formatted(dice.pick("count(*)", "sum(v)", "count(DISTINCT v)"), values, test);
      case 6 ->
          "SELECT id FROM a WHERE %s EXISTS (FROM %s%s WHERE %s)"
              .formatted(dice.pick("", "NOT"), values, dice.pick("", " JOIN b ON b.n = v"), test);
      case 7 ->
          "SELECT id, (SELECT v FROM %s ORDER BY v LIMIT 1 OFFSET %d) FROM a"
              .formatted(values, dice.between(0, 1));
      case 8 ->
          "SELECT id, (SELECT count(*) FROM b, %s WHERE b.id < a.n AND %s) FROM a"
              .formatted(values(dice, dice.pick("a", "b")) + " u", test);
      default ->
          "SELECT id, %s, %s, unnest(s).t FROM a"
              .formatted(item(dice, "a"), dice.pick("unnest(w)", item(dice, "a")));
    };
  }

  /** A FROM item without its alias, which reads a table's row and has a number {@code v}. */
  private static String values(Dice dice, String table) {
    String other = dice.oneIn(3) ? ", unnest(" + table + ".w) AS word" : "";
    String direct =
        dice.pick("unnest(@.l)", "range(@.n)", "generate_series(@.n, @.id % 5, -2)")
            .replace("@", table);
    return dice.oneIn(2)
        ? "LATERAL (SELECT %s AS v%s)".formatted(item(dice, table), other)
        : "LATERAL (FROM %s WITH ORDINALITY f(v, place))".formatted(direct);
  }

  private static String item(Dice dice, String table) {
    return dice.pick(
            "unnest(@.l)",
            "unnest(@.l) + @.n",
            "unnest(@.s).x",
            "length(unnest(@.w))",
            "unnest(@.ll, recursive := true)",
            "generate_subscripts(@.w, 1)",
            "unnest(range(@.n, 9, 3))",
            "day(unnest(generate_series(TIMESTAMP '2024-01-31', TIMESTAMP '2024-01-01'"
                + " + @.n * INTERVAL 1 MONTH, INTERVAL 1 MONTH)))")
        .replace("@", table);
  }

  private static String test(Dice dice) {
    return dice.pick("true", "v > 2", "v = a.n", "v < a.id AND a.n > 0", "v IS NULL OR a.id > 9");
  }
}
