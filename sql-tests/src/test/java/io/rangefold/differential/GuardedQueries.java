package io.rangefold.differential;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Random queries in which a guard keeps every row from an expression that would fail on it. Each is
 * written with choices {@code {risky|total}}, whose second form cannot fail and is otherwise the
 * same.
 */
final class GuardedQueries {
  private static final Pattern CHOICE = Pattern.compile("\\{([^|]*)\\|([^}]*)}");

  private final Dice dice;

  /** An integer, and a condition that cannot fail and without which it may. */
  private record Hazard(String value, String guard) {}

  GuardedQueries(Dice dice) {
    this.dice = dice;
  }

  /**
   * In both tables, only the rows in which {@code g} is 0 have a zero, bad text or a huge number.
   */
  static List<String> tables() {
    String rows =
        """
        CREATE TABLE %s AS SELECT CAST(i AS INTEGER) AS id, CAST(i %% 4 AS INTEGER) AS g,
          CAST(NULLIF(i * %d %% 23, 5) AS INTEGER) AS k, CAST(NULLIF(i %% 7, 3) AS INTEGER) AS v,
          CAST(CASE WHEN i %% 4 = 0 THEN 0 ELSE NULLIF(i %% 5 + 1, 2) END AS INTEGER) AS z,
          CASE WHEN i %% 4 = 0 THEN 'x' ELSE CAST(i %% 9 AS VARCHAR) END AS s,
          CAST(CASE WHEN i %% 4 = 0 THEN 2147483647 ELSE i %% 11 END AS INTEGER) AS big
        FROM generate_series(1, %d) t(i)\
        """;
    return List.of(rows.formatted("o", 7, 18), rows.formatted("r", 13, 30));
  }

  static String risky(String query) {
    return CHOICE.matcher(query).replaceAll("$1");
  }

  static String total(String query) {
    return CHOICE.matcher(query).replaceAll("$2");
  }

  String query() {
    return switch (dice.below(10)) {
      case 0, 1 -> overJoin();
      case 2 -> overTable();
      case 3 -> afterConjunct(dice.oneIn(4) ? hazard("o") : subquery(dice.below(6)));
      default -> use(dice.oneIn(5) ? hazard("o") : subquery(dice.below(9)));
    };
  }

  private String afterConjunct(Hazard hazard) {
    return dice.pick(
            "SELECT id FROM o WHERE # AND @ > 2",
            "SELECT id, @ FROM o WHERE #",
            "SELECT id FROM (SELECT * FROM o WHERE #) o WHERE @ > 2",
            "SELECT o.id, w.id FROM o JOIN r w ON w.v = o.v WHERE # AND @ > 2")
        .replace("@", hazard.value)
        .replace("#", hazard.guard);
  }

  private Hazard hazard(String table) {
    String value =
        dice.pick(
            "(24 / {#.z|NULLIF(#.z, 0)})",
            "(24 / {COALESCE(#.z, #.g)|NULLIF(COALESCE(#.z, #.g), 0)})",
            "(24 / {COALESCE(#.g, 0)|NULLIF(#.g, 0)})",
            "CAST({#.s|NULLIF(#.s, 'x')} AS INTEGER)",
            "({#.big|NULLIF(#.big, 2147483647)} + 3)");
    String guard =
        dice.pick("#.g <> 0", "#.z > 0", "#.s <> 'x'", "#.big < 9", "#.g IN (1, 2)", "#.id < 0");
    return new Hazard(value.replace("#", table), guard.replace("#", table));
  }

  private String link() {
    return dice.pick(
        "r.k <= o.k",
        "r.k = o.k",
        "r.k BETWEEN o.k - 3 AND o.k + 2",
        "r.v = o.v AND r.k > o.k",
        "r.k <> o.k");
  }

  private String overJoin() {
    List<String> calls = dice.several(1, 3, () -> filtered(pairHazard(), aggregate()));
    String keys = dice.pick("o.id", "o.g", "r.id", "o.v, r.v", "ROLLUP (o.v)", "()");
    return "SELECT %s FROM o %s r ON %s%s GROUP BY %s"
        .formatted(
            String.join(", ", calls),
            dice.pick("JOIN", "JOIN", "LEFT JOIN", "FULL JOIN"),
            link(),
            dice.pick("", "", " WHERE r.v IS DISTINCT FROM 2"),
            keys);
  }

