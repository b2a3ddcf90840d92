package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.join.JoinKind;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.match.Arrangement;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.ProbeSieve;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fold for a handful of kept rows. The folded side streams past them once, neither stored nor
 * sorted: O(n) for each kept row.
 */
final class FewProbes implements Sink {
  /** Up to this many kept rows, a pass over the keys for each costs less than sorting them. */
  static final int MAX_ROWS = 4;

  private final Query query;
  private final Fold fold;
  private final int probes;
  private final ProbeSieve.Selector selector;
  private final Slots slots;
  private final Projection.Evaluator arguments;

  /** The columns that the arguments are, or null if some are computed. */
  private final @Nullable List<Integer> plain;

  private final int[] rows = new int[Batch.MAX_ROWS];
  private @Nullable BatchBuffer buffer;

  private FewProbes(Query query, Fold fold, ProbeSieve sieve, int probes, Reservation memory) {
    this.query = query;
    this.fold = fold;
    this.probes = probes;
    selector = sieve.newSelector();
    slots = new Slots(query, fold.functions(), probes, memory);
    arguments = fold.arguments().newEvaluator(query);
    List<Integer> inputs =
        IntStream.range(0, fold.arguments().types().size())
            .mapToObj(fold.arguments()::inputOf)
            .toList();
    plain = inputs.contains(-1) ? null : inputs;
  }

  /** Returns null, having read no more of the inputs, unless they and the plan are of that kind. */
  static @Nullable Source open(Query query, FoldPlan plan, JoinKind kind, JoinInputs inputs) {
    if (!plan.isSimple(kind)
        || !inputs.isClustered()
        || inputs.clusters().side() != plan.kept()
        || inputs.first().rows() > MAX_ROWS) {
      return null;
    }
    Fold fold = plan.folds().get(0);
    Match match = fold.branches().get(0);
    Relation kept = inputs.first();
    Reservation memory = inputs.memory();
    ProbeSieve sieve = ProbeSieve.of(query, match, inputs.clusters(), kept, memory);
    if (sieve == null) {
      return null;
    }
    List<FewProbes> sinks =
        Sink.drain(
            query, inputs.second(), () -> new FewProbes(query, fold, sieve, kept.rows(), memory));
    Slots slots = sinks.get(0).slots;
    sinks.stream().skip(1).forEach(sink -> slots.combine(sink.slots));
    return emit(query, plan, kind, kept, slots, memory);
  }

  private static Source emit(
      Query query, FoldPlan plan, JoinKind kind, Relation kept, Slots slots, Reservation memory) {
    Partials partials = new Partials(0, kept.rows(), Arrangement.NONE, List.of(slots::newReader));
    Phases phases = new Phases(query);
    phases.add(
        () -> new MatchedRows(query, plan, kept, partials, new Column[0], null, memory.child()));
    if (kind.keepsUnmatched(plan.kept())) {
      long[] pairs = Emitter.pairs(partials.newReader().read(0, kept.rows()));
      boolean[] alone = new boolean[kept.rows()];
      IntStream.range(0, alone.length).forEach(row -> alone[row] = pairs[row] == 0);
      Source rows = kept.filter(query, alone, memory).scan(query, () -> {});
      phases.add(() -> new UnmatchedRows(query, rows, plan, plan.kept()));
    }
    return phases.open(kept.rows(), memory::close);
  }

  @Override
  public void accept(Batch batch, long position) {
    selector.begin(batch);
    for (int probe = 0; probe < probes; probe++) {
      int count = selector.select(probe, rows);
      if (count > 0) {
        Batch matches = plain == null ? batch : batch.select(plain);
        if (count < batch.rows()) {
          buffer = buffer == null ? new BatchBuffer(matches.width()) : buffer;
          matches = buffer.gather(matches.columns(), rows, count);
        }
        slots.addAll(fold, probe, plain == null ? arguments.evaluate(matches) : matches);
      }
      query.counters().cover(count);
      query.counters().touch(batch.rows());
    }
  }
}
