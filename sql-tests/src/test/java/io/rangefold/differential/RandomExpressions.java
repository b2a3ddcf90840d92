package io.rangefold.differential;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Nested expressions over one of the {@link RandomTables}, which mean the same here and in DuckDB
 * and seldom fail. In a template, {@code {I}} stands for any expression of type I.
 */
record RandomExpressions(Dice dice, String table) {
  /** Integer, decimal, floating point, text, date, timestamp and boolean. */
  static final List<String> TYPES = List.of("I", "N", "F", "S", "D", "T", "B");

  private static final Pattern HOLE = Pattern.compile("\\{([A-Z])}");

  private static final Map<String, List<String>> LEAVES =
      Map.of(
          "I", List.of("#.g", "#.k", "#.y", "#.v", "0", "3", "-7", "CAST(NULL AS INTEGER)"),
          "N", List.of("#.m", "#.m", "0.5", "-2.25"),
          "F", List.of("#.x", "#.x", "CAST(#.r AS DOUBLE)", "0.25e0"),
          "S", List.of("#.s", "#.s", "'a'", "''", "' é%b'"),
          "D", List.of("#.d", "#.d", "DATE '2026-01-31'"),
          "T", List.of("#.ts", "#.ts", "TIMESTAMP '2026-02-01 12:00:00'"),
          "B",
              List.of(
                  "#.flag",
                  "#.flag",
                  "(#.k > 2)",
                  "(#.lo < #.hi)",
                  "TRUE",
                  "CAST(NULL AS BOOLEAN)"));

  /** Here X is the type that is asked for. */
  private static final List<String> OF_ANY_TYPE =
      templates(
          """
          CASE WHEN {B} THEN {X} ELSE {X} END; CASE WHEN {B} THEN {X} WHEN {B} THEN {X} END
          CASE {I} WHEN 0 THEN {X} WHEN {I} THEN {X} END
          COALESCE({X}, {X}); NULLIF({X}, {X}); GREATEST({X}, {X}); LEAST({X}, {X}, {X})
          """);

  /** Here X is any one type. */
  private static final List<String> COMPARISONS =
      templates(
          """
          {X} = {X}; {X} <> {X}; {X} < {X}; {X} >= {X}; {X} IS NULL; {X} IS NOT DISTINCT FROM {X}
          {X} BETWEEN {X} AND {X}; {X} NOT BETWEEN {X} AND {X}; {X} IN ({X}, {X}); {X} NOT IN ({X}, {X})
          """);

  private static final Map<String, List<String>> CALLS =
      Map.of(
          "I",
          templates(
              """
              {I} + {I}; {I} - {I}; {I} * ({I} % 10); {I} / NULLIF({I}, 0); {I} % 7; - {I}; ABS({I})
              CAST(length({S}) AS INTEGER); CAST(strpos({S}, {S}) AS INTEGER); CAST({N} AS INTEGER); CAST({B} AS INTEGER)
              CAST({D} - {D} AS INTEGER); CAST(EXTRACT(DAY FROM {D}) AS INTEGER); CAST(date_diff('hour', {T}, {T}) AS INTEGER)
              """),
          "N",
          templates("{N} + {N}; {N} - {I}; {N} * ({I} % 5); ROUND({N}, 1); FLOOR({N}); ABS({N})"),
          "F",
          templates(
              "{F} + {I}; {F} - {F}; {F} * 0.5; {F} / (ABS({I}) + 1); CEIL({F}); sqrt(ABS({F}))"),
          "S",
          templates(
              """
              {S} || {S}; concat({S}, {I}); upper({S}); trim({S}); substring({S}, 2, 3); left({S}, {I} % 3)
              replace({S}, 'a', {S}); lpad({S}, 4, '*'); CAST({I} AS VARCHAR); CAST({D} AS VARCHAR)
              """),
          "D",
          templates("{D} + {I} % 40; CAST({T} AS DATE); last_day({D})"),
          "T",
          templates(
              """
              {T} + INTERVAL '1' MONTH; {T} - {I} % 50 * INTERVAL '1' HOUR; {D} + INTERVAL '36' HOUR
              date_trunc('week', {T}); CAST({D} AS TIMESTAMP)
              """),
          "B",
          templates(
              """
              {B} AND {B}; {B} OR {B}; NOT {B}; {B} IS NOT TRUE; {B} IS FALSE; {I} IN (1, 2, 3, -7)
              {S} LIKE '%a%'; {S} NOT ILIKE 'A_'; {I} < {N}; {I} >= {F}; {D} <= {T}
              """));

  private static List<String> templates(String text) {
    return List.of(text.strip().split("; |\n", -1));
  }

  String of(String type, int depth) {
    if (depth == 0 || dice.oneIn(6)) {
      return dice.pick(LEAVES.get(type)).replace("#", table);
    }
    String template;
    if (dice.oneIn(4)) {
      template = dice.pick(OF_ANY_TYPE).replace("{X}", "{" + type + "}");
    } else if (type.equals("B") && dice.oneIn(2)) {
      template = dice.pick(COMPARISONS).replace("{X}", "{" + dice.pick(TYPES) + "}");
    } else {
      template = dice.pick(CALLS.get(type));
    }
    String filled =
        HOLE.matcher(template)
            .replaceAll(hole -> Matcher.quoteReplacement(of(hole.group(1), depth - 1)));
    return "(" + filled + ")";
  }
}
