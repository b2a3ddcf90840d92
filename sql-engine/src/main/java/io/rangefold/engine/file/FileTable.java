package io.rangefold.engine.file;

import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.file.FileTree.Node;
import io.rangefold.engine.file.MatchedColumns.Stored;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.NestedValue;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One mention of some files in a statement, with the columns for which it is planned. */
final class FileTable extends ScannableTable {
  private final FileSet files;
  private final TableColumns planned;
  private final List<ColumnPath> paths;
  private final double rows;
  private final BooleanSupplier allColumns;
  private final Map<Integer, ColumnStatistics> estimates = new ConcurrentHashMap<>();

  /**
   * The partition filters of each of the plan's scans. Planning adds them, and the plan keeps them.
   */
  private final List<List<ScanFilter>> scans;

  private final IdentityHashMap<List<ScanFilter>, List<Node>> selections = new IdentityHashMap<>();

  /** Asks for the statement to be planned again, since the files' columns are now known better. */
  static final class ColumnsChanged extends Exception {
    private static final long serialVersionUID = 1;
  }

  FileTable(FileSet files, List<List<ScanFilter>> scans, BooleanSupplier allColumns) {
    this.allColumns = allColumns;
    this.files = files;
    this.scans = scans;
    planned = files.columns();
    paths = ColumnPath.of(planned.fields());
    rows = files.rowCount();
    if (!scans.isEmpty()) {
      files.expectScan();
    }
  }

  @Override
  public List<Field> fields() {
    return planned.fields();
  }

  @Override
  public boolean readsFields() {
    return planned.matched().readsFields();
  }

  @Override
  public boolean takesExtractions() {
    return planned.matched().takesExtractions();
  }

  @Override
  public List<ColumnPath> paths() {
    return paths;
  }

  @Override
  public double rowCount() {
    return rows;
  }

  @Override
  public ColumnStatistics column(int index) {
    return estimates.computeIfAbsent(index, this::estimate);
  }

  @Override
  public Set<Integer> partitionColumns() {
    return planned.named().keySet();
  }

  @Override
  public void expectScan(List<ScanFilter> partitionFilters) {
    scans.add(partitionFilters);
    files.expectScan();
  }

  @Override
  public void prepare(Query query) {
    files.prepare();
    scans.forEach(filters -> select(query, filters));
    checkColumns();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return scan(columns, hints, List.of());
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints, List<ScanFilter> filters) {
    return scan(columns, hints, filters, List.of(), List.of());
  }

  @Override
  public Operator scan(
      List<Integer> columns,
      List<ColumnBound> hints,
      List<ScanFilter> filters,
      List<ScanFilter> partitionFilters,
      List<Extraction> extractions) {
    List<Integer> read = ScanFilter.columnsRead(columns, filters);
    List<DataType> types =
        Stream.concat(
                paths.stream().map(path -> path.field().type()),
                extractions.stream().map(Extraction::type))
            .toList();
    return new Operator() {
      @Override
      public List<DataType> types() {
        return columns.stream().map(types::get).toList();
      }

      @Override
      public Source open(Query query) {
        List<Operator> parts = new ArrayList<>();
        for (Node node : select(query, partitionFilters)) {
          Dataset found = files.dataset(node);
          if (found != null) {
            Dataset file = allColumns.getAsBoolean() ? found : found.withKnownColumns();
            Map<Integer, FileScan.Origin> origins = new HashMap<>();
            for (int column : read) {
              int path =
                  column < paths.size() ? column : extractions.get(column - paths.size()).column();
              origins.put(column, origin(query, node, file, path));
            }
            file = FileScan.extract(query, file, extractions, paths.size(), origins);
            parts.add(FileScan.of(file, origins, columns, hints, filters));
          }
        }
        if (!planned.named().isEmpty()) {
          query.counters().note(parts.size() + (parts.size() == 1 ? " file" : " files"));
        }
        return parts.size() == 1 ? parts.get(0).open(query) : new FileSequence(query, parts);
      }
    };
  }

