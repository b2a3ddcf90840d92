package io.rangefold.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Makes queries that nest subqueries, joins, grouping, windows, limits and set operations, and
 * correlate them at any depth. Every relation has the columns a, b and c, and every answer is
 * determined by the data.
 */
final class RandomSubqueries {
  private static final List<String> TABLES = List.of("t0", "t1", "keyed", "empty_table");

  private final Random random;
  private int aliases;

  RandomSubqueries(long seed) {
    random = new Random(seed);
  }

  List<String> tables() {
    return List.of(
        "CREATE TABLE t0 (a INTEGER, b INTEGER, c INTEGER)",
        "CREATE TABLE t1 (a INTEGER, b INTEGER NOT NULL, c INTEGER)",
        "CREATE TABLE keyed (a INTEGER PRIMARY KEY, b INTEGER, c INTEGER)",
        "CREATE TABLE empty_table (a INTEGER, b INTEGER, c INTEGER)",
        "INSERT INTO t0 VALUES (1,1,2), (1,1,2), (2,NULL,0), (NULL,3,3), (4,0,NULL), (0,2,1)",
        "INSERT INTO t1 VALUES (1,2,3), (2,2,NULL), (3,0,0), (NULL,1,4), (1,4,1), (3,3,2), (5,1,1)",
        "INSERT INTO keyed VALUES (0,1,1), (1,NULL,2), (2,2,2), (3,1,NULL), (4,5,0)");
  }

  String query() {
    aliases = 0;
    return select(List.of(), 1 + random.nextInt(3));
  }

