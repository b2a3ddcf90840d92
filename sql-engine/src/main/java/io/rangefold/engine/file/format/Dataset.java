package io.rangefold.engine.file.format;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.function.Function;

/**
 * Files of one format as a table, for one execution. Its columns have been found out, and its rows
 * come in the order of the files. Immutable, and holds no file open.
 */
public abstract class Dataset extends ScannableTable {
  /** The scan whose source gives some of the columns. */
  protected final Operator scanOf(List<Integer> columns, Function<Query, Source> source) {
    List<DataType> types = columns.stream().map(fields()::get).map(Field::type).toList();
    return new Operator() {
      @Override
      public List<DataType> types() {
        return types;
      }

      @Override
      public Source open(Query query) {
        return source.apply(query);
      }
    };
  }
}
