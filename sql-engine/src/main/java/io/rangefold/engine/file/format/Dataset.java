package io.rangefold.engine.file.format;

import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One file as a table, for one execution. Its columns have been found out. Immutable, and holds no
 * file open.
 *
 * <p>The sources of many files are opened together, so opening one must be cheap and leave the file
 * closed. They claim morsels under one lock, so decoding belongs in {@code nextBatch}. A source
 * whose parallelism is 0 is taken to have no rows.
 */
public abstract class Dataset extends ScannableTable {
  private final InputFile file;
  private final List<Field> fields;
  private final List<ColumnPath> paths;

  /** Takes fields whose names differ in more than case. */
  protected Dataset(InputFile file, List<Field> fields) {
    this.file = file;
    this.fields = fields;
    this.paths = ColumnPath.of(fields);
  }

  /** For {@link #with}. */
  protected Dataset(Dataset whole, List<Extraction> extractions) {
    this.file = whole.file;
    this.fields = whole.fields;
    this.paths = new ArrayList<>(whole.paths);
    for (Extraction extraction : extractions) {
      ColumnPath nested = paths.get(extraction.column());
      Field value = new Field(nested.field().name(), extraction.type(), true);
      paths.add(new ColumnPath(nested.column(), nested.fields(), value, 0));
    }
  }

  /** The columns of a file that declares them, of which it must have one. */
  protected static <T> List<Field> fieldsOf(
      List<T> columns, Function<T, String> name, Function<T, DataType> type) {
    if (columns.isEmpty()) {
      throw InputFile.damaged("it has no columns");
    }
    return columns.stream()
        .map(each -> new Field(name.apply(each), type.apply(each), true))
        .toList();
  }

  public final InputFile file() {
    return file;
  }

  @Override
  public final List<Field> fields() {
    return fields;
  }

  @Override
  public final List<ColumnPath> paths() {
    return paths;
  }

  /**
   * A column's type, with {@link DataType#UNTYPED} for it or any part of it that is known to have
   * no value. Writers choose a type for those at will, so it says nothing of other files' types.
   */
  public DataType valueType(int column) {
    return paths.get(column).field().type();
  }

  /**
   * This file for a statement that names its columns, to which one that a sample lacked is nothing.
   */
  public Dataset withKnownColumns() {
    return this;
  }

  /** Whether it can give an extraction from one of its own paths without the whole values. */
  public boolean extracts(Extraction extraction) {
    return false;
  }

  /** This file with a further path for each of some extractions that it {@link #extracts}. */
  public Dataset with(List<Extraction> extractions) {
    throw new UnsupportedOperationException();
  }

  /** Whether rows that were not looked at may have more columns or fields, or other types. */
  public boolean isSampled() {
    return false;
  }

  /**
   * What the format calls the type of a column, or of a part of it, that cannot be read; null if
   * all can be. Such a type is listed as VARCHAR, so that the rest can be read.
   */
  public @Nullable String unsupportedType(int column) {
    return null;
  }

  /** The scan whose source gives some of the columns. */
  protected final Operator scanOf(List<Integer> columns, Function<Query, Source> source) {
    List<DataType> types = columns.stream().map(i -> paths.get(i).field().type()).toList();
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
