package io.rangefold.differential;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Tables with the same columns and awkward contents: NULLs, ties, repeated rows, inverted and empty
 * intervals, the ends of BIGINT, both zeros, NaN and infinities.
 */
final class RandomTables {
  private static final String COLUMNS =
      """
      (id INTEGER, g INTEGER, sparse BIGINT, s VARCHAR, k INTEGER, y INTEGER, lo INTEGER, hi INTEGER,
       v INTEGER, tiny INTEGER, big BIGINT, m DECIMAL(9, 2), wide DECIMAL(28, 3), x DOUBLE, odd DOUBLE,
       r REAL, d DATE, ts TIMESTAMP, flag BOOLEAN)""";

  private static final Set<Integer> SORTED_CELLS = Set.of(1, 3);

  private final Dice dice;
  private final int nullOdds;
  private final int spread;
  private final int invertedOdds;

  RandomTables(Dice dice) {
    this.dice = dice;
    nullOdds = dice.pick(List.of(3, 12, 12, Integer.MAX_VALUE));
    spread = dice.pick(List.of(4, 30, 30, 1000));
    invertedOdds = dice.pick(List.of(2, 15, Integer.MAX_VALUE));
  }

  /** The statements that make and fill a table. */
  List<String> create(String name, int rows) {
    List<String> statements = new ArrayList<>(List.of("CREATE TABLE " + name + " " + COLUMNS));
    boolean repeats = dice.oneIn(3);
    boolean sorted = dice.oneIn(3);
    List<String> values = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      values.add(
          repeats && row > 0 && dice.oneIn(6)
              ? values.get(sorted ? row - 1 : dice.below(row))
              : row(row, sorted ? row * spread / rows : dice.below(spread), sorted));
    }
    if (rows > 0) {
      statements.add("INSERT INTO " + name + " VALUES " + String.join(", ", values));
    }
    return statements;
  }

  /** In a sorted table, sparse and k are in order and never NULL. */
  private String row(int id, int key, boolean sorted) {
    int start = dice.below(spread);
    int end = dice.oneIn(invertedOdds) ? dice.below(spread) : start + dice.below(spread / 3 + 1);
    List<Object> cells =
        List.of(
            dice.below(4),
            (sorted ? key / 2 : dice.below(6)) * 1_000_000_007_000L,
            "'" + dice.pick("", "a", "ab", "b", "é", "k" + dice.below(spread)) + "'",
            key,
            dice.between(-spread, spread),
            start,
            end,
            dice.between(-50, 99),
            dice.oneIn(30) ? dice.between(0, 2) : dice.pick("1", "-1"),
            dice.pick(
                "9223372036854775807",
                "9223372036854775806",
                "-9223372036854775807 - 1",
                "9007199254740993",
                "0",
                "" + dice.below(spread)),
            String.format(Locale.ROOT, "%.2f", dice.below(4 * spread) / 4.0),
            dice.oneIn(spread) ? "-1234567890123456789012.345" : dice.below(spread) + ".500",
            dice.below(10 * spread) + "e-1",
            "CAST('"
                + dice.pick(
                    "NaN",
                    "Infinity",
                    "-Infinity",
                    "-0.0",
                    "0.0",
                    "0.1",
                    "0.3",
                    "1.5",
                    "-2.5",
                    "1e17")
                + "' AS DOUBLE)",
            dice.below(spread) + ".25",
            "DATE '" + LocalDate.of(2026, 1, 27).plusDays(dice.below(spread)) + "'",
            "TIMESTAMP '"
                + LocalDate.of(2026, 1, 27).plusDays(dice.below(spread))
                + " "
                + dice.pick("00:00:00", "12:00:00", "23:59:59.999999")
                + "'",
            dice.oneIn(2));
    StringBuilder text = new StringBuilder("(" + id);
    for (int i = 0; i < cells.size(); i++) {
      boolean kept = sorted && SORTED_CELLS.contains(i);
      text.append(", ").append(!kept && dice.oneIn(nullOdds) ? "NULL" : cells.get(i));
    }
    return text + ")";
  }
}
