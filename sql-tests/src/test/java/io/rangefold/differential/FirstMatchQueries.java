package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;

/**
 * Random spellings of "the first rows of b for each row of a". Where SQL leaves open which of some
 * tied rows is kept, the query shows only what they have in common.
 */
final class FirstMatchQueries {
  private static final List<String> KEYS =
      List.of("k", "k", "y", "big", "m", "wide", "x", "odd", "s", "d", "ts");

  private static final List<String> EQUALITIES =
      List.of(
          "#.g = a.g", "a.g = #.g", "#.s = a.s", "#.g IS NOT DISTINCT FROM a.g", "#.g = a.k % 4");

  private static final List<String> FURTHER =
      List.of(
          "#.v > 10",
          "#.flag",
          "a.flag",
          "#.k >= a.k - 9",
          "#.lo <= a.hi",
          "#.id <> a.id",
          "(#.flag OR a.v > 20)",
          "(#.v + a.v) % 3 = 0",
          "#.v <> 0 AND 100 / #.v > 1");

  private final Dice dice;
  private final String key;
  private final boolean descending;

  /** The conditions on a row # of b. */
  private final List<String> conditions = new ArrayList<>();

  FirstMatchQueries(Dice dice) {
    this.dice = dice;
    key = dice.pick(KEYS);
    descending = dice.oneIn(2);
    if (!dice.oneIn(3)) {
      conditions.add(dice.pick(EQUALITIES));
    }
    String bounded = dice.oneIn(4) ? dice.pick(KEYS) : key;
    String operator = (descending != dice.oneIn(6) ? "<" : ">") + dice.pick("", "=");
    conditions.add("#." + bounded + " " + operator + " a." + bounded);
    conditions.addAll(dice.several(0, dice.below(3), () -> dice.pick(FURTHER)));
    if (dice.oneIn(4) && List.of("k", "y", "m", "x", "d").contains(key)) {
      conditions.add(
          "#.%s %s a.%1$s %s 6".formatted(key, descending ? ">" : "<", descending ? "-" : "+"));
    }
  }

  String query() {
    return switch (dice.below(8)) {
      case 0, 1 -> ranked();
      case 2 -> lateral();
      case 3 -> scalar();
      case 4 -> comparedWithExtreme();
      case 5 -> joinedBack();
      case 6 -> noLaterRow();
      default -> dice.oneIn(2) ? noLaterRow() : comparedWithExtreme();
    };
  }

