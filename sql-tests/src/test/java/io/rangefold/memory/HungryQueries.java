package io.rangefold.memory;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded queries that need tens to hundreds of megabytes to run in memory, and have short answers.
 * None needs more than a few megabytes of what cannot spill.
 */
final class HungryQueries {
  /**
   * Relations with the same columns: a unique {@code id}, a range from {@code k} to {@code hi}, a
   * skewed group {@code g}, values, and a text {@code s} that begins with six digits.
   */
  static final List<String> SETUP =
      List.of(
          "CREATE TABLE stored AS " + rows(100_000, "'ab'"),
          "CREATE VIEW many AS " + rows(250_000, "''"),
          "CREATE VIEW wordy AS " + rows(40_000, "repeat('0123456789', 30 + i % 20)"),
          "CREATE VIEW essays AS " + rows(1500, "repeat(repeat('x', 100), 150 + i % 100)"),
          "CREATE VIEW uneven AS "
              + rows(30_000, "repeat(repeat('x', 100), CASE i % 150 WHEN 0 THEN 1000 ELSE 0 END)"));

  private static final List<String> RELATIONS =
      List.of("stored", "many", "many", "wordy", "essays", "uneven");

  private static final List<String> LONG = List.of("wordy", "essays", "uneven");

  private final SplittableRandom random;

  /** An expression, and whether it is text. */
  private record Value(String sql, boolean text) {}

  HungryQueries(long seed) {
    random = new SplittableRandom(seed);
  }

  private static String rows(int count, String padding) {
    return """
        SELECT i AS id, k, k + r %% 20000 AS hi, CASE WHEN r %% 4 = 0 THEN 0 ELSE r %% 500 END AS g,
          NULLIF(r %% 1000, 7) AS v, sqrt(r) AS x, CAST(r AS DECIMAL(30, 2)) AS m,
          CAST(100000 + r %% 899981 AS VARCHAR) || %s AS s
        FROM (SELECT i, i * 618033 %% 1000003 AS k, i * i * 7919 %% 1000033 AS r FROM range(%d) t(i))
        """
        .formatted(padding, count);
  }

  String next() {
    List<Supplier<String>> kinds =
        List.of(
            this::rangeAggregate,
            this::rangeAggregate,
            this::rangeAggregate,
            this::rangeDistinct,
            this::join,
            this::join,
            this::grouping,
            this::grouping,
            this::sort,
            this::window,
            this::window,
            this::nested,
            this::pipeline);
    return pick(kinds).get();
  }

  private String rangeAggregate() {
    String condition =
        pick(
            "b.k < a.k",
            "b.k BETWEEN a.k AND a.hi",
            "a.k BETWEEN b.k AND b.hi",
            "b.g = a.g AND b.k <= a.k",
            "a.k <= b.hi AND b.k <= a.hi",
            "b.k NOT BETWEEN a.k AND a.hi",
            "b.k BETWEEN a.k AND a.hi AND a.v <> b.v",
            "a.k <= b.hi AND b.k <= a.hi AND b.v > a.v AND a.id <> b.id",
            "b.g = a.g");
    boolean filters = condition.equals("b.k < a.k");
    Supplier<Value> measure =
        () -> {
          Value call = aggregate("b");
          String filter = " FILTER (WHERE b.k > a.k - %d)".formatted(random.nextInt(1, 90_000));
          return filters && random.nextBoolean() ? new Value(call.sql + filter, call.text) : call;
        };
    List<Value> measures = several(6, measure);
    String folded = relation();
    // Each kept row has a state, which a grouping copies. Many long ones would only take time.
    boolean longStates = LONG.contains(folded) && measures.stream().anyMatch(Value::text);
    return checksum(
        measures,
        "%s a %s %s b ON %s GROUP BY %s"
            .formatted(
                longStates ? "(FROM stored WHERE id < 2500)" : relation(),
                pick("JOIN", "JOIN", "LEFT JOIN", "FULL JOIN"),
                folded,
                condition,
                pick("a.id", "a.id", "a.g", "a.s", "a.g, b.id % 2")));
  }

