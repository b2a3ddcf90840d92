package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;

/**
 * Random aggregates that choose a row, over joins and over one table. Any of some tied pairs may be
 * chosen, so the keys of each call determine its value.
 */
record ChoiceQueries(Dice dice) {
  private static final List<String> CONDITIONS =
      List.of(
          "b.k <= a.k",
          "b.g = a.g AND b.k BETWEEN a.lo AND a.hi",
          "b.k BETWEEN a.lo AND a.hi",
          "a.k BETWEEN b.lo AND b.hi",
          "b.s = a.s AND b.ts < a.ts AND b.ts >= a.ts - INTERVAL '9' DAY",
          "a.lo <= b.hi AND b.lo <= a.hi",
          "b.k > a.k AND b.y <= a.y",
          "b.k <> a.k",
          "b.k <= a.k AND a.id <> b.id",
          "ABS(a.k - b.k) <= 7",
          "b.g = a.g");

  private static final List<String> KEYS =
      List.of(
          "b.k",
          "b.k",
          "b.ts",
          "b.s",
          "b.odd",
          "b.wide",
          "b.big",
          "b.flag",
          "a.y",
          "a.s",
          "a.k - b.k",
          "b.y - a.y",
          "b.m + a.v",
          "a.ts - b.ts",
          "date_diff('day', b.ts, a.ts)",
          "ABS(a.k - b.k)",
          "ABS(b.y - a.y)",
          "GREATEST(a.lo, b.lo)",
          "ABS(a.x - b.x)",
          "a.odd - b.odd",
          "ABS(EXTRACT(EPOCH FROM a.ts - b.ts))",
          "CASE WHEN b.y < a.y THEN b.v ELSE a.v END",
          "a.v * b.v");

  private static final List<String> VALUES =
      List.of(
          "b.v",
          "b.s",
          "b.wide",
          "b.x",
          "b.d",
          "a.v",
          "b.v - a.v",
          "b.x / (a.g + 1)",
          "a.s || b.s",
          "SQRT(a.x + b.x)",
          "CONCAT(a.s, b.s)",
          "NULLIF(b.g, a.g)",
          "EXTRACT(EPOCH FROM a.ts - b.ts)",
          "COALESCE(b.v, a.v)",
          "CASE WHEN a.g > 0 THEN 100 / (b.g + a.g) END");

  String query() {
    String calls = String.join(", ", dice.several(1, 2, this::call));
    String condition = dice.pick(CONDITIONS);
    if (dice.oneIn(8)) {
      return "SELECT a.id, (SELECT %s FROM b WHERE %s) FROM a".formatted(call(), condition);
    }
    String keys = dice.pick("a.id", "a.id", "a.id", "a.g", "b.id", "a.g, b.flag");
    String join = dice.pick("", "", "", "LEFT", "LEFT", "RIGHT", "FULL");
    String from =
        dice.oneIn(8) ? "b JOIN a ON a.id = b.id" : "a " + join + " JOIN b ON " + condition;
    return "SELECT %s, %s, SUM(b.v ORDER BY b.y) FROM %s GROUP BY %s"
        .formatted(keys, calls, from, dice.oneIn(12) ? "ROLLUP (" + keys + ")" : keys);
  }

  private String call() {
    String filter = dice.pick("", "", "", " FILTER (WHERE b.v > 0)", " FILTER (WHERE b.y < a.y)");
    String value = dice.pick(VALUES);
    List<String> keys = new ArrayList<>(dice.several(1, 2, () -> dice.pick(KEYS)));
    String last = keys.get(keys.size() - 1);
    if (dice.oneIn(4) && last.contains("b.") && !last.contains("odd")) {
      value = last.equals("a.ts - b.ts") ? "EXTRACT(EPOCH FROM a.ts - b.ts)" : last;
    } else {
      keys.addAll(dice.oneIn(2) ? List.of("b.id", "a.id") : List.of("a.id", "b.id"));
    }
    if (dice.oneIn(4)) {
      return "%s(%s, (%s))%s"
          .formatted(dice.pick("ARG_MIN", "ARG_MAX"), value, String.join(", ", keys), filter);
    }

    keys.replaceAll(
        key -> key + dice.pick("", " DESC") + dice.pick("", " NULLS FIRST", " NULLS LAST"));
    return "%s(%s ORDER BY %s)%s"
        .formatted(dice.pick("FIRST", "LAST", "ANY_VALUE"), value, String.join(", ", keys), filter);
  }
}
