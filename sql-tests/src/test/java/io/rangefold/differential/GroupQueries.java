package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Random groupings of one input, by keys of every type. */
record GroupQueries(Dice dice) {
  private static final List<String> AGGREGATES =
      List.of(
          "COUNT(*)",
          "COUNT(a.v)",
          "COUNT(a.id)",
          "SUM(a.v)",
          "AVG(a.v)",
          "SUM(a.big)",
          "SUM(a.wide)",
          "SUM(a.x)",
          "MIN(a.odd)",
          "MAX(a.y)",
          "MAX(a.s)",
          "MIN(a.wide)",
          "MIN(a.s || CAST(a.k AS VARCHAR) || ' and a long suffix')",
          "VAR_POP(a.v)",
          "BIT_XOR(a.v)",
          "ARG_MAX(a.id * 2, a.id)",
          "COUNT(DISTINCT a.s)",
          "SUM(DISTINCT a.k)",
          "MEDIAN(a.x)",
          "MEDIAN(DISTINCT a.x)",
          "QUANTILE_DISC(a.s, 0.5)",
          "QUANTILE_CONT(a.v, 0.25)",
          "MAD(a.v)",
          "KURTOSIS_POP(a.v)",
          "FIRST(a.y ORDER BY a.s DESC, a.y)",
          "STRING_AGG(a.s, '-' ORDER BY a.k, a.s)",
          "STRING_AGG(DISTINCT a.s, '-' ORDER BY a.s)");

  /** They give lists of integers or text, which DuckDB prints as we do. */
  private static final List<String> LISTS =
      List.of(
          "MAX(a.v, 3)",
          "MIN(a.s, 2)",
          "MAX(a.s, 33)",
          "MAX(DISTINCT a.v, 3)",
          "MIN(DISTINCT a.k, 40)",
          "MAX_BY(a.id * 2, a.id, 4)",
          "MIN_BY(a.v, (a.g, a.v), 2)",
          "QUANTILE_DISC(a.v, [0.75, 0.25])",
          "ARRAY_AGG(a.v ORDER BY a.id DESC, a.v NULLS FIRST)",
          "LIST(DISTINCT a.s ORDER BY a.s NULLS LAST)",
          "ARRAY_AGG(a.id * 0)",
          "HISTOGRAM(a.v)");

  String query() {
    List<String> values =
        dice.oneIn(8)
            ? List.of(dice.pick("a.id", "a.k"))
            : dice.several(
                0, 3, () -> dice.oneIn(15) ? Sources.INTERVAL : dice.pick(Sources.VALUES));
    List<String> inputs = new ArrayList<>(List.of("a.*"));
    List<String> outputs = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      inputs.add(values.get(i) + " AS key" + i);
      outputs.add(values.get(i).equals(Sources.INTERVAL) ? "0" : "key" + i);
    }
    outputs.addAll(dice.several(values.isEmpty() ? 1 : 0, 3, this::aggregate));
    return "SELECT %s FROM (SELECT %s %s) a %s"
        .formatted(
            String.join(", ", outputs),
            String.join(", ", inputs),
            Sources.from(dice),
            groupBy(values.size()));
  }

  String aggregate() {
    String filter = dice.oneIn(6) ? " FILTER (WHERE a.flag)" : "";
    return dice.oneIn(5)
        ? "CAST(" + dice.pick(LISTS) + filter + " AS VARCHAR)"
        : dice.pick(AGGREGATES) + filter;
  }

  private String groupBy(int count) {
    String keys = String.join(", ", IntStream.range(0, count).mapToObj(i -> "key" + i).toList());
    String sets =
        dice.oneIn(4) ? dice.pick("ROLLUP (%s)", "CUBE (%s)", "CUBE (%s, a.tiny, a.r)") : "%s";
    return count == 0 ? "" : "GROUP BY " + sets.formatted(keys);
  }
}
