package io.rangefold.differential;

import java.util.List;
import java.util.stream.Stream;

/** Random queries in which lists, structs and maps are the keys, the bounds and the payloads. */
record NestedQueries(Dice dice) {
  private static final String COLUMNS =
      """
      id, g, k, v, s, flag,
      CASE WHEN tiny = 1 THEN [k % 3, g, y % 2][1:g] END AS ints,
      list_concat(string_split(s, 'a'), [s || chr(g)]) AS texts,
      list_transform(range(40 + g), lambda i: 'w' || (i * g % 50)) AS words,
      CASE WHEN flag THEN {'odd': odd, 'wide': wide} END AS numbers,
      {'s': s, 'inner': {'d': d, 'big': [big]}} AS deep,
      [[g], [], CASE WHEN flag THEN [k % 2, NULL] END][1:g] AS lists,
      MAP {'k': k % 2, coalesce(s, '?'): g} AS pairs""";

  /** Copies of the {@link RandomTables} a and b, with nested columns. */
  static final List<String> SETUP =
      Stream.of("a", "b")
          .map(table -> "CREATE TABLE n" + table + " AS SELECT " + COLUMNS + " FROM " + table)
          .toList();

  private static final List<String> KEYS =
      List.of(
          "#.ints",
          "#.texts",
          "#.words",
          "#.numbers",
          "#.deep",
          "#.deep.inner",
          "#.lists",
          "#.pairs",
          "list_sort(#.ints)",
          "flatten(#.lists)",
          "list_zip(#.ints, #.texts)",
          "map_values(#.pairs)",
          "list_transform(#.ints, lambda x: x + list_sum(#.ints))",
          "{'g': #.g, 'none': NULL}");

  private static final List<String> CONDITIONS =
      List.of(
          "list_contains(a.ints, b.g)",
          "list_contains(a.words, 'w' || b.k)",
          "a.words[b.k] = 'w' || b.g",
          "a.texts && b.texts",
          "a.words @> b.words[1:3]",
          "a.pairs[b.s] = b.g",
          "a.deep.inner.d <= b.deep.inner.d");

  String query() {
    String key = dice.pick(KEYS);
    String own = key.replace("#", "a");
    String other = key.replace("#", "b");
    String payload = dice.pick(KEYS).replace("#", "b");
    return switch (dice.below(8)) {
      case 0 ->
          "SELECT a.id, b.id, %s FROM na a %s nb b ON %s AND a.id %% 16 = b.id %% 16"
              .formatted(payload, dice.pick("JOIN", "LEFT JOIN", "FULL JOIN"), on(own, other));
      case 1, 2 ->
          "SELECT %s, COUNT(b.id), %s FROM na a %s nb b ON %s GROUP BY 1"
              .formatted(
                  dice.pick("a.id", own),
                  aggregate(payload),
                  dice.pick("JOIN", "LEFT JOIN"),
                  on(own, other));
      case 3 ->
          "SELECT a.id, %s FROM na a WHERE %sEXISTS (SELECT 1 FROM nb b WHERE %s)"
              .formatted(own, dice.pick("", "NOT "), on(own, other));
      case 4 ->
          "SELECT %s FROM na a %s SELECT %s FROM nb b"
              .formatted(own, dice.pick("UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT ALL"), other);
      case 5 ->
          "SELECT %s, b.id, %s FROM nb b ORDER BY 1 %s, 2 %s"
              .formatted(other, payload, dice.pick("ASC", "DESC"), dice.pick("", "LIMIT 7"));
      case 6 ->
          "SELECT b.id, %s OVER (PARTITION BY %s ORDER BY %s) FROM nb b"
              .formatted(dice.pick("RANK()", aggregate(payload)), dice.pick("b.g", payload), other);
      default -> "SELECT %s, %s FROM nb b GROUP BY 1".formatted(other, aggregate(payload));
    };
  }

  private String on(String own, String other) {
    String condition =
        dice.oneIn(4)
            ? dice.pick(CONDITIONS)
            : own
                + dice.pick(" = ", " = ", " < ", " >= ", " <> ", " IS NOT DISTINCT FROM ")
                + other;
    return condition + dice.pick("", "", " AND a.g = b.g", " AND a.k < b.k");
  }

  private String aggregate(String value) {
    return dice.pick("MIN(%s)", "MAX(%s)", "COUNT(%s)", "COUNT(DISTINCT %s)").formatted(value);
  }
}
