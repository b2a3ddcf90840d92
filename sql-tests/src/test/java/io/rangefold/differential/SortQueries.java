package io.rangefold.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Random sorts and top-N queries. Every output is a key or follows from the id, which is one. */
record SortQueries(Dice dice) {
  String query() {
    List<String> keys = new ArrayList<>(dice.several(1, 3, this::key));
    List<String> outputs = new ArrayList<>();
    if (dice.oneIn(4)) {
      outputs.addAll(keys.stream().filter(key -> !key.equals(Sources.INTERVAL)).toList());
      outputs.add("0");
      return sorted(outputs, keys, Sources.from(dice));
    }
    keys.add("a.id");
    outputs.add("a.id");
    outputs.addAll(dice.several(0, 7, () -> dice.pick(Sources.VALUES)));
    return sorted(outputs, keys, dice.pick("FROM a", "FROM b a", "FROM a WHERE a.v > 0"));
  }

  String key() {
    return dice.oneIn(12) ? Sources.INTERVAL : dice.pick(Sources.VALUES);
  }

  String direction() {
    return dice.pick("", " DESC") + dice.pick(" NULLS FIRST", " NULLS LAST", " NULLS LAST");
  }

  private String sorted(List<String> outputs, List<String> keys, String from) {
    return "SELECT %s FROM (SELECT a.*, %s %s) a ORDER BY %s %s"
        .formatted(
            String.join(", ", outputs),
            list(keys.size(), i -> keys.get(i) + " AS key" + i),
            from,
            list(keys.size(), i -> "key" + i + direction()),
            dice.pick("", "", "LIMIT 1", "LIMIT 3", "LIMIT 5 OFFSET 6", "LIMIT 40"));
  }

  private static String list(int count, IntFunction<String> item) {
    return String.join(", ", IntStream.range(0, count).mapToObj(item).toList());
  }
}
