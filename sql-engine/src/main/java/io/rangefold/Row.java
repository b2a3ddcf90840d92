package io.rangefold;

import io.rangefold.engine.client.LabelIndex;
import io.rangefold.engine.client.ResultColumn;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link Result}, which stays valid after the result has moved on or been closed.
 *
 * <p>A column is named by its place, counted from 0, or by its label in any case. A value is
 * converted as CAST converts it. Reading NULL as a primitive is an error.
 */
public final class Row {
  private final LabelIndex labels;
  private final ResultColumn[] columns;
  private final int row;

  Row(LabelIndex labels, ResultColumn[] columns, int row) {
    this.labels = labels;
    this.columns = columns;
    this.row = row;
  }

  public boolean isNull(int column) {
    return columns[column].isNull(row);
  }

  public boolean isNull(String label) {
    return isNull(labels.indexOf(label));
  }

  public boolean getBoolean(int column) {
    return present(column).asBoolean(row);
  }

  public boolean getBoolean(String label) {
    return getBoolean(labels.indexOf(label));
  }

  public int getInt(int column) {
    return present(column).asInt(row);
  }

  public int getInt(String label) {
    return getInt(labels.indexOf(label));
  }

  public long getLong(int column) {
    return present(column).asLong(row);
  }

  public long getLong(String label) {
    return getLong(labels.indexOf(label));
  }

  public double getDouble(int column) {
    return present(column).asDouble(row);
  }

  public double getDouble(String label) {
    return getDouble(labels.indexOf(label));
  }

  /** The value as SQL prints it. */
  public @Nullable String getString(int column) {
    return columns[column].asString(row);
  }

  public @Nullable String getString(String label) {
    return getString(labels.indexOf(label));
  }

  /** The value as the given class; {@code Object.class} gives the column's own. */
  public <T> @Nullable T get(int column, Class<T> type) {
    return (type.isPrimitive() ? present(column) : columns[column]).as(row, type);
  }

  public <T> @Nullable T get(String label, Class<T> type) {
    return get(labels.indexOf(label), type);
  }

  @Nullable Object boxed(int column) {
    return columns[column].boxed(row);
  }

  private ResultColumn present(int column) {
    if (isNull(column)) {
      throw new RangefoldException(
          ErrorCode.NULL_NOT_ALLOWED,
          "Column \"%s\" is NULL, which a primitive cannot hold".formatted(labels.get(column)));
    }
    return columns[column];
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (int i = 0; i < columns.length; i++) {
      text.add(labels.get(i) + "=" + getString(i));
    }
    return text.toString();
  }
}
