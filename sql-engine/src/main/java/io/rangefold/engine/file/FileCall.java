package io.rangefold.engine.file;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.json.JsonOptions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to read files. A plan keeps this, and nothing that was found in them.
 *
 * @param format null if only the files can tell it
 * @param target the columns that COPY is to fill, if it is COPY that reads
 */
public record FileCall(
    @Nullable FileFormat format,
    List<String> paths,
    Map<String, Object> options,
    @Nullable List<Field> target) {

  /** A call of {@code read_csv} or the like; null if the function is none of them. */
  public static @Nullable FileCall ofFunction(
      String name, List<@Nullable Object> arguments, Map<String, Object> options) {
    FileFormat format =
        switch (name) {
          case "read_csv", "read_csv_auto" -> FileFormat.CSV;
          case "read_json",
              "read_json_auto",
              "read_ndjson",
              "read_ndjson_auto",
              "read_json_objects",
              "read_ndjson_objects" ->
              FileFormat.JSON;
          case "read_parquet" -> FileFormat.PARQUET;
          case "read_arrow" -> FileFormat.ARROW;
          default -> null;
        };
    if (format == null) {
      return null;
    }
    List<@Nullable Object> paths = new ArrayList<>();
    arguments.forEach(argument -> paths.addAll(FileOptions.items(argument)));
    if (paths.isEmpty() || !paths.stream().allMatch(String.class::isInstance)) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          name + " takes one or more paths or a list of them, and then named options");
    }
    Map<String, Object> all =
        format == FileFormat.JSON ? JsonOptions.withDefaults(name, options) : options;
    return new FileCall(format, paths.stream().map(String::valueOf).toList(), all, null);
  }

  /** What {@code FROM 'path'} means. */
  public static FileCall ofPath(String path) {
    return new FileCall(FileFormat.ofName(path).orElse(null), List.of(path), Map.of(), null);
  }

  /** What COPY FROM reads. */
  public static FileCall ofCopy(String path, Map<String, Object> options, List<Field> target) {
    Map<String, Object> others = new HashMap<>(options);
    others.remove("format");
    return new FileCall(
        FileFormat.ofCopy(path, new FileOptions(options)).orElse(null),
        List.of(path),
        others,
        target);
  }

  /**
   * The format, or null if it is that of the files in a folder. COPY takes any other file for CSV.
   */
  @Nullable FileFormat formatUnlessFolder(FileAccess access) {
    if (format != null || Files.isDirectory(access.check(FileAccess.path(paths.get(0))))) {
      return format;
    } else if (target != null) {
      return FileFormat.CSV;
    }
    throw new RangefoldException(
        ErrorCode.UNSUPPORTED,
        "'%s' is no folder, and its name does not tell its format: use read_csv, read_json, read_parquet or read_arrow"
            .formatted(paths.get(0)));
  }
}
