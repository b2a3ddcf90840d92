package io.rangefold.differential;

/**
 * Puts {@link RandomExpressions} in the places of a query: outputs, filters, keys, arguments,
 * windows, subqueries and the sides of set operations. Every answer is determined by the data.
 */
final class ClauseQueries {
  private final Dice dice;
  private final RandomExpressions ofA;
  private final RandomExpressions ofB;

  /** The type of the values that must be alike, as on the two sides of a UNION. */
  private final String type;

  ClauseQueries(Dice dice) {
    this.dice = dice;
    ofA = new RandomExpressions(dice, "a");
    ofB = new RandomExpressions(dice, "b");
    type = dice.pick(RandomExpressions.TYPES);
  }

  String query() {
    return switch (dice.below(7)) {
      case 0, 1 -> "SELECT a.id, %s, %s %s".formatted(ofA.of(type, 3), any(ofA), from(ofA));
      case 2 -> grouped();
      case 3 -> windowed();
      case 4 -> withSubquery();
      case 5 -> setOperation();
      default ->
          "SELECT %s %s, %s %s ORDER BY 1 %s, 2 LIMIT 7"
              .formatted(
                  dice.pick("", "DISTINCT"), any(ofA), any(ofA), from(ofA), dice.pick("", "DESC"));
    };
  }

  private String grouped() {
    return "SELECT p, q, %s, %s FROM (SELECT %s AS p, %s AS q, a.* %s) a GROUP BY %s HAVING COUNT(*) > %d"
        .formatted(
            aggregate(ofA),
            aggregate(ofA),
            any(ofA),
            any(ofA),
            from(ofA),
            dice.pick("p, q", "p, q", "ROLLUP (p, q)", "GROUPING SETS (p, q)"),
            dice.below(2));
  }

  /** Peers have one answer, so ties in the order do no harm. */
  private String windowed() {
    String frame = dice.pick("", "GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING", "RANGE CURRENT ROW");
    return "SELECT a.id, %s OVER (PARTITION BY %s ORDER BY %s %s %s) %s"
        .formatted(
            dice.oneIn(4) ? dice.pick("RANK()", "DENSE_RANK()", "CUME_DIST()") : aggregate(ofA),
            ofA.of("B", 1),
            ofA.of(type, 2),
            dice.pick("", "DESC"),
            frame,
            from(ofA));
  }

  private String withSubquery() {
    String rows =
        "FROM b WHERE %s %s %s AND %s"
            .formatted(ofB.of(type, 1), dice.pick("=", "<", ">="), ofA.of(type, 1), ofB.of("B", 1));
    String subquery =
        switch (dice.below(3)) {
          case 0 -> "(SELECT %s %s)".formatted(aggregate(ofB), rows);
          case 1 -> "EXISTS (SELECT 1 %s)".formatted(rows);
          default ->
              "%s %s (SELECT %s %s)"
                  .formatted(
                      ofA.of(type, 1),
                      dice.pick("IN", "NOT IN", "< ANY", ">= ALL"),
                      ofB.of(type, 1),
                      dice.oneIn(2) ? rows : from(ofB));
        };
    return "SELECT a.id, %s %s".formatted(subquery, from(ofA));
  }

  private String setOperation() {
    return "SELECT %s, a.flag %s %s %s SELECT %s, b.flag %s"
        .formatted(
            ofA.of(type, 2),
            from(ofA),
            dice.pick("UNION", "INTERSECT", "EXCEPT"),
            dice.pick("", "ALL"),
            ofB.of(type, 2),
            from(ofB));
  }

  private String aggregate(RandomExpressions values) {
    String call =
        dice.oneIn(2)
            ? dice.pick("SUM(", "AVG(") + values.of(dice.pick("I", "N", "F"), 2)
            : dice.pick("MIN(", "MAX(", "COUNT(", "COUNT(DISTINCT ") + any(values);
    return call + ")" + (dice.oneIn(4) ? " FILTER (WHERE " + values.of("B", 1) + ")" : "");
  }

  private String from(RandomExpressions values) {
    return "FROM " + values.table() + (dice.oneIn(2) ? " WHERE " + values.of("B", 2) : "");
  }

  private String any(RandomExpressions values) {
    return values.of(dice.pick(RandomExpressions.TYPES), 2);
  }
}
