package io.rangefold.engine.file;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to read files. A plan keeps this, and nothing that was found in them.
 *
 * @param target the columns that COPY is to fill, if it is COPY that reads
 */
public record FileCall(
    FileFormat format,
    List<String> paths,
    Map<String, Object> options,
    @Nullable List<Field> target) {

  /** A call of {@code read_csv} or the like; null if the function is none of them. */
  public static @Nullable FileCall ofFunction(
      String name, List<@Nullable Object> arguments, Map<String, Object> options) {
    FileFormat format =
        switch (name) {
          case "read_csv", "read_csv_auto" -> FileFormat.CSV;
          case "read_parquet" -> FileFormat.PARQUET;
          case "read_arrow" -> FileFormat.ARROW;
          default -> null;
        };
    if (format == null) {
      return null;
    } else if (arguments.isEmpty() || !arguments.stream().allMatch(String.class::isInstance)) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, name + " takes one or more paths, and then named options");
    }
    return new FileCall(format, arguments.stream().map(String::valueOf).toList(), options, null);
  }

  /** What {@code FROM 'path'} means. */
  public static FileCall ofPath(String path, FileAccess access) {
    access.check(FileAccess.path(path));
    FileFormat format =
        FileFormat.ofName(path)
            .orElseThrow(
                () ->
                    new RangefoldException(
                        ErrorCode.UNSUPPORTED,
                        "The name '%s' does not tell its format: use read_csv, read_parquet or read_arrow"
                            .formatted(path)));
    return new FileCall(format, List.of(path), Map.of(), null);
  }

  /** What COPY FROM reads. */
  public static FileCall ofCopy(String path, Map<String, Object> options, List<Field> target) {
    Map<String, Object> others = new HashMap<>(options);
    others.remove("format");
    return new FileCall(
        FileFormat.ofCopy(path, new FileOptions(options)), List.of(path), others, target);
  }
}
