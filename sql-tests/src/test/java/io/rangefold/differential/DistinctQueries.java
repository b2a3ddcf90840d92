package io.rangefold.differential;

import java.util.List;

/** Random aggregates with DISTINCT, over joins and over window frames. */
record DistinctQueries(Dice dice) {
  private static final List<String> RANGES =
      List.of(
          "b.k <= a.k",
          "b.k BETWEEN a.lo AND a.hi",
          "b.k BETWEEN a.k - 5 AND a.k",
          "a.k BETWEEN b.lo AND b.hi",
          "b.k NOT BETWEEN a.lo AND a.hi",
          "a.k NOT BETWEEN b.lo AND b.hi",
          "b.k <> a.k",
          "ABS(a.k - b.k) > 3",
          "ABS(a.odd - b.odd) < 1",
          "(b.k < a.k OR (b.k = a.k AND b.id < a.id))",
          "b.lo <= a.k AND (b.hi > a.k OR b.hi IS NULL)",
          "b.lo <= a.k AND a.k < COALESCE(b.hi, 20)",
          "a.lo <= b.k AND (a.hi > b.k OR a.hi IS NULL)",
          "a.lo <= b.hi AND b.lo <= a.hi",
          "a.lo < b.hi AND b.lo < a.hi",
          "a.k < b.hi AND b.lo < a.k + 4",
          "(a.lo <= b.hi OR b.hi IS NULL) AND (b.lo <= a.hi OR a.hi IS NULL)",
          "b.lo >= a.lo AND b.hi <= a.hi",
          "b.k < a.k AND b.y > a.y",
          "b.s < a.s AND b.big >= a.big",
          "b.y < a.y AND b.k BETWEEN a.k - 9 AND a.k",
          "b.k BETWEEN a.k - 9 AND a.k AND b.y BETWEEN a.y - 9 AND a.y + 9",
          "(b.k BETWEEN a.k - 9 AND a.k - 6 OR b.k BETWEEN a.k - 2 AND a.k)",
          "(b.k BETWEEN a.lo AND a.hi OR b.k BETWEEN a.y AND a.y + 5)",
          "(b.g = a.g OR b.k = a.k)",
          "b.ts < a.ts AND b.ts >= a.ts - INTERVAL '9' DAY",
          "b.sparse = a.sparse");

  private static final List<String> FURTHER =
      List.of(
          "",
          "",
          "",
          " AND b.g = a.g",
          " AND b.s IS NOT DISTINCT FROM a.s",
          " AND b.id <> a.id",
          " AND b.id <> a.id",
          " AND b.g IS DISTINCT FROM a.g",
          " AND b.v <> a.v",
          " AND b.flag",
          " AND a.v > 0");

  private static final List<String> CALLS =
      List.of(
          "COUNT(DISTINCT #.v)",
          "COUNT(DISTINCT #.v)",
          "COUNT(DISTINCT #.id)",
          "COUNT(DISTINCT #.s)",
          "COUNT(DISTINCT #.g)",
          "COUNT(DISTINCT #.odd)",
          "COUNT(DISTINCT #.wide)",
          "COUNT(DISTINCT (#.id % 7, #.id % 2))",
          "COUNT(DISTINCT COALESCE(#.g, 1))",
          "SUM(DISTINCT #.v)",
          "SUM(DISTINCT #.id)",
          "SUM(DISTINCT #.m)",
          "SUM(DISTINCT #.wide)",
          "SUM(DISTINCT #.x)",
          "SUM(DISTINCT #.odd)",
          "AVG(DISTINCT #.v)",
          "AVG(DISTINCT #.x)",
          "BIT_XOR(DISTINCT #.v)",
          "VAR_POP(DISTINCT #.v)");

  private static final List<String> JOINED_CALLS =
      List.of(
          "COUNT(DISTINCT CASE WHEN b.k >= a.k - 2 THEN b.s END)",
          "COUNT(DISTINCT CASE WHEN b.v > 0 THEN a.s END)",
          "SUM(DISTINCT CASE WHEN b.y < a.y THEN b.v WHEN b.flag THEN b.v END)",
          "SUM(DISTINCT CASE WHEN b.y < a.y THEN b.v ELSE 0 END)",
          "SUM(DISTINCT 100 / b.tiny)",
          "COUNT(*)",
          "MAX(b.s)",
          "SUM(b.v)");

  String query() {
    return dice.oneIn(6) ? window() : join();
  }

  private String join() {
    String condition = dice.pick(RANGES) + dice.pick(FURTHER);
    if (dice.oneIn(10)) {
      return "SELECT a.id, (SELECT %s FROM b WHERE %s) FROM a"
          .formatted(dice.pick(CALLS).replace('#', 'b'), condition);
    }
    String calls = String.join(", ", dice.several(1, 3, this::call));
    String keys =
        dice.pick("a.id", "a.id", "a.id", "a.k", "a.k / 4", "a.g", "a.id / 2", "a.id, b.flag", "");
    String join = dice.pick("", "", "", "LEFT", "LEFT", "RIGHT", "FULL");
    String from = dice.oneIn(2) ? "a " + join + " JOIN b" : "b " + join + " JOIN a";
    return keys.isEmpty()
        ? "SELECT %s FROM %s ON %s".formatted(calls, from, condition)
        : "SELECT %s, %s FROM %s ON %s GROUP BY %s"
            .formatted(
                keys, calls, from, condition, dice.oneIn(12) ? "ROLLUP (" + keys + ")" : keys);
  }

  private String call() {
    String call =
        dice.oneIn(5)
            ? dice.pick(JOINED_CALLS)
            : dice.pick(CALLS).replace('#', dice.oneIn(8) ? 'a' : 'b');
    return dice.oneIn(3)
        ? call
            + " FILTER (WHERE %s)"
                .formatted(dice.pick("b.v > 0", "a.flag", "b.k >= a.k - 2", "b.y < a.y"))
        : call;
  }

  private String window() {
    String frame =
        dice.pick(
            "ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING",
            "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW",
            "ROWS BETWEEN 3 FOLLOWING AND 30 FOLLOWING",
            "ROWS BETWEEN id % 11 PRECEDING AND CURRENT ROW",
            "ROWS BETWEEN id % 11 PRECEDING AND id % 7 FOLLOWING");
    return """
        SELECT id, %s OVER (%s ORDER BY k, id %s %s)
        FROM (SELECT DISTINCT * FROM b) b"""
        .formatted(
            dice.pick(CALLS).replace('#', 'b'),
            dice.pick("", "PARTITION BY flag"),
            frame,
            dice.pick("", "", "EXCLUDE CURRENT ROW", "EXCLUDE TIES"));
  }
}
