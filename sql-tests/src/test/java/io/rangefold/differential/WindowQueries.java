package io.rangefold.differential;

import java.util.List;

/** Random windows. A function that tells peers apart gets an order in which only equal rows tie. */
record WindowQueries(Dice dice) {
  private static final List<String> ORDERS =
      List.of(
          "k",
          "y",
          "big",
          "m",
          "x",
          "odd",
          "wide",
          "d",
          "ts",
          "s",
          "CAST(ts AS TIME)",
          "CAST(ts AS TIMESTAMPTZ)",
          "ts - TIMESTAMP '2026-02-01 06:00:00'");

  private static final List<String> AGGREGATES =
      List.of(
          "COUNT(*)",
          "COUNT(v)",
          "SUM(v)",
          "SUM(x)",
          "SUM(wide)",
          "AVG(y)",
          "MIN(s)",
          "MAX(odd)",
          "SUM(2)",
          "VAR_POP(v)",
          "MEDIAN(x)",
          "QUANTILE_CONT(v, 0.25)",
          "QUANTILE_DISC(s, 0.5)",
          "MEDIAN(DISTINCT x)",
          "MAD(v)",
          "KURTOSIS_POP(v)",
          "COUNT(DISTINCT s)",
          "COUNT(DISTINCT (s, g))",
          "SUM(DISTINCT g)",
          "ARG_MAX(id, id * 7 % 10007 * 1000 + id / 10007)",
          "BOOL_OR(v > 10)",
          "FIRST(s ORDER BY y DESC NULLS LAST, id)",
          "LAST(v ORDER BY k, id)",
          "ANY_VALUE(x ORDER BY s, id DESC)",
          "STRING_AGG(s, '-' ORDER BY y, id)",
          "MEDIAN(v ORDER BY y)");

  /** They give lists of integers or text, which DuckDB prints as we do. */
  private static final List<String> LISTS =
      List.of(
          "MAX(v, 3)",
          "MIN(s, 2)",
          "MAX_BY(s, id, 4)",
          "MIN_BY(v, (g, id), 2)",
          "QUANTILE_DISC(v, [0.75, 0.25])",
          "ARRAY_AGG(v ORDER BY id DESC)",
          "HISTOGRAM(v)");

  /** Its value is unknown until the query runs, so the planner cannot refuse it as an offset. */
  private static final String LATE_MINUS_ONE =
      "(CASE WHEN now() IS DISTINCT FROM now() + INTERVAL '1 day' THEN -1 ELSE 0 END)";

  /** Twice this does not fit in 128 bits. */
  private static final String NEAR_128_BITS =
      "CAST('9%s' AS DECIMAL(38, 0))".formatted("0".repeat(37));

  /** Orders and offsets whose frames end at the limits of a type, or move backwards. */
  private static final List<RareFrame> RARE_FRAMES =
      List.of(
          // DuckDB lets an infinite offset from the opposite infinity reach NaN, unlike PostgreSQL.
          new RareFrame("CASE WHEN NOT isnan(odd) THEN odd END", "CAST('Infinity' AS DOUBLE)"),
          new RareFrame("SIGN(y) * " + NEAR_128_BITS + " + k", NEAR_128_BITS),
          // A month after noon on 30 January is later than a month after midnight on the 31st.
          new RareFrame(
              "TIMESTAMP '2026-01-29' + g % 3 * INTERVAL '29 days' + v * INTERVAL '1 hour'",
              "INTERVAL '1 month'"));

  private record RareFrame(String order, String offset) {}

  String query() {
    String from = dice.pick("FROM a", "FROM b a", "FROM a WHERE a.v > 0");
    String partition = partition();
    if (dice.oneIn(8)) {
      return "SELECT id, %s() OVER (%s ORDER BY %s, id) AS place %s QUALIFY place %s %d"
          .formatted(
              dice.pick("ROW_NUMBER", "RANK"),
              partition,
              key(dice.pick(ORDERS)),
              from,
              dice.pick("<", "<=", "="),
              dice.below(5));
    }
    if (dice.oneIn(12)) {
      return "SELECT id, %s %s".formatted(callOnRareFrame(partition), from);
    }
    return "SELECT id, %s, %s %s".formatted(call(partition), callOnPeers(partition()), from);
  }

  /** A call with the given PARTITION BY clause, if any. */
  String call(String partition) {
    if (dice.oneIn(2)) {
      return callOnPeers(partition);
    }
    String over = " OVER (" + partition + " ORDER BY " + key(dice.pick(ORDERS)) + ", id ";
    String framed = over + frame("ROWS", "id") + ")";
    return switch (dice.below(3)) {
      case 0 -> placed() + over + ")";
      case 1 ->
          dice.pick(
                  "FIRST_VALUE(s",
                  "LAST_VALUE(wide",
                  "NTH_VALUE(v, 3",
                  "NTH_VALUE(s, g + 1",
                  "NTH_VALUE(s, ABS(v - 98)")
              + dice.pick(")", " IGNORE NULLS)")
              + framed;
      default ->
          dice.oneIn(5)
              ? dice.pick("STRING_AGG(s, '-')#", "CAST(ARRAY_AGG(v)# AS VARCHAR)")
                  .replace("#", framed)
              : aggregate(framed);
    };
  }

