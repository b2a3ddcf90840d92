package io.rangefold.engine.file.json;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.TextCoding;
import io.rangefold.runtime.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The options for reading.
 *
 * @param array whether a file is one array of records; if absent, its first character tells
 * @param records whether the keys of a record are columns; if absent, they are if it is an object
 * @param columns the only columns to read, with their types
 * @param types those of some columns
 * @param maxDepth the levels of a record that get types; what lies deeper stays JSON
 * @param ignoresUnknown whether a key that is no column or field is passed over
 * @param wholeFile whether types are inferred from all records, however many there are
 */
public record JsonOptions(
    TextCoding coding,
    Optional<Boolean> array,
    Optional<Boolean> records,
    List<Field> columns,
    List<Field> types,
    int maxDepth,
    boolean ignoresUnknown,
    boolean wholeFile) {
  /** Each level may be a MAP, which counts as two, and there is room to wrap the value again. */
  private static final int MAX_DEPTH = 30;

  /** Adds the options that a name such as {@code read_ndjson_objects} implies. */
  public static Map<String, Object> withDefaults(String function, Map<String, Object> given) {
    Map<String, Object> options = new HashMap<>(given);
    if (function.contains("ndjson")) {
      options.putIfAbsent("format", "newline_delimited");
    }
    if (function.endsWith("objects")) {
      options.putIfAbsent("records", false);
      options.putIfAbsent("maximum_depth", 0);
    }
    return options;
  }

  public static JsonOptions of(FileOptions options) {
    Optional<Boolean> array =
        options
            .choice("format", "auto", "array", "newline_delimited", "nd", "unstructured")
            .filter(name -> !name.equals("auto"))
            .map("array"::equals);
    List<Field> columns = options.columns("columns");
    List<Field> types = options.columns("types");
    if (!columns.isEmpty() && !types.isEmpty()) {
      throw FileOptions.invalid("types", "left out where columns is given");
    }
    if (!options.flag("auto_detect").orElse(true) && columns.isEmpty()) {
      throw FileOptions.invalid("auto_detect", "true unless columns is given");
    }
    int depth = options.integer("maximum_depth", -1).orElse(-1);
    return new JsonOptions(
        TextCoding.of(options),
        options.flag("array").or(() -> array),
        options
            .choice("records", "auto", "true", "false")
            .filter(name -> !name.equals("auto"))
            .map("true"::equals),
        columns,
        types,
        depth < 0 ? MAX_DEPTH : Math.min(depth, MAX_DEPTH),
        options.flag("ignore_unknown").orElse(!columns.isEmpty()),
        options.choice("sample_size", "-1").isPresent());
  }
}
