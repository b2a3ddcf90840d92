package io.rangefold.differential;

import java.util.List;
import java.util.stream.Stream;

/** Aggregates over joins that fold only if the planner rearranges them, or the data is measured. */
record PlannedFoldQueries(Dice dice) {
  /** Conditions between # and @ that no value makes fail. */
  private static final List<String> BOUNDS =
      List.of(
          "#.k ? @.k",
          "#.g = @.g AND #.k ? @.y",
          "#.g = @.g AND #.ts ? @.ts",
          "#.k BETWEEN @.lo AND @.hi",
          "#.s = @.s AND #.lo < @.hi AND @.lo < #.hi",
          "#.g = @.g",
          "#.g = @.g AND #.x ? @.x AND #.flag");

  /** Calls that repeated rows cannot change. */
  private static final List<String> IDEMPOTENT =
      List.of(
          "MAX(#.v)",
          "MIN(#.s)",
          "COUNT(DISTINCT #.k)",
          "SUM(DISTINCT #.v)",
          "BOOL_OR(#.flag)",
          "MAX(#.odd)",
          "MAX(COALESCE(#.v, 200))",
          "MIN(#.k - a.k)",
          "MIN(#.v) FILTER (WHERE #.flag)");

  private static final List<String> WEIGHED =
      List.of(
          "COUNT(*)",
          "COUNT(#.v)",
          "SUM(#.v)",
          "AVG(#.m)",
          "SUM(#.big)",
          "SUM(#.x)",
          "AVG(#.odd)",
          "SUM(COALESCE(#.v, 7))",
          "SUM(#.v * a.g)",
          "COUNT(*) FILTER (WHERE #.flag)",
          "SUM(#.v) FILTER (WHERE a.flag)");

  private static final List<String> OF_VALUES =
      List.of(
          "COUNT(*)",
          "COUNT(v)",
          "SUM(v)",
          "AVG(v)",
          "SUM(m)",
          "AVG(m)",
          "SUM(x)",
          "AVG(x)",
          "SUM(odd)",
          "SUM(big)",
          "MAX(s)",
          "MIN(odd)",
          "SUM(v) FILTER (WHERE x > 1)",
          "SUM(v * 2)",
          "COUNT(DISTINCT v)");

  /** Doubles of the table #, of which a few are NaN, infinite or extreme, or cannot be computed. */
  private static final List<String> DOUBLES =
      List.of(
          "#.x",
          "#.odd",
          "CASE WHEN #.id % 7 = 1 THEN #.odd ELSE #.x END",
          "CASE #.id % 9 WHEN 1 THEN 1e300 WHEN 2 THEN 1e-150 ELSE #.x END",
          "CASE WHEN #.g = 0 THEN CAST('NaN' AS DOUBLE) ELSE #.x END");

  String query() {
    return switch (dice.below(10)) {
      case 0 -> horizons();
      case 1, 8 -> twoJoins();
      case 2, 9 -> sharedPairs();
      case 3 -> sharedFilters();
      case 4 -> union();
      case 5 -> failingFilter();
      case 6 -> misjudgedKeys();
      default -> oddValues();
    };
  }

  private String horizons() {
    String window =
        dice.pick("b.k > a.k - c.v", "b.k < a.k + c.id * 3", "b.x > a.x - c.x", "b.k - a.k < c.id");
    boolean inFilter = dice.oneIn(3);
    String on = link("b", "a") + (inFilter ? "" : " AND " + window);
    String from =
        dice.pick(
                "a CROSS JOIN c JOIN b ON %s",
                "c CROSS JOIN a LEFT JOIN b ON %s",
                "b CROSS JOIN c JOIN a ON %s",
                "b CROSS JOIN a JOIN c ON %s")
            .formatted(on);
    String lookup =
        dice.oneIn(2) ? "" : " %s JOIN c l ON l.id = %s.g".formatted(outer(), dice.pick("a", "b"));
    return "SELECT %s, c.id, COUNT(*)%s, %s FROM %s%s GROUP BY 1, 2"
        .formatted(
            key("a"),
            inFilter ? " FILTER (WHERE " + window + ")" : "",
            lookup.isEmpty() ? "SUM(b.v)" : "SUM(b.v * l.v)",
            from,
            lookup);
  }

  private String twoJoins() {
    List<String> kinds =
        dice.oneIn(2)
            ? IDEMPOTENT
            : Stream.concat(WEIGHED.stream(), IDEMPOTENT.stream().limit(3)).toList();
    List<String> calls =
        dice.several(1, 3, () -> dice.pick(kinds).replace("#", dice.pick("p", "p", "q", "q", "a")));
    boolean global = dice.oneIn(4);
    return "SELECT %s%s FROM %s a %s JOIN %s p ON %s %s JOIN %s q ON %s%s"
        .formatted(
            global ? "" : key(dice.pick("a", "a", "p")) + ", ",
            String.join(", ", calls),
            few("a"),
            outer(),
            few("b"),
            link("p", "a"),
            outer(),
            few(dice.pick("a", "b")),
            link("q", dice.pick("a", "a", "p")),
            global ? "" : " GROUP BY 1");
  }