  /** A query with three columns, which may refer to the outer aliases. */
  private String select(List<String> outer, int depth) {
    List<String> own = new ArrayList<>();
    String from = from(outer, own, depth);
    List<String> all = concat(outer, own);
    Supplier<String> value = () -> value(own, all, depth);
    return switch (random.nextInt(12)) {
      case 0 -> "SELECT DISTINCT " + columns(value, value, value) + from;
      case 1 -> "SELECT " + columns(value, value, value) + from + limit("1, 2, 3");
      case 2, 3 -> grouped(own, all, from);
      case 4 -> "SELECT " + columns(value, value, () -> window(own)) + from;
      case 5 ->
          "(SELECT %s%s) %s (%s)"
              .formatted(
                  columns(value, value, value),
                  from,
                  pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "EXCEPT ALL"),
                  select(outer, depth - 1));
      default -> "SELECT " + columns(value, value, value) + from;
    };
  }

  private String grouped(List<String> own, List<String> all, String from) {
    String key = column(own);
    Supplier<String> aggregate = () -> aggregate(own, all);
    String having = oneIn(3) ? " HAVING " + aggregate.get() + comparison() + constant() : "";
    return oneIn(3)
        ? "SELECT " + columns(aggregate, aggregate, aggregate) + from + having
        : "SELECT " + columns(() -> key, aggregate, aggregate) + from + " GROUP BY " + key + having;
  }

  private static String columns(Supplier<String> a, Supplier<String> b, Supplier<String> c) {
    return a.get() + " AS a, " + b.get() + " AS b, " + c.get() + " AS c";
  }

  private String limit(String keys) {
    String direction = pick(" NULLS LAST", " DESC NULLS FIRST", " DESC NULLS LAST");
    return " ORDER BY %s%s LIMIT %d%s"
        .formatted(
            keys.replace(",", direction + ","),
            direction,
            keys.contains(",") ? 1 + random.nextInt(2) : 1,
            oneIn(5) ? " OFFSET 1" : "");
  }

  /** FROM and WHERE. Adds the aliases that it makes to {@code own}. */
  private String from(List<String> outer, List<String> own, int depth) {
    StringBuilder sql = new StringBuilder(" FROM " + relation(outer, own, depth));
    while (own.size() < 3 && oneIn(3)) {
      String join = pick(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
      if (oneIn(4)) {
        sql.append(pick(" JOIN", " LEFT JOIN") + " LATERAL (");
        sql.append(select(concat(outer, own), depth - 1) + ") " + alias(own) + " ON TRUE");
      } else {
        sql.append(join + relation(outer, own, depth) + " ON ");
        sql.append(condition(own, oneIn(2) ? concat(outer, own) : own, depth));
      }
    }
    return sql + (oneIn(5) ? "" : " WHERE " + condition(own, concat(outer, own), depth));
  }

  private String relation(List<String> outer, List<String> own, int depth) {
    String table = TABLES.get(random.nextInt(oneIn(8) ? 4 : 3));
    return (depth > 0 && oneIn(4) ? "(" + select(outer, depth - 1) + ")" : table)
        + " "
        + alias(own);
  }

  private String alias(List<String> own) {
    own.add("r" + aliases++);
    return own.get(own.size() - 1);
  }

  private String condition(List<String> own, List<String> all, int depth) {
    return switch (random.nextInt(depth > 0 ? 15 : 9)) {
      case 0, 1 -> condition(own, all, depth - 1) + " AND " + condition(own, all, depth);
      case 2 -> "(" + condition(own, all, depth - 1) + " OR " + condition(own, all, depth) + ")";
      case 3 -> column(all) + pick(" IS NULL", " IS NOT NULL", comparison() + constant());
      case 4, 5 -> column(own) + " = " + column(all);
      case 6 -> "(" + column(own) + " IS NOT DISTINCT FROM " + column(all) + ")";
      case 7, 8, 9 -> column(own) + comparison() + value(all, all, depth);
      case 10, 11 -> pick("", "NOT ") + "EXISTS (" + select(all, depth - 1) + ")";
      case 12, 13 -> column(all) + pick(" IN ", " NOT IN ") + oneColumn(all, depth, "");
      default -> column(all) + comparison() + pick("ANY ", "ALL ") + oneColumn(all, depth, "");
    };
  }

  private String oneColumn(List<String> outer, int depth, String ending) {
    List<String> own = new ArrayList<>();
    String from = from(outer, own, depth - 1);
    return "(SELECT " + value(own, concat(outer, own), depth - 1) + from + ending + ")";
  }

  private String value(List<String> own, List<String> all, int depth) {
    return switch (random.nextInt(depth > 0 ? 15 : 10)) {
      case 0 -> constant();
      case 1 -> "(" + column(own) + pick(" + ", " - ") + column(all) + ")";
      case 2 -> "COALESCE(" + column(all) + ", " + constant() + ")";
      case 10 -> oneColumn(all, depth, limit("1"));
      case 11 -> "CAST(" + condition(own, all, depth) + " AS INTEGER)";
      case 12, 13 -> scalarAggregate(all, depth);
      case 14 -> "COALESCE(" + firstRow(all) + ", 9)";
      default -> column(own);
    };
  }

  /** A value of the first row in an order that a comparison with an outer column may bound. */
  private String firstRow(List<String> outer) {
    List<String> own = new ArrayList<>();
    String from = " FROM " + relation(outer, own, 0);
    String key = column(own);
    String where = " WHERE " + key + comparison() + column(outer);
    String more = oneIn(2) ? "" : " AND " + condition(own, concat(outer, own), 0);
    return "(SELECT %s%s%s%s ORDER BY %s%s NULLS LAST, 1 NULLS LAST LIMIT 1)"
        .formatted(value(own, concat(outer, own), 0), from, where, more, key, pick("", " DESC"));
  }

  private String scalarAggregate(List<String> outer, int depth) {
    List<String> own = new ArrayList<>();
    String from = from(outer, own, depth - 1);
    return "(SELECT " + aggregate(own, concat(outer, own)) + from + ")";
  }

  private String aggregate(List<String> own, List<String> all) {
    String argument = oneIn(4) ? "COALESCE(" + column(own) + ", " + column(all) + ")" : column(own);
    String call = pick("COUNT(*)", "COUNT(%s)", "COUNT(DISTINCT %s)", "SUM(%s)", "MIN(%s)");
    String filter = oneIn(6) ? " FILTER (WHERE " + column(own) + " < " + column(all) + ")" : "";
    return call.formatted(argument) + filter;
  }

  private String window(List<String> own) {
    return "%s OVER (%sORDER BY %s NULLS LAST)"
        .formatted(
            pick("RANK()", "COUNT(*)", "SUM(" + column(own) + ")"),
            pick("", "PARTITION BY " + column(own) + " "),
            column(own));
  }

  private String column(List<String> relations) {
    return relations.get(random.nextInt(relations.size())) + "." + pick("a", "b", "c");
  }

  private String comparison() {
    return pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  private String constant() {
    return Integer.toString(random.nextInt(4));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  private static List<String> concat(List<String> first, List<String> second) {
    List<String> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
