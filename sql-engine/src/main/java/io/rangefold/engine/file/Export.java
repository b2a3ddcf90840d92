package io.rangefold.engine.file;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** COPY TO, with its format and options settled. Immutable; executions share it. */
public final class Export {
  private final FileAccess access;
  private final String path;
  private final List<Field> fields;
  private final FileFormat kind;
  private final boolean formatGiven;
  private final @Nullable PartitionOptions partitioning;

  /** That of the files in a folder. */
  private final String ending;

  private final BatchWriter.Factory format;

  public Export(FileAccess access, String path, Map<String, Object> options, List<Field> result) {
    access.check(FileAccess.path(path));
    FileOptions unread = new FileOptions(options);
    List<String> names = new UniqueColumnNames(result.stream().map(Field::name).toList()).list();
    this.access = access;
    this.path = path;
    fields =
        IntStream.range(0, result.size())
            .mapToObj(i -> new Field(names.get(i), result.get(i).type(), true))
            .toList();
    Optional<FileFormat> given = FileFormat.ofCopy(path, unread);
    kind = given.orElse(FileFormat.CSV);
    formatGiven = given.isPresent();
    List<String> keys = unread.texts("partition_by");
    partitioning = keys.isEmpty() ? null : PartitionOptions.of(keys, unread, fields);
    if (partitioning == null) {
      allowOverwrite(unread);
    }
    ending = kind.endingIn(path, "gzip".equalsIgnoreCase("" + options.get("compression")));
    format = kind.writer(partitioning == null ? path : ending, unread);
  }

  /** Writes the rows in their order, and returns their number. A failure leaves the old files. */
  public long run(Query query, Operator rows) {
    return partitioning == null ? writeFile(query, rows) : writeFolder(query, rows, partitioning);
  }

  /** A single file is always replaced, and DuckDB lets a statement say so. */
  private static void allowOverwrite(FileOptions options) {
    for (String name : List.of("overwrite", "overwrite_or_ignore")) {
      if (!options.flag(name).orElse(true)) {
        throw FileOptions.invalid(
            name, "true without PARTITION_BY, since a file is always replaced");
      }
    }
  }

  private long writeFolder(Query query, Operator rows, PartitionOptions options) {
    List<Field> keys = options.keys().stream().map(fields::get).toList();
    FolderLayout layout = new FolderLayout(keys, query.options().timeZone(), kind, formatGiven);
    try (StagedFolder folder = new StagedFolder(access, path, options.mode(), layout)) {
      long count = new PartitionWriter(query, fields, options, format, ending).write(rows, folder);
      folder.commit(query);
      return count;
    }
  }

  private long writeFile(Query query, Operator rows) {
    try (OutputFile file = OutputFile.replacing(access, path)) {
      BatchWriter writer = file.start(out -> format.open(query, fields, out));
      long count = 0;
      try (RowGroups groups = new RowGroups(query, rows.open(query), writer.groupRows())) {
        for (List<Batch> next = groups.next(); !next.isEmpty(); next = groups.next()) {
          List<Batch> group = next;
          file.write(() -> writer.write(group));
          count += group.stream().mapToLong(Batch::rows).sum();
        }
      }
      file.write(writer::finish);
      query.checkCancelled();
      file.commit();
      return count;
    }
  }
}
