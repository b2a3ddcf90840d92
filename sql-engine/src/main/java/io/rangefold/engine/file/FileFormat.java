package io.rangefold.engine.file;

import io.rangefold.engine.file.arrow.ArrowDataset;
import io.rangefold.engine.file.arrow.ArrowOutput;
import io.rangefold.engine.file.csv.CsvInference;
import io.rangefold.engine.file.csv.CsvOptions;
import io.rangefold.engine.file.csv.CsvOutput;
import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.json.JsonOptions;
import io.rangefold.engine.file.json.JsonOutput;
import io.rangefold.engine.file.json.JsonSchema;
import io.rangefold.engine.file.parquet.ParquetDataset;
import io.rangefold.engine.file.parquet.ParquetOutput;
import io.rangefold.engine.file.xlsx.XlsxOutput;
import io.rangefold.runtime.arrow.TimeScale;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats, with the endings of their files' names. */
enum FileFormat {
  CSV("(csv|tsv|txt|tbl)(\\.gz)?"),
  JSON("(json|jsonl|ndjson)(\\.gz)?"),
  PARQUET("parquet|parq|pq"),
  ARROW("arrow|arrows|arrow_file|feather|ipc|stream"),
  /** Is only written. */
  XLSX("xlsx");

  /** Names that promise something else, and so must not be given CSV for want of a match. */
  private static final Pattern FOREIGN = ending("xlsx\\.gz|(xls|orc|avro|zip|zst|bz2|xz)(\\.gz)?");

  private static final Pattern FOREIGN_COMPRESSION = ending("zip|zst|bz2|xz|lz4|snappy|deflate");

  /** Hive and Athena give their files no ending but that of their compression. */
  private static final Pattern HIVE_FILE = Pattern.compile("(\\d+_\\d|part-)[^.]*(\\.gz)?");

  private final Pattern names;

  /** Names that are given to notes as well as to data. */
  private static final Pattern DOUBTFUL =
      Pattern.compile("(^|[/\\\\])[^./\\\\]*$|\\.txt$", Pattern.CASE_INSENSITIVE);

  /** Finds out the columns of each file, in order. A file that has none may be left out. */
  interface Inspector {
    List<? extends Dataset> inspect(Query query, List<InputFile> files, boolean wholeFiles);
  }

  FileFormat(String endings) {
    names = ending(endings);
  }

  static Optional<FileFormat> ofName(String path) {
    return Stream.of(values()).filter(format -> format.isEndingOf(path)).findFirst();
  }

  /** The format of COPY, if its option or the name gives one. */
  static Optional<FileFormat> ofCopy(String path, FileOptions options) {
    Optional<String> named = options.choice("format", "csv", "json", "parquet", "arrow", "xlsx");
    if (named.isEmpty() && FOREIGN.matcher(path).find()) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "The format of '"
              + path
              + "' is not supported. FORMAT may be csv, json, parquet, arrow or xlsx");
    }
    return named.map(name -> valueOf(name.toUpperCase(Locale.ROOT))).or(() -> ofName(path));
  }

  /** Whether COPY FROM matches columns by name, and not by position. */
  boolean isCopiedByName() {
    return this == JSON;
  }

  boolean isEndingOf(String name) {
    return names.matcher(name).find();
  }

  /**
   * Whether a file in a folder is read: if it has the format, or any format where that is null.
   * Data that is compressed in an unknown way must not be passed over in silence.
   */
  static boolean isData(@Nullable FileFormat format, String name) {
    String plain = FOREIGN_COMPRESSION.matcher(name).replaceFirst("");
    boolean known =
        format == null
            ? ofName(plain).filter(found -> found != XLSX).isPresent()
            : format.isEndingOf(plain) || !name.contains(".") || HIVE_FILE.matcher(plain).matches();
    if (known && !plain.equals(name)) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED, "The compression of '" + name + "' is not supported");
    }
    return known;
  }

  static boolean mayBeNotes(InputFile file) {
    return DOUBTFUL.matcher(file.name()).find();
  }

  /** The ending for the files in a folder: the folder's own if it has one. */
  String endingIn(String folder, boolean gzip) {
    Matcher own = names.matcher(folder);
    String ending = own.find() ? own.group() : "." + name().toLowerCase(Locale.ROOT);
    return gzip && isEndingOf(ending + ".gz") ? ending + ".gz" : ending;
  }

  /**
   * Settles the options for reading.
   *
   * @param target the columns that COPY is to fill, if it is COPY that reads
   */
  Inspector inspector(FileOptions options, @Nullable List<Field> target) {
    Inspector inspector =
        switch (this) {
          case PARQUET -> {
            boolean floors = options.flag(TimeScale.FLOOR_OPTION).orElse(false);
            boolean allRows = options.choice("sample_size", "-1").isPresent();
            yield (query, files, whole) ->
                ParquetDataset.inspect(query, files, floors, whole || allRows);
          }
          case ARROW -> {
            boolean floors = options.flag(TimeScale.FLOOR_OPTION).orElse(false);
            yield (query, files, whole) -> ArrowDataset.inspect(query, files, floors);
          }
          case JSON -> {
            JsonOptions json = JsonOptions.of(options);
            yield (query, files, whole) -> JsonSchema.inspect(query, files, json, target, whole);
          }
          case XLSX ->
              throw new RangefoldException(
                  ErrorCode.UNSUPPORTED,
                  "An xlsx file can be written, but not read. Save the sheet as CSV");
          case CSV -> {
            CsvOptions csv = CsvOptions.of(options);
            yield (query, files, whole) ->
                new CsvInference(query, files, csv, target).infer(query, whole);
          }
        };
    options.rejectOthers();
    return inspector;
  }

  BatchWriter.Factory writer(String path, FileOptions options) {
    BatchWriter.Factory factory =
        switch (this) {
          case CSV -> CsvOutput.factory(path, options);
          case JSON -> JsonOutput.factory(path, options);
          case XLSX -> XlsxOutput.factory(options);
          case PARQUET -> ParquetOutput.factory(options);
          case ARROW -> ArrowOutput.factory(path);
        };
    options.rejectOthers();
    return factory;
  }

  private static Pattern ending(String endings) {
    return Pattern.compile("\\.(" + endings + ")$", Pattern.CASE_INSENSITIVE);
  }
}
