package io.rangefold.runtime.column;

import java.util.List;

/**
 * Up to {@link #MAX_ROWS} rows. Its producer reuses the arrays for its next batch, so a consumer
 * copies what it keeps and never writes to them.
 */
public final class Batch {
  /** Small enough that an operator's inputs and outputs stay in the first-level cache. */
  public static final int MAX_ROWS = 1024;

  private final int rows;
  private final Column[] columns;

  public Batch(int rows, Column... columns) {
    this.rows = rows;
    this.columns = columns;
  }

  public int rows() {
    return rows;
  }

  public int width() {
    return columns.length;
  }

  public Column column(int index) {
    return columns[index];
  }

  public Column[] columns() {
    return columns;
  }

  /** The given columns, without copying their values. */
  public Batch select(List<Integer> indexes) {
    Column[] selected = new Column[indexes.size()];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = columns[indexes.get(i)];
    }
    return new Batch(rows, selected);
  }

  /** A copy that outlives this batch. */
  public Batch copy() {
    Column[] copies = new Column[columns.length];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = new ColumnBuffer(rows).slice(columns[i], 0, rows);
    }
    return new Batch(rows, copies);
  }
}
