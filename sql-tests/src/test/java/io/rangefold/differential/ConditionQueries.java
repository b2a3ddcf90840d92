package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;

/**
 * Joins on many bounds at once, on overlaps in their longer spellings, and on values that must
 * differ: folded, as subqueries, and with their pairs.
 */
record ConditionQueries(Dice dice) {

  // In these, # is one table and @ the other, and ? is any inequality.

  private static final List<String> OVERLAPS =
      List.of(
          "#.lo <= @.hi AND @.lo <= #.hi",
          "#.lo < @.hi AND @.lo < #.hi",
          "#.lo <= @.hi - 3 AND @.lo <= #.hi - 3",
          "LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo) > 0",
          "LEAST(#.hi, @.hi) - GREATEST(@.lo, #.lo) + 1 >= 3",
          "GREATEST(#.lo, @.lo) - LEAST(#.hi, @.hi) < 2",
          "LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo) >= 0.5 * (#.hi - #.lo)",
          "LEAST(#.hi, @.hi) > GREATEST(#.lo, @.lo) + 1",
          "LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo) ? 2",
          "LEAST(#.m + 3, @.m + 2) - GREATEST(#.m, @.m) > 0.5",
          "LEAST(#.x + 2, @.x + 3) - GREATEST(#.x, @.x) > 0",
          "LEAST(#.x, @.odd) - GREATEST(#.odd, @.x) ? 0.25",
          "-0.5 <= LEAST(#.odd, @.odd) - GREATEST(-#.odd, @.odd * 2)",
          "date_diff('day', GREATEST(#.d, @.d), LEAST(#.d + 3, @.d + 9)) > 0",
          "LEAST(#.hi, @.hi) - GREATEST(#.lo, @.lo) = 1",
          "LEAST(#.d + 3, @.d + 9) - GREATEST(#.d, @.d) >= 2",
          "LEAST(#.ts + INTERVAL '3' DAY, @.ts + INTERVAL '2' DAY) - GREATEST(#.ts, @.ts) > INTERVAL '12' HOUR",
          "(#.lo BETWEEN @.lo AND @.hi OR @.lo BETWEEN #.lo AND #.hi)",
          "(#.lo BETWEEN @.lo AND @.hi OR #.hi BETWEEN @.lo AND @.hi)",
          "(#.lo BETWEEN @.lo AND @.hi OR #.hi BETWEEN @.lo AND @.hi OR @.lo BETWEEN #.lo AND #.hi)",
          "(#.lo BETWEEN @.lo AND @.hi OR #.hi BETWEEN @.lo AND @.hi OR (#.lo < @.lo AND #.hi > @.hi))",
          "(#.lo BETWEEN @.lo AND @.hi OR #.hi BETWEEN @.lo AND @.hi"
              + " OR @.lo BETWEEN #.lo AND #.hi OR @.hi BETWEEN #.lo AND #.hi)",
          "((#.lo >= @.lo AND #.lo < @.hi) OR (@.lo >= #.lo AND @.lo < #.hi))",
          "((#.lo ? @.lo AND #.lo ? @.hi) OR (@.lo ? #.lo AND @.lo ? #.hi))",
          "(#.x BETWEEN @.x AND @.odd OR @.x BETWEEN #.x AND #.odd)");

  private static final List<String> BOUNDS =
      List.of(
          "#.k ? @.k",
          "#.id ? @.id",
          "#.y ? @.y",
          "#.v ? @.v + 20",
          "#.hi ? @.hi",
          "#.lo ? @.lo",
          "#.sparse ? @.sparse",
          "#.big ? @.big",
          "#.s ? @.s",
          "#.odd ? @.odd",
          "#.x - @.x ? 0.5",
          "#.k BETWEEN @.lo AND @.hi",
          "#.hi BETWEEN @.lo AND @.hi",
          "#.y BETWEEN @.y - 9 AND @.y + 9",
          "#.id BETWEEN @.id - 20 AND @.id + 5",
          "ABS(#.v - @.v) ? 30",
          "(#.k ? @.k OR #.v ? @.v)",
          "(#.k + 1 = @.k OR #.v ? @.v + 60)");

  private static final List<String> COLUMNS =
      List.of("id", "id", "id", "g", "k", "v", "s", "sparse", "big", "wide", "odd", "d", "flag");

  private static final List<String> OTHERS =
      List.of("#.g = @.g", "#.g = @.g", "#.k = @.k", "#.flag", "#.v <> 0 AND 100 / #.v > 2");

  String query() {
    JoinQueries joins = new JoinQueries(dice);
    String other = dice.pick("b", "b", "a b");
    return switch (dice.below(8)) {
      case 0, 1 ->
          "SELECT id FROM a WHERE %s EXISTS (SELECT 1 FROM %s WHERE %s)%s"
              .formatted(dice.pick("", "NOT"), other, condition(), dice.pick("", " OR a.g = 0"));
      case 2 ->
          "SELECT id, a.k %s (SELECT b.lo FROM %s WHERE %s) FROM a"
              .formatted(
                  dice.pick("IN", "NOT IN", "<> ANY", "= ALL", "< ALL", ">= ANY"),
                  other,
                  condition());
      case 3 ->
          "SELECT a.id, b.id FROM (SELECT * FROM a WHERE id < 160) a %s JOIN %s ON %s"
              .formatted(dice.pick("INNER", "LEFT", "FULL"), other, condition());
      default ->
          "SELECT %s, COUNT(*), %s, MAX(b.v) FILTER (WHERE %s) FROM %s %s JOIN %s ON %s GROUP BY 1"
              .formatted(
                  dice.pick("a.id", "a.id", "b.id", "a.g"),
                  joins.call(joins.side()),
                  dice.oneIn(3) ? any(dice.pick(List.of(OVERLAPS, BOUNDS))) : "TRUE",
                  dice.oneIn(8) ? "c a" : "a",
                  dice.pick("INNER", "INNER", "LEFT", "FULL"),
                  other,
                  condition());
    };
  }

  private String condition() {
    List<String> conjuncts = new ArrayList<>(dice.several(0, 1, () -> any(OVERLAPS)));
    boolean overlaps = !conjuncts.isEmpty();
    conjuncts.addAll(dice.several(overlaps ? 0 : 1, overlaps ? 1 : 4, () -> any(BOUNDS)));
    conjuncts.addAll(dice.several(0, dice.oneIn(4) ? 2 : 1, this::difference));
    conjuncts.addAll(dice.several(0, 1, () -> any(OTHERS)));
    return String.join(" AND ", conjuncts);
  }

  private String difference() {
    return "a.%s %s b.%1$s".formatted(dice.pick(COLUMNS), dice.pick("<>", "IS DISTINCT FROM"));
  }

  private String any(List<String> templates) {
    JoinQueries joins = new JoinQueries(dice);
    return joins.of(dice.pick(templates), joins.side());
  }
}