  private String rangeDistinct() {
    return checksum(
        List.of(number("COUNT(DISTINCT b." + pick("v", "id", "s") + ")"), number("COUNT(*)")),
        "%s a JOIN %s b ON %s GROUP BY %s"
            .formatted(
                relation(),
                relation(),
                pick("b.k BETWEEN a.k AND a.k + 5", "b.k BETWEEN a.k AND a.hi", "b.k < a.k"),
                pick("a.id", "a.k")));
  }

  private String join() {
    String condition =
        pick(
            "a.k = b.k",
            "a.s = b.s",
            "a.id = b.k AND a.v < b.v",
            "b.k BETWEEN a.k AND a.k + 4",
            "a.g = b.g AND b.k BETWEEN a.k AND a.k + 40",
            "a.k <= b.k + 2 AND b.k <= a.k + 2 AND a.v <> b.v",
            "(a.k = b.k OR a.id = b.id)");
    List<Value> values = List.of(number("a.x + b.x"), number("a.m"), text("a.s"), text("b.s"));
    String from =
        switch (random.nextInt(6)) {
          case 0 ->
              pick(
                  "%s a ASOF JOIN %s b ON a.g = b.g AND a.k >= b.k",
                  "%s a ASOF FULL JOIN %s b ON a.id > b.id AND a.v < b.v",
                  "%s a, LATERAL (SELECT * FROM %s c WHERE c.g = a.g ORDER BY ABS(c.k - a.k), c.id LIMIT 2) b",
                  "%s a, LATERAL (SELECT * FROM %s c WHERE a.k <= c.k + 90 AND c.k <= a.k + 90 ORDER BY c.s, c.id LIMIT 2) b");
          case 1 -> "%s a, %s b WHERE a.id = b.id AND a.k IN (SELECT c.hi FROM many c)";
          default -> "%s a " + pick("JOIN", "LEFT JOIN", "FULL JOIN") + " %s b ON " + condition;
        };
    return checksum(values, from.formatted(relation(), relation()));
  }

  private String grouping() {
    String keys = pick("id", "k % 40000", "s", "v, g", "s, m", "ROLLUP (g, k)", "CUBE (g, v, id)");
    Supplier<Value> measure =
        switch (random.nextInt(4)) {
          case 0 -> () -> number("COUNT(DISTINCT " + pick("s", "k", "m") + ")");
          case 1 -> keys.contains("(") ? () -> aggregate("a") : this::holistic;
          default -> () -> aggregate("a");
        };
    return random.nextInt(6) == 0
        ? checksum(
            List.of(text("s"), number("v")), "(SELECT DISTINCT s, v FROM " + relation() + ")")
        : checksum(several(5, measure), relation() + " a GROUP BY " + keys);
  }

  private String sort() {
    return "SELECT id, m, x, md5(s) FROM (SELECT * FROM %s ORDER BY %s, id LIMIT %d OFFSET %d)"
        .formatted(
            relation(),
            pick("s", "s DESC", "g, x", "m DESC", "substr(s, 7)", "v"),
            pick(List.of(5, 200)),
            pick(List.of(0, 1200, 25_000)));
  }

  private String window() {
    String partition = pick("", "PARTITION BY g", "PARTITION BY id % 2", "PARTITION BY s");
    String over = " OVER (%s ORDER BY %s, id ".formatted(partition, pick("k", "s", "x DESC"));
    Supplier<Value> function =
        () -> {
          Value call =
              random.nextInt(3) > 0
                  ? aggregate("a")
                  : pick(List.of(number("RANK()"), text("LAG(s, 700)"), text("FIRST_VALUE(s)")));
          String frame =
              pick(
                  "",
                  "ROWS 100 PRECEDING",
                  "ROWS BETWEEN 9 PRECEDING AND 50000 FOLLOWING",
                  "ROWS id % 7 * 3000 PRECEDING");
          return new Value(call.sql + over + frame + ")", call.text);
        };
    return checksum(several(4, function), relation() + " a");
  }