  /** A call that gives peers one result. Two of the other kind could pair repeated rows any way. */
  private String callOnPeers(String partition) {
    String column = dice.pick(ORDERS);
    String over = " OVER (" + partition + " ORDER BY " + key(column);
    return switch (dice.below(7)) {
      case 0, 1 ->
          dice.pick("RANK()", "DENSE_RANK()", "PERCENT_RANK()", "CUME_DIST()") + over + ")";
      case 2 -> aggregate(" OVER (" + partition + ")");
      default -> aggregate(over + " " + frame(unitFor(column), column) + ")");
    };
  }

  private String callOnRareFrame(String partition) {
    RareFrame frame = dice.pick(RARE_FRAMES);
    return "%s OVER (%s ORDER BY %s RANGE BETWEEN %s AND %s)"
        .formatted(
            dice.oneIn(2) ? "COUNT(DISTINCT s)" : aggregate(),
            partition,
            key(frame.order()),
            dice.pick(frame.offset() + " PRECEDING", "CURRENT ROW"),
            frame.offset() + " FOLLOWING");
  }

  private String placed() {
    return dice.pick(
        "ROW_NUMBER()",
        "NTILE(7)",
        "NTILE(g + 1)",
        "NTILE(ABS(v - 98))",
        "LAG(s)",
        "LEAD(v, 3, -1)",
        "LAG(s, g, s || '!')",
        "LEAD(wide, 40)",
        "LEAD(s, ABS(v))",
        "LAG(d, 2 IGNORE NULLS)");
  }

  /** DuckDB fails where a RANGE reaches past the end of BIGINT. */
  private String unitFor(String column) {
    return column.equals("s") || column.equals("big") ? "GROUPS" : dice.pick("RANGE", "GROUPS");
  }

  private String aggregate(String over) {
    return dice.oneIn(5)
        ? "CAST(%s%s%s AS VARCHAR)"
            .formatted(dice.pick(LISTS), dice.pick("", " FILTER (WHERE y > 0)"), over)
        : aggregate() + over;
  }

  private String aggregate() {
    String call = dice.pick(AGGREGATES);
    // DuckDB has no FILTER on FIRST and LAST in a window.
    return call
        + (call.matches("(FIRST|LAST).*") ? "" : dice.pick("", "", " FILTER (WHERE y > 0)"));
  }

  private String partition() {
    return dice.pick(
        "",
        "",
        "PARTITION BY g",
        "PARTITION BY flag",
        "PARTITION BY s, g",
        "PARTITION BY s || CAST(g AS VARCHAR)");
  }

  private String key(String column) {
    return column + dice.pick("", " DESC") + dice.pick(" NULLS FIRST", " NULLS LAST");
  }

  private String frame(String unit, String column) {
    int start = dice.below(4);
    return "%s BETWEEN %s AND %s %s"
        .formatted(
            unit,
            edge(start, unit, column),
            edge(dice.between(Math.max(1, start), 4), unit, column),
            dice.pick("", "", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"));
  }

  private String edge(int kind, String unit, String column) {
    String offset = dice.pick("0", "1", "3", "20");
    if (unit.equals("RANGE") && column.endsWith("AS TIME)")) {
      // DuckDB wraps round midnight.
      offset = "INTERVAL '0 hours'";
    } else if (unit.equals("RANGE") && (column.equals("d") || column.contains("ts"))) {
      offset = "INTERVAL '" + dice.pick("1 month", "3 days", "36 hours", "0 days") + "'";
    }
    if (dice.oneIn(4)) {
      offset =
          "(%s * %s)"
              .formatted(dice.pick("COALESCE(g, 1)", "(id * 7 % 5)", "(id % 2 * 9)"), offset);
    } else if (dice.oneIn(60)) {
      offset =
          offset.startsWith("INTERVAL")
              ? dice.pick("INTERVAL '-1 day'", "INTERVAL '900000 years'")
              : dice.pick(
                  "(0 - 1)",
                  "CAST(NULL AS INTEGER)",
                  LATE_MINUS_ONE,
                  "NULLIF(" + LATE_MINUS_ONE + ", -1)");
    }
    return List.of(
            "UNBOUNDED PRECEDING",
            offset + " PRECEDING",
            "CURRENT ROW",
            offset + " FOLLOWING",
            "UNBOUNDED FOLLOWING")
        .get(kind);
  }
}
