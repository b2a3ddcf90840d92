package io.rangefold.differential;

import java.util.List;

/** Tables with the columns of {@link RandomTables}, whose keys spread as widely as the rows. */
final class LargeTables {
  private static final String SELECT =
      """
      SELECT CAST(i AS INTEGER) AS id, CAST({p} % 4 AS INTEGER) AS g, {q} % {spread} * 1000000007 AS sparse,
        'k' || CAST({r} % {texts} AS VARCHAR) AS s, CAST({key} AS INTEGER) AS k,
        CAST({r} / 7 % {spread} - {spread} / 2 AS INTEGER) AS y, CAST({q} / 3 % {spread} AS INTEGER) AS lo,
        CAST(q / 3 % {spread} + CASE WHEN i % {inverted} = 1 THEN -5 ELSE {p} % {length} END AS INTEGER) AS hi,
        CAST({q} % 150 - 50 AS INTEGER) AS v, CAST({r} % 2 * 2 - 1 AS INTEGER) AS tiny,
        CASE i % 1001 WHEN 0 THEN 9223372036854775807 WHEN 1 THEN -9223372036854775807 ELSE {p} % {spread} END AS big,
        CAST({r} % (4 * {spread}) * 0.25 AS DECIMAL(12, 2)) AS m,
        CAST({p} / 5 % {spread} + CASE WHEN i % 5003 = 0 THEN -1234567890123456789012.345 ELSE 0.5 END AS DECIMAL(28, 3)) AS wide,
        {q} / 11 % (8 * {spread}) / 8e0 AS x,
        CASE WHEN i % 4001 = 0 THEN CAST('NaN' AS DOUBLE) WHEN i % 4001 = 1 THEN CAST('-Infinity' AS DOUBLE) ELSE {r} % 1000 / 4e0 END AS odd,
        CAST({p} % 100000 + 0.25 AS REAL) AS r, DATE '2016-01-27' + CAST({q} % 4000 AS INTEGER) AS d,
        TIMESTAMP '2016-01-27' + {r} / 13 % {spread} * INTERVAL '1' MINUTE AS ts, {p} / 17 % 2 = 0 AS flag
      FROM (SELECT i, (n * n + 1) % 2147483647 AS p, (n + 977) * (n + 31) % 2147483629 AS q,
                   (n + 7) * (n + 104729) % 2147483587 AS r
            FROM (SELECT i, (i * 48271 + {seed}) % 2147483647 AS n FROM range({rows}) AS t(i)) AS once) AS noise""";

  private final Dice dice;
  private final int spread;

  /** Tables of which the largest has so many rows. */
  LargeTables(Dice dice, int rows) {
    this.dice = dice;
    spread = dice.pick(List.of(rows / 2, rows, 8 * rows));
  }

  /** The statement that makes a table. */
  String create(String name, int rows) {
    String key = dice.oneIn(4) ? "i * {spread} / {rows}" : "{p} / 3 % {spread}";
    String noise = dice.oneIn(2) ? "$1" : "(CASE WHEN $1 % 61 > 0 THEN $1 END)";
    return "CREATE TABLE "
        + name
        + " AS "
        + SELECT
            .replace("{key}", key)
            .replaceAll("\\{([pqr])}", noise)
            .replace("{texts}", dice.pick("6", "5000", "{spread}"))
            .replace("{length}", dice.pick("10", "({spread} / 3)"))
            .replace("{inverted}", dice.pick("1", "50"))
            .replace("{seed}", "" + dice.below(Integer.MAX_VALUE))
            .replace("{spread}", "" + spread)
            .replace("{rows}", "" + rows);
  }
}
