package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the picks of one left piece into rows to be ranked: it evaluates their order, and drops
 * most of those that cannot be among their left row's first. A candidate has the number of its left
 * row, the number and the place of its right row, and the keys of the order.
 */
final class Candidates {
  static final int LEFT_ROW = 0;
  static final int RIGHT_ROW = 1;

  /** The partner that holds the right row in the high half, and the row there in the low. */
  static final int PLACE = 2;

  private static final int FIRST_KEY = 3;
  static final List<SortKey> BY_LEFT_ROW = List.of(SortKey.ascending(LEFT_ROW, DataType.BIGINT));

  /** What is done with the picks of a branch. */
  enum Pass {
    /** They tighten the bounds, and become candidates. */
    ONLY,
    /** They only tighten the bounds, for which no ties are needed. */
    TRIAL,
    /** They only become candidates. */
    AFTER_TRIAL
  }

  private final Query query;
  private final TopKPlan plan;

  private final List<DataType> types;
  private final List<SortKey> keys = new ArrayList<>();
  private final Reservation memory;

  private final @Nullable CutoffBounds bounds;

  Candidates(Query query, TopKPlan plan, int leftRows, Reservation memory) {
    this.query = query;
    this.plan = plan;
    this.memory = memory;

    types =
        Stream.of(Collections.nCopies(FIRST_KEY, DataType.BIGINT), plan.order().values().types())
            .flatMap(List::stream)
            .toList();
    plan.order().keys().forEach(key -> keys.add(key.withColumn(FIRST_KEY + key.column())));
    if (!plan.cutoff().withTies()) {
      keys.add(new SortKey(RIGHT_ROW, DataType.BIGINT, true, false));
    }
    bounds = keys.isEmpty() ? null : CutoffBounds.of(query, plan, leftRows, memory);
  }

  List<DataType> types() {
    return types;
  }

  /** The order of a left row's candidates. */
  List<SortKey> keys() {
    return keys;
  }

  /** Whether bounds from later branches could spare the first its ties. */
  boolean needsTrials() {
    return bounds != null && plan.prefix().hasKeys() && plan.picksTies();
  }

  /** Takes the first columns of a candidate, and then those that the order reads. */
  Source of(BranchPicks picks, List<LayerPicks.Output> outputs, Pass pass) {
    CutoffBounds watched = picks.picksTiesInOrder() ? bounds : null;
    Function<Layer, @Nullable IntPredicate> wantsTies =
        layer -> pass == Pass.TRIAL ? row -> false : watched == null ? null : watched.begin(layer);
    Source evaluated =
        new StreamingSource(query, picks.open(outputs, List.of(), wantsTies)) {
          @Override
          protected Stage newStage() {
            return new Evaluation(pass, watched != null && pass != Pass.TRIAL);
          }
        };
    return picks.followsWholeOrder()
        ? evaluated
        : new Shortlists(query, evaluated, types, keys, plan.cutoff(), memory);
  }

  private final class Evaluation implements Stage {
    private final Pass pass;
    private final boolean notesBeaten;
    private final Projection.Evaluator evaluator = plan.order().values().newEvaluator(query);
    private final RowOrder order = new RowOrder(keys);
    private final BatchBuffer buffer = new BatchBuffer(types.size());
    private final int[] leftRows = new int[Batch.MAX_ROWS];
    private final long[] prefixes = new long[Batch.MAX_ROWS];
    private final int[] kept = new int[Batch.MAX_ROWS];

    Evaluation(Pass pass, boolean notesBeaten) {
      this.pass = pass;
      this.notesBeaten = notesBeaten;
    }

    @Override
    public @Nullable Batch first(Batch picks) {
      int count = picks.rows();
      Column[] read = Arrays.copyOfRange(picks.columns(), FIRST_KEY, picks.width());
      Batch values = evaluator.evaluate(new Batch(count, read));
      Column[] columns = Arrays.copyOf(picks.columns(), types.size());
      System.arraycopy(values.columns(), 0, columns, FIRST_KEY, values.width());
      CutoffBounds filter = bounds;
      if (filter == null) {
        return new Batch(count, columns);
      }
      readRows(columns[LEFT_ROW], count, leftRows);
      NoInline.run(() -> order.writePrefixes(columns, count, prefixes));
      boolean tightens = pass != Pass.AFTER_TRIAL;
      int passed = NoInline.count(() -> filter.select(leftRows, prefixes, count, kept, tightens));
      if (notesBeaten && passed < count) {
        NoInline.run(() -> filter.noteBeaten(leftRows, prefixes, count));
      }
      return passed == 0 || pass == Pass.TRIAL ? null : buffer.gather(columns, kept, passed);
    }
  }

  static void readRows(Column numbers, int count, int[] rows) {
    long[] words = numbers.words();
    for (int i = 0; i < count; i++) {
      rows[i] = (int) words[i];
    }
  }
}
