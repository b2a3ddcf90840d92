package io.rangefold.engine.file;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Optional;

/**
 * The options that reading any format has.
 *
 * @param filename the name of the column for each row's file
 * @param hiveTypes the declared types of some partition keys
 */
record SourceOptions(
    Optional<String> filename,
    boolean unionByName,
    boolean hivePartitioning,
    List<Field> hiveTypes) {
  static SourceOptions of(FileOptions options) {
    return new SourceOptions(
        options
            .text("filename")
            .filter(text -> !text.matches("(?i)false|0|off"))
            .map(text -> text.matches("(?i)true|1|on") ? "filename" : text),
        options.flag("union_by_name").orElse(false),
        options.flag("hive_partitioning").orElse(true),
        options.columns("hive_types"));
  }
}
