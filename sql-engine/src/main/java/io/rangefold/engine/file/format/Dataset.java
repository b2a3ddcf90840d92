package io.rangefold.engine.file.format;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.Field;
import java.util.List;

/** Files of one format whose columns have been found out. Immutable, and holds no file open. */
public interface Dataset {
  List<Field> fields();

  long estimatedRows();

  default ColumnStatistics statistics(int column) {
    return ColumnStatistics.UNKNOWN;
  }

  /** Reads the given columns of all rows, in the order of the files. */
  Source scan(Query query, List<Integer> columns, List<ColumnBound> hints);
}
