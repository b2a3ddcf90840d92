package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The first matches of each row of {@code a}, by every kind of condition and order that the top-k
 * join tells apart. Where the order leaves the choice of rows open, only its keys are selected.
 */
final class TopKQueries {
  /** Bounds and orders on one key, which {@code #} stands for. */
  private static final String[] KEYS = {"k", "k", "y", "m", "x", "odd", "r", "d", "big", "wide"};

  private static final String[] COMPARISONS = {"<", "<=", ">", ">="};

  private static final String[] CONDITIONS = {
    "b.k BETWEEN a.lo AND a.hi",
    "a.k BETWEEN b.lo AND b.hi",
    "a.lo <= b.hi AND b.lo <= a.hi",
    "b.y < a.y",
    "b.v BETWEEN a.v - 30 AND a.v + 30",
    "b.s >= a.s",
    "b.ts <= a.ts",
    "a.ts BETWEEN b.ts - INTERVAL '3' DAY AND b.ts + INTERVAL '2' DAY",
    "ABS(a.x - b.x) < 7.5",
    "a.odd - b.odd < 0.2",
    "(b.k < a.k OR b.y > a.y)",
    "(b.lo <= a.k AND (b.hi > a.k OR b.hi IS NULL))",
    "b.id <> a.id",
    "b.tiny <> a.tiny",
    "(a.v + b.v) % 5 = 0",
    "a.v * b.v > 2000",
    "b.v <> 0 AND 100 % b.v < 30",
    "a.flag",
    "b.flag"
  };

  private static final String[] OTHER_ORDERS = {
    "b.v",
    "b.s",
    "b.s || b.g",
    "b.g",
    "b.odd",
    "b.wide",
    "b.flag",
    "b.ts",
    "b.v % 3",
    "a.g",
    "a.ts - b.ts",
    "ABS(EXTRACT(EPOCH FROM a.ts - b.ts)) / 60",
    "GREATEST(a.ts - b.ts, b.ts - a.ts)",
    "ABS(date_diff('day', a.ts, b.ts))",
    "ABS(a.k + b.y - 3)",
    "ABS(a.k - b.m)",
    "ABS(a.odd + b.x)",
    "-ABS(a.x - b.odd)",
    "(a.k - b.k) * (a.k - b.k)",
    "a.v * b.v",
    "(a.k + b.k) % 3",
    "a.s || b.s"
  };

  private final Dice dice;

  TopKQueries(Dice dice) {
    this.dice = dice;
  }

  String query() {
    String key = dice.pick(KEYS);
    String condition = condition(key);
    List<String> values = new ArrayList<>(dice.several(0, 2, () -> dice.pick(OTHER_ORDERS)));
    if (values.isEmpty() || !dice.oneIn(3)) {
      values.add(0, lead(key));
    }
    if (dice.oneIn(2)) {
      values.add("b.id");
    }
    String order =
        values.stream()
            .map(value -> value + dice.pick("", "", " DESC", " DESC NULLS LAST", " NULLS FIRST"))
            .collect(Collectors.joining(", "));
    int count = dice.pick(List.of(1, 1, 1, 2, 3, 7, 40, 1_000_000));
    return dice.oneIn(3)
        ? ranked(condition, order, count)
        : limited(condition, values, order, count);
  }

  private String condition(String key) {
    List<String> parts = new ArrayList<>(dice.several(0, 2, () -> dice.pick(CONDITIONS)));
    if (dice.oneIn(2)) {
      parts.clear();
    }
    if (!dice.oneIn(3)) {
      parts.add("b.# %s a.#".formatted(dice.pick(COMPARISONS)).replace("#", key));
    }
    if (parts.isEmpty() || dice.oneIn(2)) {
      parts.add(dice.pick("b.g = a.g", "b.s = a.s", "b.g IS NOT DISTINCT FROM a.g"));
    }
    return String.join(" AND ", parts);
  }

  /** Most differences of the ends of BIGINT overflow. */
  private String lead(String key) {
    return key.equals("big")
        ? "b.big"
        : dice.pick("b.#", "b.#", "a.# - b.#", "b.# - a.#", "ABS(a.# - b.#)", "ABS(b.# - a.#)")
            .replace("#", key);
  }

  private String limited(String condition, List<String> values, String order, int count) {
    String columns =
        IntStream.range(0, values.size())
            .mapToObj(i -> comparable(values.get(i)) + " AS c" + i)
            .collect(Collectors.joining(", "));
    return "SELECT a.id, a.s, t.* FROM a %s LATERAL (SELECT %s FROM b WHERE %s ORDER BY %s LIMIT %d) t ON TRUE"
        .formatted(dice.pick("JOIN", "LEFT JOIN"), columns, condition, order, count);
  }

  /** DuckDB's driver gives an interval as text. */
  private static String comparable(String value) {
    return value.matches("(GREATEST\\()?a\\.ts.*") ? "EXTRACT(EPOCH FROM " + value + ")" : value;
  }

  private String ranked(String condition, String order, int count) {
    return ("SELECT a.id, b.id, b.s FROM (SELECT *, ROW_NUMBER() OVER () AS n FROM a) a %s b ON %s"
            + " QUALIFY RANK() OVER (PARTITION BY a.n ORDER BY %s) <= %d")
        .formatted(dice.pick("JOIN", "LEFT JOIN"), condition, order, count);
  }
}
