package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the layouts of CSV files, and for each name of a column a type that suits all the files.
 */
public final class CsvInference {
  /** Up to this size, reading everything twice is quick, and no late value can surprise. */
  private static final long WHOLE_FILE_CHARACTERS = 32 << 20;

  private static final long SAMPLE_CHARACTERS = 2 << 20;

  private final CsvOptions options;
  private final List<FileLayout> files;
  private final UniqueColumnNames columns;
  private final List<String> names;
  private final @Nullable DataType[] declared;

  /** By column, and then by file. */
  private final ColumnReading[][] readings;

  /**
   * Finds the layouts.
   *
   * @param target the columns that COPY is to fill, which are matched by position
   */
  public CsvInference(
      Query query, List<InputFile> inputs, CsvOptions options, @Nullable List<Field> target) {
    this.options = options;
    List<Field> typed = target == null || !options.columns().isEmpty() ? options.columns() : target;
    List<InputFile> filled = inputs.stream().filter(file -> file.size() > 0).toList();
    List<InputFile> read = filled.isEmpty() ? inputs.subList(0, 1) : filled;
    FileLayout[] layouts = new FileLayout[read.size()];
    query.parallel(
        layouts.length,
        i -> layouts[i] = read.get(i).read(Sniffer.of(query, read.get(i), options, typed)::layout));
    files = List.of(layouts);
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    columns =
        new UniqueColumnNames(
            files.stream()
                .flatMap(file -> file.names().list().stream())
                .filter(seen::add)
                .toList());
    names = columns.list();
    declared = declaredTypes(typed);
    readings = new ColumnReading[declared.length][files.size()];
  }

  /** With {@code wholeFiles}, the types come from all rows, whatever the options say. */
  public List<? extends Dataset> infer(Query query, boolean wholeFiles) {
    long characters = FileLayout.characters(files, options);
    boolean whole =
        wholeFiles
            || options.wholeFile()
            || (characters <= WHOLE_FILE_CHARACTERS && Arrays.asList(declared).contains(null));
    long rows = sample(query, whole ? Long.MAX_VALUE : 1 + SAMPLE_CHARACTERS / files.size());
    double rowsPerCharacter = (double) rows / (double) Math.max(1, characters);
    return IntStream.range(0, files.size()).mapToObj(i -> dataset(i, rowsPerCharacter)).toList();
  }

  private CsvDataset dataset(int index, double rowsPerCharacter) {
    FileLayout file = files.get(index);
    List<ColumnReading> own =
        file.names().list().stream().map(name -> readings[columns.indexOf(name)][index]).toList();
    double rows = rowsPerCharacter * (double) FileLayout.characters(List.of(file), options);
    return new CsvDataset(options, file, own, Math.round(rows));
  }

  /**
   * Fills in the readings, and estimates the rows. A column that a sample leaves empty or ambiguous
   * is read to its end.
   */
  private long sample(Query query, long charactersPerFile) {
    List<Integer> all = IntStream.range(0, declared.length).boxed().toList();
    FileProfiles sample = new FileProfiles(options, files, names);
    sample.read(query, all.stream().filter(i -> !isText(declared[i])).toList(), charactersPerFile);
    List<Integer> open = settle(sample, all);
    if (!open.isEmpty()) {
      sample.read(query, open, Long.MAX_VALUE);
      settle(sample, open);
    }
    return sample.estimateRows();
  }

  /** Fills in the readings of some columns, and returns those that need more rows. */
  private List<Integer> settle(FileProfiles sample, List<Integer> some) {
    List<Integer> open = new ArrayList<>();
    List<Boolean> commas =
        IntStream.range(0, files.size()).mapToObj(sample::hasDecimalCommas).toList();
    for (int column : some) {
      List<ColumnProfile> profiles = sample.profiles(column);
      DataType type = declared[column] == null ? ColumnProfile.typeOf(profiles) : declared[column];
      DataType known = type == null ? DataType.VARCHAR : type;
      boolean inferred = declared[column] == null;
      boolean settled = type != null;
      for (int i = 0; i < files.size(); i++) {
        ColumnProfile profile = profiles.get(i);

        char delimiter = files.get(i).dialect().delimiter();
        boolean lists = inferred && options.allowsLists(delimiter);
        // Beside semicolons, a decimal comma is likely enough to be looked for in all rows.
        boolean mayHaveCommas = commas.get(i) || (delimiter == ';' && !sample.isComplete());
        RangefoldException ambiguity =
            profile.ambiguity(
                names.get(column), known.kind(), lists, mayHaveCommas, delimiter == ';');
        readings[column][i] = profile.reading(known, inferred, !sample.isComplete(), ambiguity);
        settled &= ambiguity == null;
      }
      if (!settled && !sample.isComplete()) {
        open.add(column);
      }
    }
    return open;
  }

  private @Nullable DataType[] declaredTypes(List<Field> target) {
    @Nullable DataType[] types = new DataType[names.size()];
    Arrays.fill(types, options.allVarchar() ? DataType.VARCHAR : null);
    IntStream.range(0, target.size()).forEach(i -> types[i] = unbounded(target.get(i).type()));
    for (Field given : options.types()) {
      String name = given.name();
      int column = columns.indexOf(name);
      if (column < 0) {
        throw new RangefoldException(
            ErrorCode.UNKNOWN_COLUMN,
            "'%s' has no column \"%s\"%s"
                .formatted(files.get(0).file().name(), name, NearMatch.hint(name, names)));
      }
      types[column] = unbounded(given.type());
    }
    return types;
  }

  /** The length of text is checked where it is stored. */
  private static DataType unbounded(DataType type) {
    return type.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : type;
  }

  private static boolean isText(@Nullable DataType type) {
    return type != null && type.hasDictionary();
  }
}
