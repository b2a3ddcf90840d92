package io.rangefold.differential;

import java.util.List;

/**
 * Inputs for a grouping, a sort or a window, which have the columns of the {@link RandomTables} and
 * differ in what is known of them: their size, ranges, order and dictionaries.
 */
final class Sources {
  /** A value of every layout and kind of order. Text is short, repeated, or long with a prefix. */
  static final List<String> VALUES =
      List.of(
          "a.id",
          "a.g",
          "a.k",
          "a.k",
          "a.y",
          "a.sparse",
          "a.big",
          "a.s",
          "a.s",
          "a.m",
          "a.wide",
          "a.x",
          "a.odd",
          "a.d",
          "a.ts",
          "a.flag",
          "a.id / 3",
          "a.k % 2",
          "a.s || CAST(a.y AS VARCHAR)",
          "'one long prefix ' || a.s || ' and more of it ' || CAST(a.k AS VARCHAR)",
          "CAST(a.k % 2 AS VARCHAR) || 'common ' || a.s",
          "a.wide * a.y",
          "CASE WHEN a.k < 0 THEN a.s END",
          "CASE WHEN a.flag THEN [a.k % 3, a.g][1:a.g] END",
          "string_split(a.s, 'a')",
          "{'g': a.g, 's': a.s, 'l': [a.tiny]}");

  /** A key that cannot be shown, since engines print intervals differently. */
  static final String INTERVAL = "a.ts - TIMESTAMP '2026-02-01 06:00:00'";

  private Sources() {}

  static String from(Dice dice) {
    return dice.pick(
        "FROM a",
        "FROM a",
        "FROM a",
        "FROM b a",
        "FROM b a",
        "FROM a WHERE a.v > 20",
        "FROM a WHERE a.s <> 'a' AND a.y % 3 <> 0 AND a.k BETWEEN 1 AND 20",
        "FROM (SELECT * FROM a UNION ALL SELECT * FROM b) a",
        "FROM (SELECT a.* FROM a JOIN c ON c.id <= a.g) a",
        "FROM (SELECT b.* FROM a LEFT JOIN b ON b.id = a.k) a");
  }
}