  /** An ASOF join, and a query that means the same to DuckDB. */
  List<String> asOf() {
    String near = "b.%s %s%s a.%1$s".formatted(key, descending ? "<" : ">", dice.pick("", "="));
    String on = near + " AND " + on("b");
    String kind = dice.pick("", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
    String written = " FROM a ASOF " + kind + " JOIN b ON " + on;
    if (kind.equals("SEMI") || kind.equals("ANTI")) {
      String exists =
          (kind.equals("ANTI") ? "NOT " : "") + "EXISTS (SELECT 1 FROM b WHERE " + on + ")";
      return List.of("SELECT a.id" + written, "SELECT a.id FROM a WHERE " + exists);
    }
    String filter = dice.oneIn(3) ? " WHERE " + dice.pick("a.v > 9", "b.v > 9", "b.v IS NULL") : "";
    String meant =
        """
        WITH l AS (SELECT *, rowid AS n FROM a), r AS (SELECT *, rowid AS n FROM b),
        chosen AS (SELECT a.n AS own, b.n AS other FROM l a JOIN r b ON %s
          QUALIFY ROW_NUMBER() OVER (PARTITION BY a.n ORDER BY b.%s %s, b.n DESC) = 1)
        SELECT a.id, b.id FROM (l a LEFT JOIN chosen ON own = a.n) %s JOIN r b ON other = b.n"""
            .formatted(on, key, descending ? "DESC" : "", kind);
    return List.of("SELECT a.id, b.id" + written + filter, meant + filter);
  }

  private String on(String alias) {
    return String.join(" AND ", conditions).replace("#", alias);
  }

  /** The subquery's conditions: mostly the join's, and perhaps by way of b's equal column. */
  private String onTwin() {
    List<String> own = new ArrayList<>(conditions);
    if (dice.oneIn(5)) {
      own.add(dice.pick(FURTHER));
    } else if (dice.oneIn(3) && own.size() > 1) {
      own.remove(dice.oneIn(2) ? own.size() - 1 : dice.below(own.size()));
    }
    String text = String.join(" AND ", own).replace("#", "x");
    return dice.oneIn(2)
        ? text.replace("x.g = a.g", "x.g = b.g").replace("x.s = a.s", "x.s = b.s")
        : text;
  }

  private String pairs(String condition) {
    String pairs =
        dice.pick(
                "a JOIN b",
                "a JOIN b",
                "b JOIN a",
                "a LEFT JOIN b",
                "b RIGHT JOIN a",
                "b LEFT JOIN a",
                "a FULL JOIN b")
            + " ON "
            + condition;
    return dice.oneIn(4)
        ? pairs + dice.pick(" JOIN", " LEFT JOIN") + " c ON c.g = " + dice.pick("a.g", "b.g")
        : pairs;
  }

  private String filter() {
    return dice.oneIn(3)
        ? dice.pick(
            "a.v > 0",
            "b.v > 0",
            "(b.v > 0 OR b.v IS NULL)",
            "COALESCE(b.v, 0) < a.v",
            "b.y IN (SELECT k FROM a)")
        : "TRUE";
  }

  /** Values to order by, and the list of ORDER BY. */
  private List<String> order() {
    String first =
        dice.oneIn(5) ? dice.pick("ABS(b.k - a.k)", "b.v + a.v", "-b.v", "a.v") : "b." + key;
    String second = dice.oneIn(3) ? ", " + dice.pick("b.id", "b.v", "a.y", "b.s") : "";
    String direction =
        (descending ? " DESC" : "") + dice.pick("", "", " NULLS FIRST", " NULLS LAST");
    return List.of(first + second, first + direction + second);
  }

  private String ranked() {
    String partition =
        dice.pick(
            "a.id",
            "a.id",
            "a.id",
            "a.g",
            "a.id, b.g",
            "a.id, b.flag",
            "a.k % 5",
            "b.id",
            "a.s, a.y");
    List<String> order = order();
    String on =
        dice.oneIn(4)
            ? dice.pick(
                "b.k = a.k", "b.k = a.id", "b.id = a.y AND a.flag", "b.big = a.big AND b.v > 10")
            : on("b");
    String rows = " FROM " + pairs(on) + " WHERE " + filter();
    String shown = partition + ", " + order.get(0);
    if (dice.oneIn(5)) {
      return "SELECT DISTINCT ON (%s) %s%s ORDER BY %1$s, %s"
          .formatted(partition, shown, rows, order.get(1))
          .transform(sql -> "SELECT * FROM (" + sql + ") q");
    }
    String function = dice.pick("ROW_NUMBER", "ROW_NUMBER", "RANK", "DENSE_RANK");
    String rank =
        "%s() OVER (PARTITION BY %s ORDER BY %s) AS n".formatted(function, partition, order.get(1));
    String select =
        "SELECT " + shown + (function.equals("ROW_NUMBER") ? ", " : ", a.v, b.id, ") + rank + rows;
    String limit =
        dice.pick(
            "n = 1",
            "n = 1",
            "n <= 3",
            "n < 3",
            "2 >= n",
            "n BETWEEN 2 AND 4",
            "n IN (1, 3)",
            "n < 2.5",
            "n = 1 OR n > 3");
    return dice.oneIn(2)
        ? select + " QUALIFY " + limit
        : "SELECT * " + dice.pick("", "EXCLUDE (n) ") + "FROM (" + select + ") q WHERE " + limit;
  }

  private String lateral() {
    List<String> order = order();
    String limit =
        dice.pick(
            "LIMIT 1",
            "LIMIT 1",
            "LIMIT 3",
            "LIMIT 0",
            "LIMIT 2 OFFSET 1",
            "FETCH FIRST 2 ROWS WITH TIES");
    String rows =
        "SELECT %s, 7 AS seven FROM b WHERE %s ORDER BY %s "
            .formatted(order.get(0), on("b"), order.get(1));
    // DuckDB has no WITH TIES.
    String query =
        limit.endsWith("TIES")
            ? rows.replace(
                "ORDER BY " + order.get(1),
                "QUALIFY RANK() OVER (ORDER BY " + order.get(1) + ") <= 2")
            : rows + limit;
    String join = dice.pick("JOIN", "LEFT JOIN");
    return "SELECT a.id, l.* FROM a %s LATERAL (%s) l ON TRUE WHERE %s"
        .formatted(join, query, dice.pick("TRUE", "a.v > 9", "seven IS NULL"));
  }

  private String first(String values, int count) {
    return "(SELECT %s FROM b WHERE %s ORDER BY b.%s %s, b.id LIMIT %d)"
        .formatted(values, on("b"), key, dice.pick("ASC", "DESC"), count);
  }

  private String scalar() {
    return switch (dice.below(5)) {
      case 0 ->
          "SELECT a.id, " + first(dice.pick("b.v", "COALESCE(b.v, 0) + a.v", "1"), 1) + " FROM a";
      case 1 ->
          "SELECT a.id, a.g "
              + dice.pick("IN ", "NOT IN ")
              + first("b.g", dice.between(1, 3))
              + " FROM a";
      case 2 -> "SELECT a.id, (SELECT SUM(v) FROM " + first("b.v", 3) + " l) FROM a";
      case 3 -> "SELECT a.id, x.v FROM a JOIN b x ON x.id = " + first("b.id", 1);
      default ->
          "SELECT a.id, (SELECT COALESCE(p.v, 5) + q.v FROM %s p, %s q WHERE %s) FROM a"
              .formatted(
                  first("b.v", 1),
                  dice.oneIn(3) ? "(SELECT COUNT(*) AS v FROM b WHERE b.k < a.k)" : first("b.v", 1),
                  dice.pick("TRUE", "p.v <= q.v"));
    };
  }

  private String extreme(String alias) {
    return (descending ? "MAX(" : "MIN(") + alias + "." + key + ")";
  }

  private String comparedWithExtreme() {
    String test =
        "b.%s %s (SELECT %s FROM b x WHERE %s)"
            .formatted(
                key, dice.oneIn(5) ? dice.pick(">=", "<=", "IN") : "=", extreme("x"), onTwin());
    String some = dice.oneIn(2) ? on("b") : conditions.get(0).replace("#", "b");
    if (dice.oneIn(5)) {
      return "SELECT a.id, l.m, b.id FROM a CROSS JOIN LATERAL (SELECT %s AS m FROM b x WHERE %s) l %s b ON %s AND b.%s = l.m"
          .formatted(
              extreme("x"),
              onTwin().replace("= b.", "= a."),
              dice.pick("JOIN", "LEFT JOIN"),
              some,
              key)
          .transform(sql -> key.equals("odd") ? sql.replace("a.id, l.m,", "a.id,") : sql);
    } else if (dice.oneIn(5)) {
      return "SELECT a.id, l.id FROM a, LATERAL (SELECT b.id FROM b WHERE "
          + some
          + " AND "
          + test
          + ") l";
    } else if (dice.oneIn(2)) {
      return "SELECT a.id, b.id FROM a "
          + dice.pick("JOIN", "LEFT JOIN")
          + " b ON "
          + some
          + " AND "
          + test;
    }
    String orPadded = dice.oneIn(3) ? " OR b." + dice.pick(key, "id") + " IS NULL" : "";
    return "SELECT a.id, b.id FROM %s WHERE (%s%s) AND %s"
        .formatted(pairs(some), test, orPadded, filter());
  }

  private String joinedBack() {
    String group = dice.pick("a.id", "a.id", "a.g", "a.y");
    String rows =
        "SELECT %s AS p, b.%s AS t, b.id FROM %s WHERE %s"
            .formatted(group, key, pairs(on("b")), filter());
    String base = dice.oneIn(3) ? "(" + rows + ")" : "base";
    String extreme = descending ? "MAX" : "MIN";
    String groups =
        "(SELECT p, %s(t) AS t%s FROM %s x GROUP BY p)"
            .formatted(extreme, dice.oneIn(6) ? ", COUNT(*)" : "", base);
    String same = dice.pick("=", "=", "IS NOT DISTINCT FROM");
    return "WITH base AS ("
        + rows
        + ") "
        + dice.pick(
            "SELECT * FROM %s q JOIN %s n ON n.p %s q.p AND q.t %3$s n.t"
                .formatted(base, groups, same),
            "SELECT * FROM %s n JOIN %s q USING (p, t) WHERE q.id > 3".formatted(groups, base),
            "SELECT * FROM %s q WHERE t = (SELECT %s(t) FROM %1$s x WHERE x.p = q.p)"
                .formatted(base, extreme),
            "SELECT * FROM %s n LEFT JOIN %s q USING (p, t)".formatted(groups, base),
            "SELECT q.* FROM c LEFT JOIN %s n ON n.p = c.id JOIN %s q ON q.p %s n.p AND q.t = n.t"
                .formatted(groups, base, same),
            "SELECT * FROM %s q WHERE %s AND NOT EXISTS (SELECT 1 FROM %1$s x WHERE x.p %s q.p AND x.t %s q.t)"
                .formatted(base, dice.pick("TRUE", "q.id > 3"), same, dice.pick("<", ">", ">=")),
            "SELECT * FROM %s q QUALIFY t %s %s(t) OVER (PARTITION BY p)"
                .formatted(base, same, extreme));
  }

  private String noLaterRow() {
    String later =
        dice.pick(
                "x.# ? b.#",
                "x.# ? b.#",
                "x.# ?= b.#",
                "(x.# ? b.# OR (x.# = b.# AND x.id > b.id))",
                "x.# ?= b.# AND (x.# ? b.# OR x.v > b.v)")
            .replace("#", key)
            .replace("?", descending ? ">" : "<");
    String test = dice.oneIn(2) ? onTwin() + " AND " + later : later + " AND " + onTwin();
    return "SELECT a.id, b.id FROM "
        + pairs(on("b"))
        + (dice.oneIn(2)
            ? " WHERE NOT EXISTS (SELECT 1 FROM b x WHERE " + test + ")"
            : " LEFT JOIN b x ON " + test + " WHERE x." + dice.pick("id", "v", key) + " IS NULL")
        + " AND "
        + filter();
  }
}
