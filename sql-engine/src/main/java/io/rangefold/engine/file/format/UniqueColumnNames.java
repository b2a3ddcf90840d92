package io.rangefold.engine.file.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names of a file's columns, which SQL needs to be present and distinct in any letter case. */
public final class UniqueColumnNames {
  /** As many as a spreadsheet has. */
  public static final int MAX_COLUMNS = 16_384;

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  /**
   * Calls the third column {@code column2} if it has no name, and a second {@code a} {@code a_1}.
   */
  public UniqueColumnNames(List<String> written) {
    InputFile.checkSize("the list of columns", written.size(), MAX_COLUMNS);
    Map<String, Integer> repeats = new HashMap<>();
    for (String given : written) {
      String base = given.isEmpty() ? "column" + names.size() : given;
      String name = base;
      while (positions.putIfAbsent(key(name), names.size()) != null) {
        name = base + "_" + repeats.merge(key(base), 1, Integer::sum);
      }
      names.add(name);
    }
  }

  public List<String> list() {
    return names;
  }

  /** The column's place, or -1. */
  public int indexOf(String name) {
    return positions.getOrDefault(key(name), -1);
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