  private synchronized List<Node> select(Query query, List<ScanFilter> filters) {
    List<Node> selected =
        selections.computeIfAbsent(filters, first -> files.select(query, filters, planned));
    checkColumns();
    return selected;
  }

  private void checkColumns() {
    if (!files.columns().fields().equals(planned.fields())) {
      throw new RangefoldException(
          ErrorCode.BAD_FILE, "The files' columns differ from the first's", new ColumnsChanged());
    }
  }

  /** Only here is a column that differs between the files an error: where a scan uses it. */
  private FileScan.Origin origin(Query query, Node node, Dataset file, int column) {
    ColumnPath path = paths.get(column);
    DataType type = path.field().type();
    NamedColumn named = planned.named().get(path.column());
    if (named != null && named.isKnown(node)) {
      ZoneId zone = query.options().timeZone();
      return file.file()
          .read(() -> new FileScan.Constant(type, field(named.value(node, zone), path)));
    }
    String name = fields().get(path.column()).name();
    Stored stored = MatchedColumns.find(file, name, path.column(), path.fields());
    if (stored == null) {
      if (!files.options().unionByName() && MatchedColumns.indexOf(file.fields(), name) < 0) {
        throw missing(file, path.column());
      }
      return new FileScan.Constant(type, null);
    }
    checkSupported(path, stored);
    boolean reached = file.paths().get(stored.place()).fields().size() == path.fields().size();
    if (reached
        && (Widening.fits(stored.type(), type) || Widening.fits(stored.valueType(), type))) {
      return new FileScan.Decoded(
          type,
          stored,
          misfit ->
              new RangefoldException(
                  misfit.code(), difference(path, stored) + ": " + misfit.getMessage()));
    } else if (stored.valueType().equals(DataType.UNTYPED)) {
      return new FileScan.Constant(type, null);
    }
    throw new RangefoldException(ErrorCode.TYPE_MISMATCH, difference(path, stored));
  }

  /** The part of a column's value that a path leads to. */
  private static @Nullable Object field(@Nullable Object column, ColumnPath path) {
    Object value = column;
    for (String name : path.fields()) {
      value =
          value instanceof NestedValue struct
              ? struct.parts().get(struct.type().fieldIndex(name))
              : null;
    }
    return value;
  }

  private static void checkSupported(ColumnPath path, Stored stored) {
    String type = stored.file().unsupportedType(stored.place());
    if (type != null) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "Column \"%s\" of '%s' has the type %s, which is not supported. Select the others"
              .formatted(path.field().name(), stored.file().file().name(), type));
    }
  }

  private RangefoldException missing(Dataset file, int column) {
    List<Stored> others = inEachFile(paths.get(column));
    return file.file()
        .named(
            InputFile.damaged(
                "it lacks the column \"%s\", which %s has. Give union_by_name = true to read NULL there"
                    .formatted(
                        fields().get(column).name(),
                        others.isEmpty()
                            ? "the path of another file"
                            : "'" + others.get(0).file().file().name() + "'")));
  }

  private String difference(ColumnPath path, Stored stored) {
    return "Column " + MatchedColumns.difference(path.field(), stored, inEachFile(path));
  }

  private List<Stored> inEachFile(ColumnPath path) {
    String name = fields().get(path.column()).name();
    return files.columns().matched().findAll(name, path.column(), path.fields());
  }

  private ColumnStatistics estimate(int column) {
    NamedColumn named = planned.named().get(column);
    if (named == null) {
      ColumnPath path = paths.get(column);
      return MatchedColumns.estimate(inEachFile(path), path.field().type(), files.isComplete());
    }
    PartitionKey key = named.key();
    return key == null
        ? ColumnStatistics.UNKNOWN
        : new ColumnStatistics(key.distinctValues(), 0, Double.NaN, Double.NaN);
  }
}
