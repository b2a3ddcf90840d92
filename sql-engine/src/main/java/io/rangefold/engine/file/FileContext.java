package io.rangefold.engine.file;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The files as one execution of a statement sees them. Each execution checks access, matches globs
 * and finds out columns anew, and once, however often its planning asks.
 */
public final class FileContext {
  private final FileAccess access;
  private final QueryOptions options;
  private final Cancellation cancellation;
  private final Map<FileCall, ScannableTable> tables = new HashMap<>();
  private boolean wholeFiles;

  public FileContext(FileAccess access, QueryOptions options, Cancellation cancellation) {
    this.access = access;
    this.options = options;
    this.cancellation = cancellation;
  }

  public ScannableTable table(FileCall call) {
    return tables.computeIfAbsent(call, this::inspect);
  }

  /**
   * Plans and runs a statement, up to its first row. If it meets a value that does not fit a type
   * inferred from a sample, it is planned and run again with types inferred from all rows.
   */
  public <T> T widening(Supplier<T> statement) {
    try {
      return statement.get();
    } catch (RangefoldException e) {
      if (!(e.getCause() instanceof SampleTooSmall)) {
        throw e;
      }
      tables.clear();
      wholeFiles = true;
      return statement.get();
    }
  }

  private ScannableTable inspect(FileCall call) {
    List<InputFile> files =
        call.paths().stream()
            .flatMap(path -> Glob.find(access, cancellation, path).stream())
            .toList();
    List<Field> target = call.target();
    FileFormat.Inspector inspector =
        call.format().inspector(new FileOptions(call.options()), target);
    try (Query query = new Query(options, cancellation)) {
      Dataset table = inspector.inspect(query, files, wholeFiles);
      if (target != null && target.size() != table.fields().size()) {
        throw new RangefoldException(
            ErrorCode.BAD_FILE,
            "'%s' has %d columns, and COPY is to fill %d"
                .formatted(files.get(0).name(), table.fields().size(), target.size()));
      }
      return table;
    }
  }
}