  /** Lists, structs and maps as the keys and the payloads of what spills. */
  private String nested() {
    String rows =
        "(SELECT id, k, [s, NULL, g::VARCHAR] AS l, {'v': v, 'all': MAP {s: [m, m]}} AS r FROM %s)"
            .formatted(relation());
    String key = pick("l", "r");
    String from =
        switch (random.nextInt(4)) {
          case 0 -> "(SELECT DISTINCT l, r FROM %s) a".formatted(rows);
          case 1 -> "%1$s a JOIN %1$s b ON a.%2$s = b.%2$s".formatted(rows, key);
          case 2 -> "(FROM %s ORDER BY %s, id OFFSET 700) a".formatted(rows, key);
          default ->
              "(SELECT MAX(l) AS l, ARG_MIN(r, id) AS r FROM %s GROUP BY k %% 40000) a"
                  .formatted(rows);
        };
    return checksum(
        List.of(
            text("list_max(map_keys(a.r['all']))"),
            text("a.l[1]"),
            number("length(a.l::VARCHAR)"),
            number("a.r.v")),
        from);
  }

  /** Many operators that hold their inputs at the same time. */
  private String pipeline() {
    String joins =
        IntStream.rangeClosed(1, random.nextInt(1, 5))
            .mapToObj(i -> " JOIN c c%d ON c%d.%s = c0.id".formatted(i, i, pick("id", "place")))
            .collect(joining());
    return "WITH c AS (SELECT *, ROW_NUMBER() OVER (ORDER BY %s, id) AS place FROM %s) %s"
        .formatted(
            pick("k", "s"),
            relation(),
            checksum(
                List.of(aggregate("c0"), aggregate("c1"), number("RANK() OVER (ORDER BY c1.k)")),
                "c c0" + joins + " GROUP BY c1.k"));
  }

  private Value aggregate(String alias) {
    Value call =
        pick(
            List.of(
                number("COUNT(#.v)"),
                number("SUM(#.v)"),
                number("SUM(#.m)"),
                number("AVG(#.x)"),
                number("SUM(exp(#.v / 5.0 - 190))"),
                number("MAX(#.x)"),
                number("MIN(#.m)"),
                number("VAR_POP(#.x)"),
                number("CORR(#.x, #.k)"),
                number("COVAR_POP(#.k, #.k)"),
                number("ARG_MAX(#.m, #.k)"),
                text("MAX(#.s)"),
                text("LAST(#.s ORDER BY #.v, #.k)"),
                text("ARG_MIN(#.s, #.k)")));
    return new Value(call.sql.replace("#", alias), call.text);
  }

  private Value holistic() {
    return pick(
        List.of(
            number("MEDIAN(x)"),
            number("MEDIAN(v)"),
            text("QUANTILE_DISC(s, 0.5)"),
            text("MAX(s, 3)[2]"),
            number("len(ARRAY_AGG(s))"),
            number("QUANTILE_CONT(x, [0.1, 0.9])[2]")));
  }

  /** One row that depends on every one of the values. */
  private static String checksum(List<Value> values, String from) {
    List<String> columns = new ArrayList<>();
    List<String> sums = new ArrayList<>(List.of("COUNT(*)"));
    for (Value value : values) {
      String name = "c" + columns.size();
      columns.add(value.sql + " AS " + name);
      String term = value.text ? "length(#) + CAST(left(#, 6) AS INTEGER)" : "ABS(#)";
      sums.add("SUM(" + term.replace("#", name) + ")");
    }
    return "SELECT %s FROM (SELECT %s FROM %s)"
        .formatted(String.join(", ", sums), String.join(", ", columns), from);
  }

  private static Value number(String sql) {
    return new Value(sql, false);
  }

  private static Value text(String sql) {
    return new Value(sql, true);
  }

  private String relation() {
    return pick(RELATIONS);
  }

  private List<Value> several(int most, Supplier<Value> value) {
    return Stream.generate(value).limit(random.nextInt(1, most + 1)).toList();
  }

  private String pick(String... options) {
    return pick(List.of(options));
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
