package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.column.Take;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's output of the kept rows that have a match: group keys, and then the measures'
 * states.
 */
final class Emitter {
  private final FoldPlan plan;
  private final boolean keepsAll;
  private final Column[] foldedKeys;
  private final List<MeasureStates> measures;
  private final Projection.Evaluator keptTerms;
  private final Projection.Evaluator keptKeys;
  private final BatchBuffer keptBuffer;
  private final BatchBuffer stateBuffer;
  private final int[] selected = new int[Batch.MAX_ROWS];

  /**
   * Prepares the output.
   *
   * @param foldedKeys a batch's worth of the one group of the folded side that all partials are of
   * @param keepsAll whether to emit unmatched rows too; see {@link FoldPlan#treatsUnmatchedAlike}
   */
  Emitter(Query query, FoldPlan plan, Column[] foldedKeys, boolean keepsAll, Reservation memory) {
    this.keepsAll = keepsAll;
    this.plan = plan;
    this.foldedKeys = foldedKeys;
    measures = MeasureStates.of(plan, memory);
    keptTerms = plan.keptTerms().projection().newEvaluator(query);
    keptKeys = plan.keys().get(plan.kept()).newEvaluator(query);
    keptBuffer = new BatchBuffer(plan.keptTerms().width());
    stateBuffer =
        new BatchBuffer(plan.folds().stream().mapToInt(fold -> fold.stateTypes().size()).sum());
  }

  /**
   * The output for a batch, or null if no row has a match.
   *
   * @param kept only the columns that the plan reads need be valid
   * @param states by fold and then by partial; the arrays are changed
   */
  @Nullable Batch emit(Column[] kept, List<Column[][]> states, int candidates) {
    int count =
        keepsAll ? candidates : RowLists.whereZero(false, pairs(states), candidates, selected);
    if (count == 0) {
      return null;
    }
    FoldPlan.KeptTerms terms = plan.keptTerms();
    Column[] columns = Arrays.copyOf(kept, terms.width() + terms.exposed().size());
    if (count < candidates) {
      Take take = Take.gather(selected, count);
      compact(states, take);
      terms
          .columns()
          .forEach(column -> columns[column] = keptBuffer.column(column).take(kept[column], take));
    }
    for (int i = 0; i < terms.exposed().size(); i++) {
      FoldPlan.Exposed exposed = terms.exposed().get(i);
      columns[terms.width() + i] = states.get(exposed.fold())[exposed.partial()][exposed.column()];
    }
    Batch row = new Batch(count, columns);
    Batch values = keptTerms.evaluate(row);
    List<Column> output = new ArrayList<>(Arrays.asList(keptKeys.evaluate(row).columns()));
    Collections.addAll(output, foldedKeys);
    measures.forEach(measure -> Collections.addAll(output, measure.of(states, values)));
    return new Batch(count, output.toArray(Column[]::new));
  }

  /** The number of pairs of each row. */
  static long[] pairs(List<Column[][]> states) {
    return states.get(0)[0][0].words();
  }

  private void compact(List<Column[][]> states, Take take) {
    int next = 0;
    for (Column[][] fold : states) {
      for (int partial = 0; partial < fold.length; partial++) {
        Column[] columns = fold[partial].clone();
        for (int i = 0; i < columns.length; i++) {
          columns[i] = stateBuffer.column(next++).take(columns[i], take);
        }
        fold[partial] = columns;
      }
    }
  }
}
