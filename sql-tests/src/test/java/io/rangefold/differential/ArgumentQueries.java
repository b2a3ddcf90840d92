package io.rangefold.differential;

import java.util.List;

/**
 * Aggregates over joins whose arguments read both sides: LEAST, GREATEST and ABS, differences of
 * times, scaled differences of doubles, and decay. In a template, # and @ are the two tables.
 */
record ArgumentQueries(Dice dice) {
  private static final List<String> CONDITIONS =
      List.of(
          "a.g = b.g",
          "#.k <= @.k",
          "#.k BETWEEN @.lo AND @.hi",
          "#.lo < @.hi AND @.lo < #.hi",
          "a.g = b.g AND #.lo <= @.hi AND @.lo <= #.hi",
          "#.lo <= @.k AND (#.hi > @.k OR #.hi IS NULL)",
          "#.ts <= @.ts",
          "a.g = b.g AND #.ts BETWEEN @.ts - INTERVAL '9' DAY AND @.ts",
          "#.ts < @{end} AND @.ts < #{end}",
          "#.x < @.x",
          "EXTRACT(DAY FROM #.ts - @.ts) BETWEEN -2 AND 3",
          "ABS(date_sub('{unit}', #.ts, @.ts)) <= 30 AND (#.d - @.d) / 2 >= 0",
          "date_diff('week', #.d, @.ts) BETWEEN -1 AND 2",
          "(#.k - @.k) / 3 < @.tiny");

  private static final List<String> EXACT =
      List.of(
          "LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo)",
          "GREATEST(0, LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo))",
          "ABS(#.k - @.k)",
          "ABS(#.k - @.m + 2)",
          "-ABS(#.wide - @.k)",
          "GREATEST(#.v - @.v, 0)",
          "LEAST(#.m, @.k, 7, #.y)",
          "LEAST(GREATEST(#.k, @.lo), @.hi)",
          "LEAST(ABS(#.k - @.k), @.v)",
          "ABS(LEAST(#.k, @.k) - #.y)",
          "GREATEST(#.big, @.big)",
          "ABS(#.d - @.d)",
          "LEAST(#.d + #.tiny, @.d) - #.d",
          "(#.k - @.y) / 4",
          "#.k - @.k",
          "GREATEST(#.lo - @.hi, @.lo - #.hi, 0)",
          "LEAST(ABS(#.k - @.lo), ABS(#.k - @.hi))",
          "ABS(#.k - @.k) + ABS(#.m - @.y)",
          "-(#.d - @.d) / 7",
          "EXTRACT(DAY FROM #.ts - @{end})",
          "date_sub('{unit}', #.ts, @.ts)",
          "date_diff('{unit}', #.ts, @.ts)",
          "ABS(date_diff('{unit}', #.d, @.ts))",
          "date_diff('{unit}', GREATEST(#.ts, @.ts), LEAST(#{end}, @{end}))");

  private static final List<String> DOUBLES =
      List.of(
          "ABS(#.x - @.x)",
          "#.x - @.x",
          "GREATEST(#.x - @.x, 0)",
          "LEAST(#.x, @.x) - GREATEST(#.m, @.m)",
          "ABS((#.x - @.x) / (@.x + 1))",
          "ABS(#.odd - @.x)",
          "POWER(#.x - @.x, 2)",
          "POWER(#.m - @.k, 2)",
          "ABS(#.x - @.x) * ABS(#.k - @.k)",
          "LEAST(#.odd, @.odd)",
          "ABS(#.r - @.r)",
          "CAST(LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo) AS DOUBLE)",
          "EXTRACT(EPOCH FROM #.ts - @.ts)",
          "ABS(EXTRACT(EPOCH FROM #.ts - @.ts)) / 60",
          "LEAST(EXTRACT(EPOCH FROM #.ts - @.ts), 200000)",
          "EXTRACT(EPOCH FROM LEAST(#{end}, @{end}) - GREATEST(#.ts, @.ts))");

