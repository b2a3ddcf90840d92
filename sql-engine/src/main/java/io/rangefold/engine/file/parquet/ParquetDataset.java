package io.rangefold.engine.file.parquet;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** A Parquet file whose footer has been read. */
public final class ParquetDataset extends Dataset {
  /** The field at each of the {@link #paths}. */
  private final List<ParquetField> columns;

  private final List<Group> groups = new ArrayList<>();
  private final long rows;
  private final Map<Integer, ColumnStatistics> estimates = new ConcurrentHashMap<>();

  /**
   * A row group that is not empty.
   *
   * @param columns the field at each of its file's paths
   * @param extractions by their paths, at which stand the fields that they are taken from
   */
  record Group(
      int number,
      InputFile file,
      List<ParquetField> columns,
      Map<Integer, Extraction> extractions,
      RowGroup metadata) {
    int rows() {
      return (int) metadata.getNum_rows();
    }

    ChunkStatistics statistics(int column) {
      return new ChunkStatistics(columns.get(column), metadata);
    }
  }

  private ParquetDataset(ParquetFile file) {
    super(file.file(), fieldsOf(file.fields(), ParquetField::name, ParquetField::type));
    columns = new ArrayList<>(file.fields());
    for (int path = 0; path < paths().size(); path++) {
      if (columns.get(path).kind() == ParquetField.Kind.STRUCT) {
        columns.addAll(columns.get(path).parts());
      }
    }
    for (RowGroup group : file.rowGroups()) {
      if (group.getNum_rows() > 0) {
        groups.add(new Group(groups.size(), file.file(), columns, Map.of(), group));
      }
    }
    rows = groups.stream().mapToLong(Group::rows).sum();
  }

  private ParquetDataset(ParquetDataset whole, List<Extraction> extractions) {
    super(whole, extractions);
    columns = new ArrayList<>(whole.columns);
    Map<Integer, Extraction> byPath = new HashMap<>();
    for (Extraction extraction : extractions) {
      byPath.put(columns.size(), extraction);
      columns.add(columns.get(extraction.column()));
    }
    whole.groups.forEach(
        group -> groups.add(new Group(group.number, group.file, columns, byPath, group.metadata)));
    rows = whole.rows;
  }

  /**
   * Reads the footers.
   *
   * @param floorsNanos whether nanoseconds are to be dropped
   * @param whole whether the types of INT96 columns are to be inferred from every row
   */
  public static List<ParquetDataset> inspect(
      Query query, List<InputFile> inputs, boolean floorsNanos, boolean whole) {
    ParquetFile[] files = new ParquetFile[inputs.size()];
    query.parallel(
        files.length, i -> files[i] = inputs.get(i).read(() -> ParquetFile.read(inputs.get(i))));
    long unsampled = floorsNanos ? 0 : whole ? Long.MAX_VALUE : Int96.SAMPLE_ROWS;
    for (int i = 0; i < files.length && unsampled > 0; i++) {
      files[i] = Int96.inferTypes(query, files[i], unsampled);
      unsampled -= files[i].rowGroups().stream().mapToLong(RowGroup::getNum_rows).sum();
    }
    return Arrays.stream(files).map(file -> file.file().read(() -> of(file, floorsNanos))).toList();
  }

  private static ParquetDataset of(ParquetFile file, boolean floorsNanos) {
    return new ParquetDataset(floorsNanos ? file.withColumns(ParquetColumn::floored) : file);
  }

  @Override
  public boolean readsFields() {
    return true;
  }

  @Override
  public boolean takesExtractions() {
    return true;
  }

  @Override
  public boolean extracts(Extraction extraction) {
    return extraction.kind() != Extraction.Kind.SUBSCRIPT
        || SubscriptReader.accepts(columns.get(extraction.column()));
  }

  @Override
  public Dataset with(List<Extraction> extractions) {
    return new ParquetDataset(this, extractions);
  }

  @Override
  public DataType valueType(int column) {
    return groups.isEmpty()
        ? DataType.UNTYPED
        : valueType(columns.get(column), super.valueType(column));
  }

  private DataType valueType(ParquetField field, DataType type) {
    if (field.column() == null) {
      return type.withParts(
          IntStream.range(0, field.parts().size())
              .mapToObj(i -> valueType(field.parts().get(i), type.part(i)))
              .toList());
    }
    boolean empty =
        groups.stream().allMatch(group -> new ChunkStatistics(field, group.metadata).isAllNull());
    return empty ? DataType.UNTYPED : type;
  }

  @Override
  public @Nullable String unsupportedType(int column) {
    return columns.get(column).unsupported();
  }

  @Override
  public double rowCount() {
    return (double) rows;
  }

  @Override
  public ColumnStatistics column(int column) {
    return unsupportedType(column) == null && rows > 0
        ? estimates.computeIfAbsent(column, this::estimate)
        : ColumnStatistics.UNKNOWN;
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return scan(columns, hints, List.of());
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints, List<ScanFilter> filters) {

    List<Group> kept = new ArrayList<>(groups);
    for (ColumnBound hint : hints) {
      DataType type = paths().get(hint.column()).field().type();
      kept.removeIf(group -> group.statistics(hint.column()).excludes(hint, type));
    }
    return scanOf(columns, query -> new ParquetSource(query, kept, columns, filters));
  }

  static ColumnFacts facts(List<Group> groups, int column) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    boolean nullable = false;
    for (Group group : groups) {
      ChunkStatistics chunk = group.statistics(column);
      min = chunk.isAllNull() ? min : Math.min(min, chunk.minWord());
      max = chunk.isAllNull() ? max : Math.max(max, chunk.maxWord());
      nullable |= chunk.nulls() != 0;
    }
    return min > max ? ColumnFacts.UNKNOWN : new ColumnFacts(min, max, nullable, false);
  }

  /**
   * A column whose chunks each have few values is taken to repeat them, and any other to be as
   * varied as its range allows.
   */
  private ColumnStatistics estimate(int column) {
    double nulls = 0;
    long most = 0;
    boolean few = true;
    for (Group group : groups) {
      ChunkStatistics chunk = group.statistics(column);
      nulls += Math.max(0, chunk.nulls());
      most = Math.max(most, chunk.distinct());
      few &= chunk.distinct() >= 0 && (groups.size() == 1 || chunk.distinct() < group.rows() / 10);
    }
    ColumnFacts facts = facts(groups, column);
    boolean bounded = facts.min() > Long.MIN_VALUE && facts.max() < Long.MAX_VALUE;
    double span = bounded ? (double) facts.max() - (double) facts.min() + 1 : Double.NaN;
    double unit = bounded ? Math.pow(10, paths().get(column).field().type().scale()) : Double.NaN;
    return new ColumnStatistics(
        few ? (double) Math.max(1, most) : Math.min(span, (double) rows),
        Math.min(1, nulls / (double) rows),
        (double) facts.min() / unit,
        (double) facts.max() / unit);
  }
}
