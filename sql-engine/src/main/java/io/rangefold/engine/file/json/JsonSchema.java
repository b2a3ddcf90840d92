package io.rangefold.engine.file.json;

import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.JsonDecoder.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the records of some files become rows. All the files have all the columns, since JSON leaves
 * out a key that has no value.
 *
 * @param keys those of the columns; none if a whole record is the one column
 * @param modes how each column's values are converted
 * @param ignoresUnknown whether a key that is no column is passed over
 * @param sampled whether some records had no say in the inferred types
 * @param ignoresCase whether keys match in any case, as they do the columns of a table
 */
public record JsonSchema(
    List<Field> fields,
    List<String> keys,
    List<Mode> modes,
    boolean ignoresUnknown,
    boolean sampled,
    boolean ignoresCase) {
  /** Up to this size, reading everything twice is quick, and no late value can surprise. */
  private static final long WHOLE_FILE_BYTES = 32 << 20;

  private static final long SAMPLE_BYTES = 2 << 20;
  private static final String WHOLE_RECORD = "json";

  /**
   * Finds out the columns of some files together.
   *
   * @param target the columns that COPY is to fill, which are matched by name
   * @param wholeFiles whether to infer from all records, whatever the options say
   */
  public static List<? extends Dataset> inspect(
      Query query,
      List<InputFile> files,
      JsonOptions options,
      @Nullable List<Field> target,
      boolean wholeFiles) {
    List<Field> declared = target == null ? options.columns() : target;
    JsonSample sample;
    if (declared.isEmpty()) {
      long bytes = files.stream().mapToLong(options.coding()::estimateBytes).sum();
      boolean whole = wholeFiles || options.wholeFile() || bytes <= WHOLE_FILE_BYTES;
      sample =
          new JsonSample(
              query,
              files,
              options,
              whole ? Long.MAX_VALUE : 1 + SAMPLE_BYTES / files.size(),
              options.maxDepth());
    } else {
      sample = new JsonSample(query, files.subList(0, 1), options, 1, 0);
    }
    JsonSchema schema =
        declared.isEmpty()
            ? inferred(sample, options)
            : declared(declared, options, target != null);
    return files.stream()
        .map(
            file ->
                new JsonDataset(
                    file,
                    options,
                    schema,
                    sample.recordsPerByte() * (double) options.coding().estimateBytes(file)))
        .toList();
  }

  JsonSchema ignoringUnknown() {
    return new JsonSchema(fields, keys, modes, true, sampled, ignoresCase);
  }

  private static JsonSchema declared(List<Field> columns, JsonOptions options, boolean isCopy) {
    boolean records = options.records().orElse(true);
    if (!records && columns.size() > 1) {
      throw FileOptions.invalid("records", "true where there are several columns");
    }
    List<Field> fields =
        columns.stream().map(column -> new Field(column.name(), column.type(), true)).toList();
    return new JsonSchema(
        fields,
        records ? fields.stream().map(Field::name).toList() : List.of(),
        Collections.nCopies(fields.size(), declaredMode(options)),
        options.ignoresUnknown(),
        false,
        isCopy);
  }

  private static JsonSchema inferred(JsonSample sample, JsonOptions options) {
    Map<String, JsonShape> shapes = sample.shape().fields();
    boolean records = options.records().orElse(true) && !shapes.isEmpty();
    List<String> keys = records ? List.copyOf(shapes.keySet()) : List.of();
    UniqueColumnNames names = new UniqueColumnNames(records ? keys : List.of(WHOLE_RECORD));
    List<Field> fields = new ArrayList<>();
    List<Mode> modes = new ArrayList<>();
    for (JsonShape shape : records ? shapes.values() : List.of(sample.shape())) {
      DataType type = options.maxDepth() <= (records ? 1 : 0) ? DataType.JSON : shape.type();
      fields.add(new Field(names.list().get(fields.size()), type, true));
      modes.add(options.ignoresUnknown() ? Mode.INFERRED_PARTIAL : Mode.INFERRED);
    }
    for (Field given : options.types()) {
      int column = names.indexOf(given.name());
      if (column < 0) {
        throw new RangefoldException(
            ErrorCode.UNKNOWN_COLUMN,
            "types names \"%s\", which is no key of the records%s"
                .formatted(given.name(), NearMatch.hint(given.name(), names.list())),
            sample.isComplete() ? null : new SampleTooSmall());
      }
      fields.set(column, new Field(names.list().get(column), given.type(), true));
      modes.set(column, declaredMode(options));
    }
    return new JsonSchema(
        fields, keys, modes, options.ignoresUnknown(), !sample.isComplete(), false);
  }

  private static Mode declaredMode(JsonOptions options) {
    return options.ignoresUnknown() ? Mode.PARTIAL : Mode.STRICT;
  }
}