  private String sharedPairs() {
    String item = "WITH p AS %s(%s) ".formatted(dice.oneIn(6) ? "MATERIALIZED " : "", pairs());
    String groups = "(SELECT %s AS k, %s AS n FROM p %s GROUP BY 1)";
    String one = groups.formatted(dice.pick("id", "g"), dice.pick(OF_VALUES), where());
    return item
        + switch (dice.below(7)) {
          case 0 -> "SELECT * FROM " + one;
          case 3 ->
              "SELECT c.k, %s FROM (SELECT k, id AS j FROM c) c %s JOIN p ON p.%s = c.j GROUP BY 1"
                  .formatted(dice.pick(OF_VALUES), kind(), dice.pick("id", "g"));
          case 4 ->
              "SELECT id FROM c WHERE id %s (SELECT %s FROM p)"
                  .formatted(dice.pick("IN", "NOT IN"), dice.pick("id", "g", "v"));
          case 5 ->
              "SELECT g, id FROM p %s SELECT g, id FROM c"
                  .formatted(dice.pick("UNION", "EXCEPT", "INTERSECT"));
          case 1 ->
              "SELECT p.id, COUNT(*), SUM(p.v + c.v) FROM p %s JOIN c ON %s GROUP BY 1"
                  .formatted(outer(), dice.pick("c.g = p.g", "p.gap < c.v", "c.id = p.v % 3"));
          case 2 -> "SELECT COUNT(*), SUM(p.v) FROM p JOIN %s o ON o.k = p.id".formatted(one);
          default ->
              "SELECT * FROM %s o FULL JOIN %s t ON o.k = t.k"
                  .formatted(one, groups.formatted("g", dice.pick(OF_VALUES), where()));
        };
  }

  private String sharedFilters() {
    String item =
        dice.pick(
            "SELECT g, k AS id, SUM(v) AS v FROM a GROUP BY 1, 2",
            "SELECT g, id, SUM(v) OVER (PARTITION BY g) AS v FROM a",
            "SELECT a.g, a.id, b.v FROM a FULL JOIN b ON a.id = b.id",
            "SELECT g, id, 100 / v AS v FROM a WHERE v <> 0",
            "SELECT g, id, v FROM a ORDER BY id, g, v LIMIT 9");
    return "WITH p AS (%s) SELECT * FROM p %s UNION ALL SELECT * FROM p %s"
        .formatted(item, where(), where());
  }

  private String union() {
    String other = dice.oneIn(3) ? "SELECT id, g, s, v, m, x, odd, big, k FROM b" : pairs();
    String key = dice.pick("", "id, ", "g, ", "g % 2, s, ");
    return "SELECT %s%s FROM (%s UNION ALL %s) u %s %s"
        .formatted(
            key,
            String.join(", ", dice.several(1, 3, () -> dice.pick(OF_VALUES))),
            pairs(),
            other,
            where(),
            key.isEmpty() ? "" : "GROUP BY ALL");
  }

  /** The condition fails only on rows whose keys are outside every range. */
  private String failingFilter() {
    return "SELECT a.id, COUNT(*), SUM(b.v) FROM a %s JOIN %s b ON %s AND b.k >= a.lo AND 100 / b.t > 1 %s GROUP BY 1"
        .formatted(
            kind(),
            "(SELECT * REPLACE (CASE WHEN g = 0 THEN -5 ELSE k END AS k), g AS t FROM b)",
            link("b", "a"),
            dice.pick("", "AND a.v <> 0 AND 100 / a.v > 2"));
  }

  /** The planner takes a computed key for as varied as its operands. */
  private String misjudgedKeys() {
    String key = dice.pick("#.id / 20", "#.id * 0", "#.id / 3");
    String on =
        dice.oneIn(3) ? link("b", "a") : key.replace("#", "a") + " = " + key.replace("#", "b");
    String keys = dice.pick("a.id", "a.g", "a.id * 0, b.k", "a.k, b.id / 50", "ROLLUP (a.g)");
    return "SELECT %s, %s FROM a %s JOIN b ON %s %s GROUP BY %s"
        .formatted(
            keys.replace("ROLLUP ", ""),
            new JoinQueries(dice).call("b"),
            kind(),
            on,
            dice.pick("", "", "WHERE b.v > 9 OR b.v IS NULL"),
            keys);
  }

  private String oddValues() {
    String call =
        dice.pick(
                "SUM(%s * %s)",
                "SUM(%s - %s)",
                "QUANTILE_DISC(%s - %s, 0.5)",
                "AVG(%s * %s)",
                "SUM(%s * %s) FILTER (WHERE b.y < a.y)",
                "SUM(COALESCE(%s * %s, 1))")
            .formatted(
                dice.pick(DOUBLES).replace("#", "a"),
                // Huge differences of both signs would cancel, and leave only their rounding.
                dice.pick(DOUBLES).replace("#", "b").replace("1e300", "-1e300"));
    String keys = key("a") + dice.pick("", "", ", b.g");
    return "SELECT %s, %s, %s FROM a %s JOIN b ON %s GROUP BY %1$s"
        .formatted(
            keys,
            call,
            dice.pick("COUNT(*)", "MAX(b.s)", "COUNT(DISTINCT b.v)", "MEDIAN(b.v)", "SUM(a.v)"),
            kind(),
            link("b", "a"));
  }

  private String pairs() {
    return "SELECT %s.id, a.g, b.s, b.v, b.m, b.x, b.odd, b.big, a.k - b.k AS gap FROM a %s JOIN b ON %s"
        .formatted(dice.pick("a", "b"), kind(), link("b", "a"));
  }

  private String where() {
    return dice.pick(
        "",
        "WHERE g = 1",
        "WHERE v > 9",
        "WHERE g = 2 AND id < 9",
        "WHERE v IS NULL",
        "WHERE v <> 0 AND 100 / v > 2");
  }

  /** The reference visits every triple of rows. */
  private static String few(String table) {
    return "(SELECT * FROM " + table + " WHERE id < 40)";
  }

  private String link(String table, String other) {
    return new JoinQueries(dice).of(dice.pick(BOUNDS).replace("#", table).replace("@", other), "a");
  }

  private String key(String table) {
    return table + dice.pick(".id", ".id", ".g", ".s");
  }

  private String outer() {
    return dice.pick("INNER", "LEFT");
  }

  private String kind() {
    return dice.pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL");
  }
}
