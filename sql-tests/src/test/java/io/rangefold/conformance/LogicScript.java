package io.rangefold.conformance;

import java.util.ArrayList;
import java.util.List;

/** Reads the records of one of SQLite's logic tests, as they apply to PostgreSQL. */
final class LogicScript {
  private static final String DIALECT = "postgresql";

  private LogicScript() {}

  /**
   * A statement or a query.
   *
   * @param header such as {@code statement ok} or {@code query IIT rowsort}, split into words
   * @param expected a value on each line, or one line with their count and hash
   */
  record Entry(List<String> header, String sql, List<String> expected) {
    boolean isQuery() {
      return header.get(0).equals("query");
    }
  }

  static List<Entry> parse(String text) {
    List<Entry> entries = new ArrayList<>();
    for (String block : text.split("\r?\n\r?\n", -1)) {
      List<String> lines =
          block.lines().dropWhile(line -> line.isBlank() || line.startsWith("#")).toList();
      List<String> body = lines.stream().dropWhile(LogicScript::isCondition).toList();
      if (body.isEmpty()
          || lines.stream().takeWhile(LogicScript::isCondition).anyMatch(LogicScript::excludes)) {
        continue;
      }
      List<String> header = words(body.get(0));
      if (header.get(0).equals("halt")) {
        break;
      } else if (!header.get(0).equals("hash-threshold")) {
        int rule = body.contains("----") ? body.indexOf("----") : body.size();
        entries.add(
            new Entry(
                header,
                String.join("\n", body.subList(1, rule)),
                body.subList(Math.min(rule + 1, body.size()), body.size())));
      }
    }
    return entries;
  }

  private static boolean isCondition(String line) {
    return line.startsWith("skipif ") || line.startsWith("onlyif ");
  }

  private static boolean excludes(String condition) {
    return words(condition).get(1).equals(DIALECT) == condition.startsWith("skipif");
  }

  private static List<String> words(String line) {
    return List.of(line.strip().split("\\s+"));
  }
}
