package io.rangefold.engine.file;

import static java.util.function.Predicate.not;

import io.rangefold.engine.file.FileTree.Node;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one execution knows of the files that a call reads.
 *
 * <p>A filter can skip files only once the statement is planned, and planning needs their columns.
 * So where paths give columns, only the first file is inspected at first. The files that a scan
 * selects are added before the statement runs. If that changes the columns, it is planned again.
 * Knowledge only grows, so this ends.
 */
final class FileSet {
  private final FileCall call;
  private final QueryOptions queryOptions;
  private final Cancellation cancellation;
  private final boolean wholeFiles;
  private final SourceOptions options;
  private final Map<String, PartitionKey> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<FileTree> trees;
  private final FileFormat format;

  /** Whether the format is that of the files in a folder, which must then agree. */
  private final boolean byContents;

  private final FileFormat.Inspector inspector;

  /** The columns that COPY fills from paths. */
  private final List<Field> targetKeys;

  /** The files inspected. One that has neither rows nor columns has no dataset. */
  private Map<Node, @Nullable Dataset> inspected = new LinkedHashMap<>();

  private final Set<Node> selected = new HashSet<>();
  private boolean complete;
  private boolean scanned;
  private TableColumns columns;

  FileSet(
      FileCall call,
      FileAccess access,
      QueryOptions queryOptions,
      Cancellation cancellation,
      boolean wholeFiles) {
    this.call = call;
    this.queryOptions = queryOptions;
    this.cancellation = cancellation;
    this.wholeFiles = wholeFiles;
    FileOptions unread = new FileOptions(call.options());
    options = SourceOptions.of(unread);
    FileFormat named = call.formatUnlessFolder(access);
    FileTree.Context context =
        new FileTree.Context(
            access,
            cancellation,
            name -> FileFormat.isData(named, name),
            options.hivePartitioning() ? this::key : null);
    trees = call.paths().stream().map(path -> new FileTree(context, path)).toList();
    List<Node> firsts = trees.stream().map(FileTree::first).toList();
    Node first =
        firsts.stream().filter(node -> node.file().size() > 0).findFirst().orElse(firsts.get(0));
    format = named != null ? named : FileFormat.ofName(first.file().name()).orElseThrow();
    byContents = named == null;
    List<Field> target = call.target();
    targetKeys = target == null ? List.of() : keysToFill(target, first, unread.copy());
    inspector =
        format.inspector(
            unread,
            target == null ? null : target.stream().filter(not(targetKeys::contains)).toList());
    boolean skips = first.partition() != null || options.filename().isPresent();
    complete = !skips || options.unionByName() || target != null;
    columns = complete ? inspect(list(nodes -> nodes)) : inspectOne(first);
  }

  TableColumns columns() {
    return columns;
  }

  SourceOptions options() {
    return options;
  }

  /** Whether every file has been inspected. */
  boolean isComplete() {
    return complete;
  }

  /** Whether a statement has been planned with what may be too little knowledge. */
  boolean isProvisional() {
    return !complete && selected.isEmpty();
  }

  /** See {@link Dataset#isSampled}. */
  boolean isSampled() {
    return datasets().stream().anyMatch(Dataset::isSampled);
  }

  void expectScan() {
    scanned = true;
  }

  /** A statement that scans none of the files, such as DESCRIBE, gets the columns of them all. */
  void prepare() {
    if (!scanned && isProvisional()) {
      columns =
          Objects.requireNonNullElse(RangefoldException.unlessDataError(this::inspectAll), columns);
    }
  }

  double rowCount() {
    double rows = datasets().stream().mapToDouble(Dataset::rowCount).sum();
    double files = trees.stream().mapToDouble(FileTree::estimateFiles).sum();
    return complete ? rows : rows * files / inspected.size();
  }

  @Nullable Dataset dataset(Node file) {
    return inspected.get(file);
  }

  /** Inspects the files that pass a scan's filters, unless the columns change even before that. */
  List<Node> select(Query query, List<ScanFilter> filters, TableColumns planned) {
    List<Node> files = list(new PartitionPruner(query, filters, planned.named()));
    columns = describe(columns.matched());
    if (columns.fields().equals(planned.fields()) && selected.addAll(files)) {
      if (!inspected.keySet().containsAll(files)) {
        columns = inspectToo(files);
        complete = filters.isEmpty();
      } else if (!columns.matched().conflicts().isEmpty()) {
        columns = describe(match());
      }
    }
    return files;
  }

  /**
   * Learns more for a statement whose filters are not known, until the columns change: from the
   * last file, which is likely the newest, then from the names of all, and then from their
   * contents. Returns whether they have changed.
   */
  boolean explore() {
    List<Field> before = columns.fields();
    List<Supplier<TableColumns>> steps =
        List.of(
            () -> inspectToo(List.of(trees.get(trees.size() - 1).last())),
            () -> {
              list(nodes -> nodes);
              return describe(columns.matched());
            },
            this::inspectAll);
    for (Supplier<TableColumns> step : steps) {
      // A file that cannot be read matters only to a statement that selects it.
      columns = Objects.requireNonNullElse(RangefoldException.unlessDataError(step), columns);
      if (!columns.fields().equals(before)) {
        return true;
      }
    }
    return false;
  }

