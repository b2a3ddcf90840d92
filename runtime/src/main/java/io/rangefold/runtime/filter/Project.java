package io.rangefold.runtime.filter;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes a row of expressions for each input row, in order. */
public record Project(Operator input, Projection projection) implements Operator {
  @Override
  public List<DataType> types() {
    return projection.types();
  }

  @Override
  public Source open(Query query) {
    return new StreamingSource(query, input.open(query)) {
      @Override
      protected Stage newStage() {
        return new ProjectStage(projection.newEvaluator(query));
      }

      @Override
      public int @Nullable [] morselStarts() {
        return input.morselStarts();
      }

      @Override
      public ColumnFacts facts(int column) {
        return projection.facts(column, input::facts);
      }

      @Override
      public boolean isClustered(int column) {
        return projection.inputOf(column) >= 0 && input.isClustered(projection.inputOf(column));
      }

      @Override
      public void narrow(int column, KeyFilter filter) {
        if (projection.inputOf(column) >= 0) {
          input.narrow(projection.inputOf(column), filter);
        }
      }
    };
  }
}