  private Hazard pairHazard() {
    Hazard left = hazard("o");
    Hazard right = hazard("r");
    String operator = dice.pick(" + ", " * ", " - ");
    return switch (dice.below(7)) {
      case 0 -> left;
      case 1 -> right;
      case 2 -> new Hazard("r.v" + operator + left.value, left.guard);
      case 3 ->
          new Hazard("o.v" + operator + right.value, right.guard + dice.pick("", " AND r.k < o.k"));
      case 4 -> new Hazard(left.value + operator + right.value, left.guard + " AND " + right.guard);
      case 5 -> new Hazard(right.value, "r.g = o.g AND " + left.guard);
      default -> new Hazard(left.value, dice.pick("r.g = o.g AND " + right.guard, "r.g < o.g"));
    };
  }

  private String overTable() {
    Hazard hazard = dice.oneIn(3) ? subquery(dice.below(9)) : hazard("o");
    if (dice.oneIn(2)) {
      return "SELECT id, %s OVER (%s) FROM o"
          .formatted(
              filtered(hazard, dice.pick("SUM(@)", "MAX(@)", "COVAR_POP(o.v, @)", "COUNT(@)")),
              dice.pick("", "PARTITION BY o.v", "ORDER BY o.id ROWS 2 PRECEDING"));
    }
    String call = dice.oneIn(3) ? "STRING_AGG(o.s, ',' ORDER BY @, o.id)" : aggregate();
    return "SELECT %s FROM o GROUP BY %s"
        .formatted(filtered(hazard, call), dice.pick("o.v", "()", "CUBE (o.v, o.g)"));
  }

  private String aggregate() {
    return dice.pick(
        "SUM(@)",
        "SUM(@)",
        "MIN(@)",
        "MAX(@)",
        "AVG(@)",
        "COUNT(@)",
        "COUNT(DISTINCT @)",
        "SUM(DISTINCT @)",
        "BOOL_OR(@ > 4)");
  }

  private String filtered(Hazard hazard, String call) {
    // An inequality is a link, whose sides only a guard of their own table is sure to protect.
    return switch (dice.between(hazard.guard.matches(".*r\\.g . o\\.g.*") ? 1 : 0, 5)) {
      case 1 ->
          call.replace("@", "(CASE WHEN %s THEN %s END)".formatted(hazard.guard, hazard.value));
      case 0 ->
          "COUNT(*) FILTER (WHERE (%s) IS TRUE AND %s > o.v)".formatted(hazard.guard, hazard.value);
      default -> call.replace("@", hazard.value) + " FILTER (WHERE " + hazard.guard + ")";
    };
  }

  /** Kinds 6 and 7 fail for any outer row, and so only a branch can guard them. */
  private Hazard subquery(int kind) {
    Hazard outer = hazard("o");
    String inner = hazard("r").value;
    String link = link();
    return switch (kind) {
      case 0 ->
          new Hazard(
              select("r.v", dice.pick("r.k > ", "r.k = ", "r.v = o.v AND r.k <= ") + outer.value),
              outer.guard);
      case 1 -> new Hazard(select(dice.pick("r.v + ", "r.v * ") + outer.value, link), outer.guard);
      case 2 -> new Hazard(select(inner, "r.g = o.g" + dice.pick("", " AND " + link)), outer.guard);
      case 3 -> new Hazard(select("r.v", "r.g = o.g AND " + inner + " > 4"), outer.guard);
      case 6, 7 ->
          new Hazard(
              select(inner, dice.pick("TRUE", link, inner + " > 4", inner + " = o.v")), "o.id < 0");
      case 5 ->
          dice.oneIn(2)
              ? new Hazard(
                  "(SELECT SUM(%s) FROM r WHERE r.g = o.g)".formatted(inner),
                  "(SELECT MIN(r.g) FROM r WHERE r.g = o.g) > 0")
              : new Hazard(
                  "(SELECT {r.id|MAX(r.id)} FROM r WHERE r.k = o.k)",
                  "(SELECT COUNT(*) FROM r WHERE r.k = o.k) < 2");
      case 4 ->
          new Hazard(
              "(SELECT 24 / {COUNT(*)|NULLIF(COUNT(*), 0)} FROM r WHERE %s)".formatted(link),
              "EXISTS (SELECT 1 FROM r WHERE %s)".formatted(link));
      default -> {
        Hazard nested = dice.oneIn(2) ? outer : hazard("r");
        String deep = "(SELECT COUNT(*) FROM o p WHERE p.k < %s)".formatted(nested.value);
        yield new Hazard(select(branch(new Hazard(deep, nested.guard)), link), "o.v > 1");
      }
    };
  }