  private static final List<String> INTERVALS =
      List.of(
          "#.ts - @.ts",
          "-(#.ts - @.d)",
          "LEAST(#.ts - @.ts, INTERVAL '2' DAY)",
          "LEAST(#{end}, @{end}) - GREATEST(#.ts, @.ts)");

  private static final List<String> DECAYS =
      List.of(
          "EXP((#.k - @.k) / 300e0)",
          "EXP(-0.01 * ABS(#.m - @.k))",
          "EXP(-LN(2) * EXTRACT(EPOCH FROM #.ts - @.ts) / 9e6)",
          "POWER(0.5, date_diff('day', #.ts, @.ts) / 90e0)",
          "POWER(1.001, #.d - @.d)",
          "POWER(0.9, (#.k - @.k) / 40)",
          "EXP(0.001 * (#.k - @.m + #.tiny))",
          "1 / POWER(2, ABS(#.x - @.x) / 5)",
          "EXP(-ABS(#.k - @.k) * 200)",
          "EXP(SIGN(3) * (#.tiny - @.tiny) * 800)");

  String query() {
    List<String> calls = dice.several(1, 2, () -> fill(call()));
    return "SELECT %s, %s FROM a %s JOIN b ON %s GROUP BY 1"
        .formatted(
            dice.pick("a.id", "a.id", "b.id", "a.g", "b.g"),
            String.join(", ", calls),
            dice.pick("INNER", "INNER", "INNER", "LEFT", "RIGHT", "FULL"),
            fill(dice.pick(CONDITIONS)));
  }

  private String call() {
    return dice.oneIn(8) ? statistic() : linearOrExtreme();
  }

  private String statistic() {
    String value =
        dice.pick(
            "#.x - @.x",
            "@.tiny * (#.m - @.k) / (@.x + 1)",
            "ABS(#.k - @.k)",
            "EXTRACT(EPOCH FROM #.ts - @.ts) / 86400",
            "#.d - @.d");
    return dice.pick(
            "VAR_POP(%s)",
            "VAR_SAMP(%s)", "COVAR_POP(#.v, %s)", "REGR_AVGX(@.v, %s)", "COVAR_SAMP(%s, #.y + @.y)")
        .formatted(value);
  }

  private String linearOrExtreme() {
    String function = dice.pick("SUM", "SUM", "SUM", "AVG", "AVG", "MIN", "MAX", "COUNT");
    String filter = dice.oneIn(6) ? dice.pick("#.flag", "#.v > 0", "#.y < @.y") : null;
    String argument =
        switch (dice.below(10)) {
          case 0, 1, 2, 3 ->
              dice.pick("%s", "%s", "#.tiny * (%s)", "(%s) * @.m - #.v")
                  .formatted(dice.pick(EXACT));
          case 4, 5, 6 -> weighted(dice.pick(DOUBLES));
          case 7 -> dice.pick(INTERVALS);
          default -> weighted(dice.pick(DECAYS));
        };
    String call =
        "%s(%s)%s"
            .formatted(function, argument, filter == null ? "" : " FILTER (WHERE " + filter + ")");
    // DuckDB prints intervals in its own way, and loses some microseconds of their mean.
    return INTERVALS.contains(argument) && !function.equals("COUNT")
        ? "EXTRACT(DAY FROM %s), 1e8 + ABS(EXTRACT(EPOCH FROM %<s))".formatted(call)
        : call;
  }

  /** The weights have one sign, so that DuckDB's plain sum keeps its digits. */
  private String weighted(String value) {
    return dice.pick(
            "%s",
            "%s",
            "#.x * (%s)",
            "(%s) * @.k",
            "-2 * @.m * (%s) / (#.x + 1)",
            "(%s) / NULLIF(@.x, 0)")
        .formatted(value);
  }

  private String fill(String template) {
    boolean swap = dice.oneIn(2);
    return template
        .replace("{unit}", dice.pick("second", "hour", "day", "week", "month"))
        .replaceAll("([#@])\\{end}", "($1.ts + ($1.hi - $1.lo) * INTERVAL '7' HOUR)")
        .replace("#", swap ? "a" : "b")
        .replace("@", swap ? "b" : "a");
  }
}
