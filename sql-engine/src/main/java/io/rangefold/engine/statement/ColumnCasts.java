package io.rangefold.engine.statement;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts each column in a loop of its own, so that an error can name the column. */
record ColumnCasts(List<Cast> casts) implements Projection {
  /**
   * The cast of one column.
   *
   * @param projection of a batch of that column alone, or null if the column has the type already
   */
  record Cast(Field target, @Nullable Projection projection) {}

  static String place(String column) {
    return "column \"" + column + '"';
  }

  @Override
  public List<DataType> types() {
    return casts.stream().map(cast -> cast.target.type()).toList();
  }

  @Override
  public int inputOf(int output) {
    return casts.get(output).projection == null ? output : -1;
  }

  @Override
  public @Nullable Part part(int output) {
    return null;
  }

  @Override
  public Evaluator newEvaluator(Query query) {
    List<Evaluator> evaluators = casts.stream().map(cast -> evaluator(cast, query)).toList();
    return input -> {
      Column[] columns = new Column[evaluators.size()];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = evaluators.get(i).evaluate(new Batch(input.rows(), input.column(i))).column(0);
      }
      return new Batch(input.rows(), columns);
    };
  }

  private static Evaluator evaluator(Cast cast, Query query) {
    if (cast.projection == null) {
      return column -> column;
    }
    Evaluator evaluator = cast.projection.newEvaluator(query);
    String place = place(cast.target.name());
    return column -> RangefoldException.in(place, () -> evaluator.evaluate(column));
  }
}
