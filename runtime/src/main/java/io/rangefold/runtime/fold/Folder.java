package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.join.JoinInputs;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes all partials for some kept rows. If one layer holds every pair, they are read straight
 * from its structures. Otherwise those of each layer are merged into a slot for each kept row.
 */
final class Folder {
  private final Query query;
  private final FoldPlan plan;
  private final JoinInputs inputs;
  private final Relation kept;
  private final Reservation memory;

  /** Folded rows that are in memory while the reservation is open. */
  interface Rows {
    Relation load(Reservation memory);
  }

  Folder(Query query, FoldPlan plan, JoinInputs inputs, Relation kept, Reservation memory) {
    this.query = query;
    this.plan = plan;
    this.inputs = inputs;
    this.kept = kept;
    this.memory = memory;
  }

  /**
   * Folds all of the given parts of the folded side.
   *
   * @param groups see {@link LayerFold#compute}
   */
  Partials fold(List<Rows> parts, @Nullable Labels groups, Reservation result) {
    Totals totals = new Totals(result);
    for (Rows part : parts) {
      Reservation partMemory = result.child();
      Relation folded = part.load(partMemory);
      for (int index = 0; index < plan.folds().size(); index++) {
        Fold fold = plan.folds().get(index);
        Reservation foldMemory = partMemory.child();
        Relation arguments =
            Terms.evaluate(
                query,
                fold.arguments(),
                folded,
                () -> matched(fold, folded, plan.folded()),
                foldMemory);
        for (Match branch : fold.branches()) {
          Reservation branchMemory = foldMemory.child();
          List<Supplier<Layer>> layers = layers(fold, branch, folded, branchMemory);
          boolean only =
              layers.size() == 1
                  && parts.size() == 1
                  && plan.folds().size() == 1
                  && fold.branches().size() == 1;
          for (Supplier<Layer> next : layers) {
            Layer layer = next.get();
            query.counters().cover(index == 0 ? layer.ranges().width() : 0);
            LayerFold layerFold = new LayerFold(query, fold, layer, plan.folded(), arguments);
            if (only) {
              return layerFold.compute(groups);
            } else if (layer.ranges().width() > 0) {
              totals.add(index, layerFold.compute(groups));
            }
            layer.memory().close();
          }
          branchMemory.close();
        }
        foldMemory.close();
      }
      partMemory.close();
    }
    return totals.partials();
  }

  /** Flags the rows of one side that are in a pair of a fold. */
  boolean[] matched(Fold fold, Relation folded, Side side) {
    boolean[] matched = memory.flags(side == plan.kept() ? kept.rows() : folded.rows());
    forEachLayer(fold, folded, layer -> layer.markMatched(side, matched));
    return matched;
  }

  void forEachLayer(Fold fold, Relation folded, Consumer<Layer> action) {
    for (Match branch : fold.branches()) {
      try (Reservation scratch = memory.child()) {
        for (Supplier<Layer> next : layers(fold, branch, folded, scratch)) {
          Layer layer = next.get();
          action.accept(layer);
          layer.memory().close();
        }
      }
    }
  }

  private List<Supplier<Layer>> layers(
      Fold fold, Match branch, Relation folded, Reservation target) {
    Matcher matcher =
        new Matcher(
            query, branch, Sides.of(plan.kept(), kept, folded), inputs.clustersOf(branch), target);
    return fold.partials().stream().anyMatch(Partial::distinct)
        ? List.of(() -> matcher.onlyLayer(plan.folded()))
        : matcher.exactCover(plan.folded()).layers();
  }

  /** A slot for each kept row in each partial, made on first use. */
  private final class Totals {
    private final Reservation target;
    private final List<List<Accumulator>> slots = new ArrayList<>();

    Totals(Reservation target) {
      this.target = target;
    }

    void add(int fold, Partials layer) {
      List<Accumulator> accumulators = slots().get(fold);
      query.parallelRanges(
          layer.end() - layer.first(),
          (start, end) -> {
            Partials.Reader reader = layer.folds().get(0).get();
            int[] rows = new int[Batch.MAX_ROWS];
            for (int from = layer.first() + start;
                from < layer.first() + end;
                from += Batch.MAX_ROWS) {
              int count = Math.min(Batch.MAX_ROWS, layer.first() + end - from);
              layer.rowsAt(from, count, rows);
              Column[][] states = reader.read(from, count);
              for (int partial = 0; partial < states.length; partial++) {
                accumulators.get(partial).merge(rows, states[partial], count);
              }
            }
          });
    }

    Partials partials() {
      slots();
      return new Partials(
          0,
          kept.rows(),
          null,
          IntStream.range(0, slots.size())
              .<Supplier<Partials.Reader>>mapToObj(fold -> () -> newReader(fold))
              .toList());
    }

    private Partials.Reader newReader(int fold) {
      List<Partial> partials = plan.folds().get(fold).partials();
      Folded.Reader[] readers = new Folded.Reader[partials.size()];
      Arrays.setAll(
          readers,
          i -> Folded.of(partials.get(i).function(), slots.get(fold).get(i), 0).newReader());
      return (from, count) ->
          Arrays.stream(readers).map(reader -> reader.states(from, count)).toArray(Column[][]::new);
    }

    private List<List<Accumulator>> slots() {
      if (slots.isEmpty()) {
        plan.folds()
            .forEach(
                fold ->
                    slots.add(
                        fold.partials().stream()
                            .map(partial -> partial.function().newAccumulator(target))
                            .toList()));
        List<Accumulator> all = slots.stream().flatMap(List::stream).toList();
        query.parallel(all.size(), i -> all.get(i).reserve(kept.rows()));
      }
      return slots;
    }
  }
}
