package io.rangefold.differential;

import java.util.List;

/** Feature tables: a few aggregates, each over several windows of one join, which share work. */
final class FeatureQueries {
  private final Dice dice;
  private final String key;

  FeatureQueries(Dice dice) {
    this.dice = dice;
    key = dice.pick("k", "k", "y", "m", "x", "d");
  }

  String query() {
    List<String> windows = dice.several(2, 4, this::window);
    List<String> calls =
        dice.several(1, 4, this::call).stream()
            .flatMap(call -> windows.stream().map(window -> call + window))
            .toList();
    String group = dice.pick("a.id", "a.id", "a.id", "a.g", "a.id, b.flag");
    return "SELECT %s, %s FROM %s %s JOIN b ON %s GROUP BY %s"
        .formatted(
            group,
            String.join(", ", calls),
            dice.pick("a", "a", "b AS a"),
            dice.pick("", "LEFT", "LEFT", "FULL"),
            dice.pick("", "b.g = a.g AND ", "b.s = a.s AND ") + history(),
            group);
  }

  private String history() {
    return dice.pick(
            "b.# < a.#",
            "b.# <= a.# AND b.# >= a.# - 20",
            "b.# BETWEEN a.# - 9 AND a.# + 9",
            "b.v IS NOT NULL")
        .replace("#", key);
  }

  private String window() {
    String since = "b.# %s a.# - %d".formatted(dice.pick(">", ">="), dice.below(12));
    String test =
        dice.pick(
            since,
            since,
            since + " AND b.# < a.# - 1",
            since + dice.pick(" AND b.flag", " AND a.flag", " AND b.v > a.v", " AND b.g = a.tiny"),
            since + " OR b.# < a.# - 15");
    return dice.oneIn(5) ? "" : " FILTER (WHERE " + test.replace("#", key) + ")";
  }

  private String call() {
    String number = dice.pick("b.v", "b.v", "b.m", "b.v * 2", "b.tiny", "CAST(b.v AS DOUBLE)");
    return dice.pick(
        "COUNT(*)",
        dice.pick("COUNT", "SUM", "AVG", "MIN", "MAX", "VAR_POP") + "(" + number + ")",
        dice.pick("SUM", "MAX") + "(" + number + ")",
        dice.pick("MAX(b.s)", "MIN(b.odd)", "SUM(b.wide)", "BIT_XOR(b.v)", "SUM(a.v * b.v)"),
        dice.pick("COUNT(DISTINCT b.s)", "MEDIAN(b.v)", "ARG_MAX(b.id, b.id)"));
  }
}
