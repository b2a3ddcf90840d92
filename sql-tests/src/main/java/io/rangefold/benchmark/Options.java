package io.rangefold.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** A benchmark's arguments, each written {@code NAME=VALUE}. */
record Options(Map<String, String> values) {
  static Options parse(Map<String, String> defaults, String... arguments) {
    Map<String, String> values = new HashMap<>(defaults);
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      if (parts.length == 2) {
        values.put(parts[0], parts[1]);
      } else if (!argument.isEmpty()) {
        throw new IllegalArgumentException("Expected NAME=VALUE, but found " + argument);
      }
    }
    return new Options(values);
  }

  String text(String name) {
    return requireNonNull(values.get(name), name);
  }

  int number(String name) {
    return Integer.parseInt(text(name));
  }
}
