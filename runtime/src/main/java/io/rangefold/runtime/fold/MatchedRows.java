package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Take;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.join.SiftedSource;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Each kept row that has a match, once: its group keys, and then the states of the measures. */
final class MatchedRows extends SiftedSource {
  private final Query query;
  private final FoldPlan plan;
  private final Relation kept;
  private final Partials partials;
  private final Column[] foldedKeys;
  private final boolean @Nullable [] matched;
  private final Reservation memory;

  /**
   * Reads partials that stay valid until this closes their memory.
   *
   * @param foldedKeys a batch's worth of the one group of the folded side that the partials are of
   * @param matched where to flag the rows that are emitted, if anywhere
   */
  MatchedRows(
      Query query,
      FoldPlan plan,
      Relation kept,
      Partials partials,
      Column[] foldedKeys,
      boolean @Nullable [] matched,
      Reservation memory) {
    super(query, partials.end() - partials.first(), memory::close);
    this.query = query;
    this.plan = plan;
    this.kept = kept;
    this.partials = partials;
    this.foldedKeys = foldedKeys;
    this.matched = matched;
    this.memory = memory;
  }

  @Override
  protected Sieve newSieve() {
    return new Emitter();
  }

  private final class Emitter implements Sieve {
    private final List<Partials.Reader> readers =
        partials.folds().stream().map(Supplier::get).toList();
    private final List<MeasureStates> measures =
        plan.measures().stream().map(measure -> new MeasureStates(measure, memory)).toList();
    private final Projection.Evaluator keptTerms =
        plan.keptTerms().projection().newEvaluator(query);
    private final Projection.Evaluator keptKeys = plan.keys().get(plan.kept()).newEvaluator(query);

    private final BatchBuffer keptBuffer = new BatchBuffer(kept.columns().length);
    private final BatchBuffer stateBuffer =
        new BatchBuffer(
            plan.folds().stream()
                .flatMap(fold -> fold.partials().stream())
                .mapToInt(partial -> partial.function().stateTypes().size())
                .sum());
    private final int[] rows = new int[Batch.MAX_ROWS];
    private final int[] selected = new int[Batch.MAX_ROWS];

    @Override
    public @Nullable Batch sift(int offset, int candidates) {
      int from = partials.first() + offset;
      List<Column[][]> states =
          readers.stream().map(reader -> reader.read(from, candidates)).toList();
      partials.rowsAt(from, candidates, rows);
      int count = select(states.get(0)[0][0].words(), candidates);
      if (count == 0) {
        return null;
      } else if (count < candidates) {
        compact(states, Take.gather(selected, count));
      }
      for (int i = 0; matched != null && i < count; i++) {
        matched[rows[i]] = true;
      }
      Batch row = keptRows(states, count);
      Batch terms = keptTerms.evaluate(row);
      List<Column> output = new ArrayList<>(Arrays.asList(keptKeys.evaluate(row).columns()));
      Collections.addAll(output, foldedKeys);
      measures.forEach(measure -> Collections.addAll(output, measure.of(states, terms)));
      return new Batch(count, output.toArray(Column[]::new));
    }

    private Batch keptRows(List<Column[][]> states, int count) {
      FoldPlan.KeptTerms terms = plan.keptTerms();
      Column[] columns = Arrays.copyOf(kept.columns(), terms.width() + terms.exposed().size());
      terms
          .columns()
          .forEach(
              column ->
                  columns[column] = keptBuffer.column(column).gather(columns[column], rows, count));
      for (int i = 0; i < terms.exposed().size(); i++) {
        FoldPlan.Exposed exposed = terms.exposed().get(i);
        columns[terms.width() + i] = states.get(exposed.fold())[exposed.partial()][0];
      }
      return new Batch(count, columns);
    }

    private int select(long[] pairs, int candidates) {
      int count = 0;
      for (int i = 0; i < candidates; i++) {
        selected[count] = i;
        rows[count] = rows[i];
        count += (int) (-pairs[i] >>> 63);
      }
      return count;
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
}
