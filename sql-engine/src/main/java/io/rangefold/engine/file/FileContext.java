package io.rangefold.engine.file;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.error.SqlPosition;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.table.ScanFilter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The files as one execution of a statement sees them. Each execution checks access, matches globs
 * and finds out columns anew, and once, however often its planning asks.
 */
public final class FileContext {
  private final FileAccess access;
  private final QueryOptions options;
  private final Cancellation cancellation;
  private final Map<FileCall, FileSet> sets = new LinkedHashMap<>();
  private boolean wholeFiles;

  public FileContext(FileAccess access, QueryOptions options, Cancellation cancellation) {
    this.access = access;
    this.options = options;
    this.cancellation = cancellation;
  }

  /**
   * The table that a call reads.
   *
   * @param scans takes the partition filters of each scan when a statement is planned, and gives
   *     them to each later execution of that plan
   * @param allColumns tells, once the statement is planned, whether a column that the files turn
   *     out to have could change its result
   */
  public ScannableTable table(
      FileCall call, List<List<ScanFilter>> scans, BooleanSupplier allColumns) {
    FileSet files =
        sets.computeIfAbsent(
            call, first -> new FileSet(call, access, options, cancellation, wholeFiles));
    return new FileTable(files, scans, allColumns);
  }

  /**
   * Plans and runs a statement, up to its first row. It starts again whenever the files turn out to
   * have other columns than it was planned for.
   */
  public <T> T widening(Supplier<T> statement) {
    while (true) {
      try {
        return statement.get();
      } catch (RangefoldException e) {
        if (!learnsFrom(e)) {
          throw withSurprises(e);
        }
      }
    }
  }

  private boolean learnsFrom(RangefoldException failure) {
    if (failure.getCause() instanceof FileTable.ColumnsChanged) {
      return true;
    } else if (failure.getCause() instanceof SampleTooSmall && !wholeFiles) {
      return readWholeFiles();
    }
    // A name or a type that the first file or a sample does not allow may be right for the rest.
    if ((isAboutColumns(failure) || failure.code().isDataError())
        && sets.values().stream().anyMatch(files -> files.isProvisional() && files.explore())) {
      return true;
    }
    // Planning reads a literal as the type of the column beside it, and an error there has a place.
    return (isAboutColumns(failure) || (failure.code().isDataError() && failure.position() != null))
        && sets.values().stream().anyMatch(FileSet::isSampled)
        && readWholeFiles();
  }

  private boolean readWholeFiles() {
    sets.clear();
    wholeFiles = true;
    return true;
  }

  /** A statement may be refused because a column has another type than its author thinks. */
  private RangefoldException withSurprises(RangefoldException failure) {
    SqlPosition place = failure.position();
    List<String> surprises =
        sets.values().stream().flatMap(files -> files.columns().surprises().stream()).toList();
    return place == null || surprises.isEmpty() || !isAboutColumns(failure)
        ? failure
        : new RangefoldException(
                failure.code(), failure.reason() + ". " + String.join(". ", surprises))
            .at(place);
  }

  private static boolean isAboutColumns(RangefoldException failure) {
    ErrorCode code = failure.code();
    return code == ErrorCode.UNKNOWN_COLUMN
        || code == ErrorCode.TYPE_MISMATCH
        || code == ErrorCode.UNKNOWN_FUNCTION;
  }
}
