package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Quantiles and lists of the first n values over joins. In a template, # is the table that is
 * aggregated, and @ the other.
 */
final class QuantileQueries {
  /** Values between which DuckDB interpolates as we do. */
  private static final List<String> AMOUNTS =
      List.of(
          "#.v",
          "#.v",
          "#.x",
          "#.sparse",
          "COALESCE(#.v, 7)",
          "100 / (#.v - 98)",
          "@.v",
          "#.k - @.k",
          "@.y - #.v + 3",
          "@.x - #.x",
          "(#.x + @.x) * -2",
          "(#.k - @.k) / 3",
          "#.d - @.d",
          "EXTRACT(EPOCH FROM @.ts - #.ts) / 3600",
          "date_diff('hour', #.ts, @.ts)",
          "CASE WHEN #.y ? @.y THEN #.v END");

  private static final List<String> VALUES =
      List.of(
          "#.s",
          "#.s || 'x'",
          "#.big",
          "#.m",
          "#.wide",
          "#.odd",
          "#.r",
          "#.d",
          "#.ts",
          "#.flag",
          "@.s",
          "@.m - #.m",
          "@.x - #.odd",
          "@.odd + #.odd");

  private static final List<String> CONDITIONS =
      List.of(
          "#.k BETWEEN @.lo AND @.hi",
          "@.k BETWEEN #.lo AND #.hi",
          "#.g = @.g AND #.k ? @.k",
          "#.lo <= @.hi AND @.lo <= #.hi",
          "#.k ? @.k AND #.y ? @.y",
          "#.lo <= @.hi AND @.lo <= #.hi AND #.id <> @.id",
          "#.lo <= @.k AND (#.hi > @.k OR #.hi IS NULL)");

  private static final List<String> KEYS =
      List.of(
          "@.id",
          "@.id",
          "@.id",
          "@.id, @.k",
          "@.g",
          "@.k % 3",
          "@.s",
          "@.id, #.g",
          "@.g, #.flag",
          "#.g");

  private final Dice dice;
  private final JoinQueries joins;

  QuantileQueries(Dice dice) {
    this.dice = dice;
    joins = new JoinQueries(dice);
  }

  String query() {
    String side = joins.side();
    String condition = dice.oneIn(3) ? joins.condition() : joins.of(dice.pick(CONDITIONS), side);
    if (dice.oneIn(10)) {
      String call = joins.of(call(dice.pick("#.v", "#.x", "#.k - @.k"), true), "b");
      return "SELECT a.id, (SELECT %s FROM b WHERE %s) FROM a".formatted(call, condition);
    }
    String keys = dice.oneIn(10) ? "" : joins.of(dice.pick(KEYS), side);
    List<String> outputs = new ArrayList<>(keys.isEmpty() ? List.of() : List.of(keys));
    boolean amount = dice.oneIn(2);
    String value = dice.pick(amount ? AMOUNTS : VALUES);
    outputs.addAll(
        dice.several(
            1,
            3,
            () ->
                joins.of(dice.oneIn(5) ? call(dice.pick(AMOUNTS), true) : call(value, amount), side)
                    + filter(side)));
    if (dice.oneIn(2)) {
      outputs.add(
          joins.of(list(value, amount, keys.startsWith(joins.of("@.id", side)), side), side));
    }
    if (dice.oneIn(3)) {
      outputs.add(
          joins.of(dice.pick("COUNT(*)", "SUM(#.v)", "MAX(#.s)", "COUNT(DISTINCT #.v)"), side));
    }
    String grouping = dice.oneIn(12) ? " GROUP BY ROLLUP (%s)" : " GROUP BY %s";
    return "SELECT %s FROM a %s JOIN b ON %s%s"
        .formatted(
            String.join(", ", outputs),
            joins.kind(),
            condition,
            keys.isEmpty() ? "" : grouping.formatted(keys));
  }

  private String call(String value, boolean interpolates) {
    String fraction = dice.pick("0.0", "0.125", "0.25", "0.5", "0.75", "1.0");
    String kind = interpolates && dice.oneIn(2) ? "CONT" : "DISC";
    if (interpolates && dice.oneIn(3)) {
      return "MEDIAN(" + value + ")";
    } else if (dice.oneIn(2)) {
      return "QUANTILE_" + kind + "(" + value + ", " + fraction + ")";
    }
    // DuckDB marks a descending order by the sign of the fraction, which 0 does not have.
    String direction = fraction.equals("0.0") ? "" : dice.pick("", " DESC");
    return "PERCENTILE_"
        + kind
        + "("
        + fraction
        + ") WITHIN GROUP (ORDER BY "
        + value
        + direction
        + ")";
  }

  /**
   * Every element of a list, and whether there is one.
   *
   * @param single whether each group has one row of @, so that an id of # breaks all ties
   */
  private String list(String value, boolean interpolates, boolean single, String side) {
    int length = dice.pick(List.of(1, 2, 3, 5));
    String end = dice.pick("MIN", "MAX");
    String call;
    if (dice.oneIn(3)) {
      List<String> fractions =
          dice.several(length, length, () -> dice.pick("0.0", "0.25", "0.5", "0.875", "1.0"));
      call =
          "QUANTILE_%s(%s, %s)"
              .formatted(interpolates && dice.oneIn(2) ? "CONT" : "DISC", value, fractions);
    } else if (dice.oneIn(2)) {
      call = "%s(%s, %d)".formatted(end, value, length);
    } else if (single) {
      String key = dice.pick("#.id", "#.id - @.k", "@.v - #.id", "(#.g, #.id)", "#.id * 37 % 1009");
      call = "%s_BY(%s, %s, %d)".formatted(end, value, key, length);
    } else {
      call =
          "%s_BY(%s, %d)"
              .formatted(end, dice.pick("#.s, #.id", "#.wide, -#.id", "@.s, @.id"), length);
    }
    String filtered = call + filter(side);
    return IntStream.rangeClosed(1, length + 1)
        .mapToObj(i -> "(%s)[%d]".formatted(filtered, i))
        .collect(Collectors.joining(", ", "len(" + filtered + "), ", ""));
  }

  private String filter(String side) {
    String test = dice.pick("#.flag", "@.flag", "#.k ? @.k - 3", "#.y ? @.y AND #.v > 0");
    return dice.oneIn(5) ? " FILTER (WHERE " + joins.of(test, side) + ")" : "";
  }
}