  private PartitionKey key(String name) {
    return keys.computeIfAbsent(name, first -> new PartitionKey(queryOptions.timeZone()));
  }

  private List<Node> list(UnaryOperator<List<Node>> prune) {
    return trees.stream().flatMap(tree -> tree.files(prune).stream()).toList();
  }

  /** The keys among COPY's columns, unless the files themselves have those columns. */
  private List<Field> keysToFill(List<Field> target, Node first, FileOptions formatOptions) {
    List<Field> found =
        target.stream().filter(to -> Partition.find(first.partition(), to.name()) != null).toList();
    if (found.isEmpty()) {
      return found;
    }
    List<? extends Dataset> alone =
        RangefoldException.unlessDataError(
            () -> read(format.inspector(formatOptions, null), List.of(first)));
    List<Field> own = alone == null || alone.isEmpty() ? List.of() : alone.get(0).fields();
    if (format.isCopiedByName()) {
      return found.stream().filter(key -> MatchedColumns.indexOf(own, key.name()) < 0).toList();
    }
    return own.size() >= target.size() ? List.of() : found;
  }

  /** A filter may yet skip the first file, so if that is damaged, another gives the columns. */
  private TableColumns inspectOne(Node first) {
    try {
      return inspect(List.of(first));
    } catch (RangefoldException failure) {
      for (Node other :
          failure.code() == ErrorCode.BAD_FILE ? list(nodes -> nodes) : List.<Node>of()) {
        TableColumns found = RangefoldException.unlessDataError(() -> inspect(List.of(other)));
        if (found != null) {
          return found;
        }
      }
      throw failure;
    }
  }

  private TableColumns inspectAll() {
    TableColumns all = inspect(list(nodes -> nodes));
    complete = true;
    return all;
  }

  /** Text formats infer from all the files together, so those known already are inspected again. */
  private TableColumns inspectToo(List<Node> files) {
    return inspect(Stream.concat(inspected.keySet().stream(), files.stream()).distinct().toList());
  }

  private TableColumns inspect(List<Node> files) {
    Map<InputFile, Dataset> datasets = new HashMap<>();
    read(inspector, files).forEach(dataset -> datasets.put(dataset.file(), dataset));
    inspected = new LinkedHashMap<>();
    files.forEach(file -> inspected.put(file, datasets.get(file.file())));
    if (trees.size() == 1) {
      refuseNotes(datasets());
    }
    return describe(match());
  }

  /**
   * A README beside CSV files parses as CSV too, and a query that uses no column would count it.
   */
  private static void refuseNotes(List<Dataset> files) {
    Dataset data =
        files.stream().filter(file -> !FileFormat.mayBeNotes(file.file())).findFirst().orElse(null);
    for (Dataset other : files) {
      if (data != null
          && FileFormat.mayBeNotes(other.file())
          && other.fields().stream()
              .allMatch(field -> MatchedColumns.indexOf(data.fields(), field.name()) < 0)) {
        throw new RangefoldException(
            ErrorCode.BAD_FILE,
            "'%s' has none of the columns of '%s'. To leave it out, give a glob such as '**/*.csv'"
                .formatted(other.file().name(), data.file().name()));
      }
    }
  }

  private List<? extends Dataset> read(FileFormat.Inspector reader, List<Node> files) {
    List<InputFile> inputs = files.stream().map(Node::file).toList();
    for (InputFile file : inputs) {
      if (byContents && FileFormat.ofName(file.name()).orElseThrow() != format) {
        throw new RangefoldException(
            ErrorCode.BAD_FILE,
            "'%s' has %s files, and also '%s'. Name the format to read, as read_parquet does"
                .formatted(call.paths().get(0), format, file.name()));
      }
    }
    try (Query query = new Query(queryOptions, cancellation)) {
      return reader.inspect(query, inputs, wholeFiles);
    }
  }

  private List<Dataset> datasets() {
    return inspected.values().stream().filter(Objects::nonNull).toList();
  }

  private MatchedColumns match() {
    Set<Dataset> read = selected.stream().map(inspected::get).collect(Collectors.toSet());
    return new MatchedColumns(datasets(), read::contains);
  }

  private TableColumns describe(MatchedColumns matched) {
    List<Field> target = call.target();
    if (target != null) {
      return TableColumns.ofCopy(matched, target, targetKeys, this::key);
    }
    Map<String, PartitionKey> used = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Node file : inspected.keySet()) {
      for (Partition each = file.partition(); each != null; each = each.outer()) {
        used.computeIfAbsent(each.key(), this::key);
      }
    }
    return TableColumns.of(matched, options, used);
  }
}
