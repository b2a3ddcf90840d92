package io.rangefold.engine.catalog;

import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A flat value that a query takes from a nested column, and that a columnar file can give without
 * putting the column's values together.
 *
 * @param column the place of the nested column among the table's paths
 * @param subscript an element's position from 1, or a map's key, which is text or an integer
 * @param fields the places of the STRUCT fields that are then taken, one within another
 * @param fromWhole computes the value from a batch of just the nested column
 */
public record Extraction(
    int column, Kind kind, @Nullable Object subscript, List<Integer> fields, Projection fromWhole) {
  /** What is taken. */
  public enum Kind {
    /** {@code list[2]} or {@code map['key']}. */
    SUBSCRIPT,
    /** The number of a LIST's elements. */
    LENGTH,
    IS_NULL
  }

  public DataType type() {
    return fromWhole.types().get(0);
  }

  /** The same, where the column has another place. */
  public Extraction from(int place) {
    return new Extraction(place, kind, subscript, fields, fromWhole);
  }
}
