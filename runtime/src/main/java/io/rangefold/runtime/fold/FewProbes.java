package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.JoinKind;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.match.Arrangement;
import io.rangefold.runtime.match.Hull;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fold for a handful of kept rows, each with a range of an integer column. The folded side
 * streams past them once, neither stored nor sorted: O(n) for each kept row.
 */
final class FewProbes {
  private static final int MAX_ROWS = 4;

  private final Query query;
  private final FoldPlan plan;
  private final int keyColumn;
  private final List<Hull.Span> spans;
  private final Reservation memory;

  private FewProbes(
      Query query, FoldPlan plan, int keyColumn, List<Hull.Span> spans, Reservation memory) {
    this.query = query;
    this.plan = plan;
    this.keyColumn = keyColumn;
    this.spans = spans;
    this.memory = memory;
  }

  /** Returns null, having read no more of the inputs, unless they and the plan are of that kind. */
  static @Nullable Source open(Query query, FoldPlan plan, JoinKind kind, JoinInputs inputs) {
    if (!plan.isSimple(kind)
        || !inputs.isClustered()
        || inputs.clusters().side() != plan.kept()
        || inputs.first().rows() > MAX_ROWS) {
      return null;
    }
    Match match = plan.folds().get(0).branches().get(0);
    if (!match.isOneDimensionAlone() || !match.isOneLayerOrderedOn(plan.folded())) {
      return null;
    }
    Dimension dimension = match.dimensions().get(0);
    Projection terms = match.terms().get(plan.folded());
    if (terms.inputOf(dimension.key()) < 0 || !terms.types().get(dimension.key()).isIntegerWord()) {
      return null;
    }
    List<Hull.Span> spans = new ArrayList<>();
    for (int row = 0; row < inputs.first().rows(); row++) {
      Relation alone = inputs.first().reorder(query, new int[] {row}, 1, inputs.memory());
      Hull hull = Hull.of(query, match, dimension, plan.kept(), alone);
      if (hull == null) {
        return null;
      }
      spans.add(hull.outer());
    }
    return new FewProbes(query, plan, terms.inputOf(dimension.key()), spans, inputs.memory())
        .fold(kind, inputs);
  }

  private Source fold(JoinKind kind, JoinInputs inputs) {
    List<Adder> adders = Sink.drain(query, inputs.second(), Adder::new);
    Slots slots = adders.get(0).slots;
    adders.stream().skip(1).forEach(adder -> slots.combine(adder.slots));
    Relation kept = inputs.first();
    boolean[] matched = new boolean[kept.rows()];
    Partials partials = new Partials(0, kept.rows(), Arrangement.NONE, List.of(slots::newReader));
    Phases phases = new Phases(query);
    phases.add(
        () -> new MatchedRows(query, plan, kept, partials, new Column[0], matched, memory.child()));
    if (kind.keepsUnmatched(plan.kept())) {
      phases.add(
          () ->
              new UnmatchedRows(
                  query, unmatched(kept, matched).scan(query, () -> {}), plan, plan.kept()));
    }
    return phases.open(kept.rows(), memory::close);
  }

  private Relation unmatched(Relation kept, boolean[] matched) {
    int[] rows = IntStream.range(0, kept.rows()).filter(row -> !matched[row]).toArray();
    return kept.reorder(query, rows, rows.length, memory);
  }

  private static int dropNulls(boolean[] nulls, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += nulls[rows[i]] ? 0 : 1;
    }
    return kept;
  }

  private final class Adder implements Sink {
    private final Slots slots = new Slots(query, plan.folds().get(0), spans.size(), memory);
    private final Projection.Evaluator arguments =
        plan.folds().get(0).arguments().newEvaluator(query);
    private final int[] rows = new int[Batch.MAX_ROWS];
    private @Nullable BatchBuffer buffer;

    @Override
    public void accept(Batch batch, long position) {
      buffer = buffer == null ? new BatchBuffer(batch.width()) : buffer;
      Column key = batch.column(keyColumn);
      boolean[] nulls = key.nulls();
      for (int probe = 0; probe < spans.size(); probe++) {
        int count = spans.get(probe).select(key.words(), batch.rows(), rows);
        count = nulls == null ? count : dropNulls(nulls, rows, count);
        if (count > 0) {
          slots.addAll(probe, arguments.evaluate(buffer.gather(batch.columns(), rows, count)));
        }
        query.counters().cover(count);
        query.counters().touch(batch.rows());
      }
    }
  }
}
