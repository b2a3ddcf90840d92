package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.RowStates;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The keys and states of a preserved side's unmatched rows. Each counts once, as a pair whose other
 * half is all NULL.
 */
final class UnmatchedRows extends StreamingSource {
  private final FoldPlan plan;
  private final Side side;
  private final Reservation memory;

  UnmatchedRows(Query query, Source rows, FoldPlan plan, Side side) {
    super(query, rows);
    this.plan = plan;
    this.side = side;
    memory = query.memory().child();
  }

  @Override
  protected Stage newStage() {
    return newStage(query, plan, side, memory);
  }

  static Stage newStage(Query query, FoldPlan plan, Side side, Reservation memory) {
    Projection.Evaluator evaluator = plan.alone().get(side).newEvaluator(query);
    List<RowStates> states =
        plan.measures().stream().map(measure -> new RowStates(measure.function(), memory)).toList();
    int keys = plan.keyTypes().size();
    return batch -> {
      Batch terms = evaluator.evaluate(batch);
      List<Column> output = new ArrayList<>(Arrays.asList(terms.columns()).subList(0, keys));
      for (int i = 0; i < states.size(); i++) {
        FoldPlan.Measure measure = plan.measures().get(i);
        if (measure.quantile() != null) {
          // These rows have no value for it, or they would be counted alone.
          output.add(Column.ofNulls(measure.function().resultType().layout(), batch.rows()));
        } else {
          Column[] arguments = terms.select(measure.aloneArguments()).columns();
          Collections.addAll(output, states.get(i).of(arguments, batch.rows()));
        }
      }
      return new Batch(batch.rows(), output.toArray(Column[]::new));
    };
  }

  @Override
  public void close() {
    super.close();
    memory.close();
  }
}
