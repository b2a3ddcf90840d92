package io.rangefold.engine.file;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The options of COPY TO with PARTITION_BY.
 *
 * @param keys the columns that name the folders
 * @param stored the columns that the files have
 * @param pattern a file's name without its ending, in which {@code {uuid}} is still to be replaced
 */
record PartitionOptions(
    List<Integer> keys, List<Integer> stored, StagedFolder.Mode mode, String pattern) {
  static final String UUID_MARK = "{uuid}";

  static PartitionOptions of(List<String> partitionBy, FileOptions options, List<Field> fields) {
    List<Integer> keys = partitionBy.stream().map(name -> column(name, fields)).toList();
    if (Set.copyOf(keys).size() < keys.size()) {
      throw FileOptions.invalid("partition_by", "a list of different columns");
    }
    boolean storesKeys = options.flag("write_partition_columns").orElse(false);
    List<Integer> stored =
        IntStream.range(0, fields.size())
            .filter(i -> storesKeys || !keys.contains(i))
            .boxed()
            .toList();
    if (stored.isEmpty()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "PARTITION_BY leaves no column for the files. Give WRITE_PARTITION_COLUMNS");
    }
    StagedFolder.Mode mode = mode(options);
    return new PartitionOptions(keys, stored, mode, pattern(options, mode));
  }

  private static int column(String name, List<Field> fields) {
    int column = MatchedColumns.indexOf(fields, name);
    if (column < 0) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_COLUMN,
          "PARTITION_BY names the unknown column \"%s\"%s"
              .formatted(name, NearMatch.hint(name, fields.stream().map(Field::name).toList())));
    }
    return column;
  }

  private static StagedFolder.Mode mode(FileOptions options) {
    List<StagedFolder.Mode> given =
        Stream.of(StagedFolder.Mode.values())
            .skip(1)
            .filter(mode -> options.flag(mode.name().toLowerCase(Locale.ROOT)).orElse(false))
            .toList();
    if (given.size() > 1) {
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, "Give only one of " + given);
    }
    return given.isEmpty() ? StagedFolder.Mode.NEW : given.get(0);
  }

  /** A partition gets one file, so DuckDB's counter {@code {i}} is always 0. */
  private static String pattern(FileOptions options, StagedFolder.Mode mode) {
    boolean appends = mode == StagedFolder.Mode.APPEND;
    String pattern = options.text("filename_pattern").orElse(appends ? UUID_MARK : "data_");
    if (!pattern.matches("[^._/\\\\][^/\\\\]*")) {
      throw FileOptions.invalid(
          "filename_pattern", "a name that has no / and starts with no . or _");
    } else if (appends && !pattern.contains(UUID_MARK)) {
      throw FileOptions.invalid("filename_pattern", "a name with " + UUID_MARK + " for APPEND");
    }
    boolean marked = pattern.contains(UUID_MARK) || pattern.contains("{i}");
    return marked ? pattern.replace("{i}", "0") : pattern + "0";
  }
}