  /** One integer from the values of the rows of {@code r} that meet a condition. */
  private String select(String value, String condition) {
    return dice.pick(
            "(SELECT SUM(@) FROM r WHERE #)",
            "(SELECT MAX(@) + COUNT(*) FROM r WHERE #)",
            "(SELECT @ FROM r WHERE # ORDER BY r.k DESC NULLS LAST, r.id LIMIT 1)",
            "(SELECT r.id FROM r WHERE # ORDER BY @ NULLS LAST, r.id LIMIT 1)",
            "(SELECT MAX(n) FROM (SELECT SUM(@) AS n FROM r WHERE # GROUP BY r.v) q)",
            "(SELECT SUM(n) FROM (SELECT @ AS n FROM r WHERE # UNION ALL SELECT 1) q)",
            "(WITH c AS (SELECT @ AS n FROM r WHERE #) SELECT SUM(c.n) FROM c JOIN c d ON c.n <= d.n)",
            "CAST(EXISTS (SELECT 1 FROM r WHERE # AND @ > 3) AS INTEGER)",
            "CAST(COALESCE(4 IN (SELECT @ FROM r WHERE #), FALSE) AS INTEGER)")
        .replace("@", value)
        .replace("#", condition);
  }

  private String branch(Hazard hazard) {
    return dice.pick(
            "CASE WHEN # THEN @ END",
            "CASE WHEN o.v = 1 THEN -1 WHEN (#) IS NOT TRUE THEN -2 ELSE @ END",
            "CASE WHEN # THEN CASE WHEN @ > 5 THEN @ ELSE 0 END END",
            "CASE (#) WHEN TRUE THEN 1 + @ END",
            "COALESCE(CASE WHEN (#) IS NOT TRUE THEN -1 END, @)",
            "CASE WHEN # THEN NULLIF(@, 4) END",
            "CAST((#) IS TRUE AND @ > 5 AS INTEGER)",
            "CAST((#) IS NOT TRUE OR @ BETWEEN 2 AND 9 AS INTEGER)",
            "CASE WHEN # THEN CAST(@ IN (SELECT k FROM r WHERE k > 0) IS TRUE AS INTEGER) END")
        .replace("@", hazard.value)
        .replace("#", hazard.guard);
  }

  private String use(Hazard hazard) {
    return dice.pick(
            "SELECT id, @ FROM o",
            "SELECT id, @, @ + 1 FROM o WHERE v <> 2",
            "SELECT id FROM o WHERE @ > 0",
            "SELECT id FROM (SELECT id, @ AS n FROM o) q WHERE n IS NULL OR n = id",
            "SELECT v, SUM(@) FROM o GROUP BY v",
            "SELECT id, SUM(@) OVER (ORDER BY id) FROM o",
            "SELECT o.id, w.id FROM o JOIN r w ON w.k = @",
            "SELECT o.id, w.id FROM o LEFT JOIN r w ON w.v = o.v AND (w.id < o.id OR w.k > @)",
            "SELECT o.id, w.id FROM r w "
                + dice.pick("LEFT", "FULL")
                + " JOIN o ON w.v = o.v AND w.k > @",
            "SELECT o.id, COUNT(w.id) FROM o JOIN r w ON w.v = o.v AND w.k < @ GROUP BY o.id")
        .replace("@", branch(hazard));
  }
}
