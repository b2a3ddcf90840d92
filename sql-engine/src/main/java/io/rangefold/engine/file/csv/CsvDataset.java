package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.ColumnNames;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV files with their layouts found and their types inferred. */
public final class CsvDataset extends Dataset {
  /** Up to this size, reading everything twice is quick, and no late value can surprise. */
  private static final long WHOLE_FILE_CHARACTERS = 32 << 20;

  private static final long SAMPLE_CHARACTERS = 2 << 20;

  private final CsvOptions options;
  private final List<FileLayout> files;
  private final List<String> names;
  private final ColumnReading[] readings;
  private final Sample sample;
  private final long characters;

  /**
   * Inspects files, whose columns are matched by name.
   *
   * @param target the columns that COPY is to fill, which are matched by position
   * @param wholeFiles whether to infer from all rows, whatever the options say
   */
  public CsvDataset(
      Query query,
      List<InputFile> inputs,
      CsvOptions options,
      @Nullable List<Field> target,
      boolean wholeFiles) {
    this.options = options;
    List<InputFile> filled = inputs.stream().filter(file -> file.size() > 0).toList();
    files =
        (filled.isEmpty() ? inputs.subList(0, 1) : filled)
            .stream()
                .map(file -> file.read(() -> Sniffer.layoutOf(query, file, options, target)))
                .toList();
    names = files.get(0).names().list();
    characters = FileLayout.characters(files, options);
    @Nullable DataType[] declared = declaredTypes(target);
    readings = new ColumnReading[declared.length];
    boolean whole =
        wholeFiles
            || options.wholeFile()
            || (characters <= WHOLE_FILE_CHARACTERS && Arrays.asList(declared).contains(null));
    sample = infer(query, declared, whole ? Long.MAX_VALUE : 1 + SAMPLE_CHARACTERS / files.size());
  }

  @Override
  public List<Field> fields() {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Field(names.get(i), readings[i].type(), true))
        .toList();
  }

  @Override
  public double rowCount() {
    return (double) sample.estimateRows(characters);
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return scanOf(columns, query -> open(query, columns));
  }

  private Source open(Query query, List<Integer> columns) {
    return new CsvSource(
        query,
        options,
        files,
        columns,
        sample.estimateRows(characters),
        (column, memory) ->
            new ColumnConverter(
                names.get(column),
                readings[column],
                !sample.isComplete(),
                options,
                query.options().timeZone(),
                memory));
  }

  /** Fills in the readings. What a sample leaves ambiguous, the rest of the rows may settle. */
  private Sample infer(Query query, @Nullable DataType[] declared, long charactersPerFile) {
    List<Integer> profiled =
        IntStream.range(0, declared.length).filter(i -> !isText(declared[i])).boxed().toList();
    Sample result = new Sample(query, options, files, profiled, charactersPerFile);
    boolean commas = result.profiles().stream().anyMatch(ColumnProfile::hasDecimalComma);
    Arrays.setAll(readings, column -> new ColumnProfile(options).reading(declared[column]));
    for (int i = 0; i < profiled.size(); i++) {
      int column = profiled.get(i);
      ColumnProfile profile = result.profiles().get(i);
      readings[column] = profile.reading(declared[column]);
      RangefoldException ambiguity =
          profile.ambiguity(
              names.get(column), readings[column], commas, files.get(0).delimiter() == ';');
      if (ambiguity != null && result.isComplete()) {
        throw files.get(0).file().named(ambiguity);
      } else if (ambiguity != null) {
        return infer(query, declared, Long.MAX_VALUE);
      }
    }
    return result;
  }

  private @Nullable DataType[] declaredTypes(@Nullable List<Field> target) {
    @Nullable DataType[] declared = new DataType[names.size()];
    for (int i = 0; i < declared.length; i++) {
      if (target != null || options.allVarchar()) {
        declared[i] = target == null ? DataType.VARCHAR : unbounded(target.get(i).type());
      }
    }
    ColumnNames known = files.get(0).names();
    options
        .types()
        .forEach(
            (name, type) -> {
              if (known.indexOf(name) < 0) {
                throw new RangefoldException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "'%s' has no column \"%s\"%s"
                        .formatted(files.get(0).file().name(), name, NearMatch.hint(name, names)));
              }
              declared[known.indexOf(name)] = unbounded(type);
            });
    return declared;
  }

  /** The length of text is checked where it is stored. */
  private static DataType unbounded(DataType type) {
    return type.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : type;
  }

  private static boolean isText(@Nullable DataType type) {
    return type != null && type.layout() == Layout.BYTES;
  }
}
