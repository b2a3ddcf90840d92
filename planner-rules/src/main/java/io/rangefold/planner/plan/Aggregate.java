package io.rangefold.planner.plan;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Groups its input. Keys keep their numbers.
 *
 * @param sets the grouping sets; most aggregates have one
 * @param carried further keys that those of the one set determine, and so may be dropped if unused
 * @param calls by the column that each defines; a NULL in a filter column counts as false
 */
public record Aggregate(
    Plan input,
    List<ImmutableBitSet> sets,
    ImmutableBitSet carried,
    Map<Integer, AggregateCall> calls)
    implements Plan {
  public Aggregate(Plan input, ImmutableBitSet keys, Map<Integer, AggregateCall> calls) {
    this(input, List.of(keys), ImmutableBitSet.of(), calls);
  }

  public ImmutableBitSet keys() {
    return ImmutableBitSet.union(sets).union(carried);
  }

  /** Whether there is exactly one row, whatever the input. */
  public boolean isGlobal() {
    return sets.size() == 1 && sets.get(0).isEmpty();
  }

  /** Whether there is a row even if the input has none. */
  public boolean hasEmptySet() {
    return sets.contains(ImmutableBitSet.of());
  }

  /** The same calls over another input, with each group divided by further keys. */
  public Aggregate within(Plan rows, ImmutableBitSet keys) {
    return new Aggregate(rows, sets.stream().map(keys::union).toList(), carried, calls);
  }

  public Aggregate withCalls(Map<Integer, AggregateCall> newCalls) {
    return new Aggregate(input, sets, carried, newCalls);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Aggregate(rewrite.apply(input), sets, carried, calls);
  }

  @Override
  public ImmutableBitSet uses() {
    ImmutableBitSet.Builder used = keys().rebuild();
    for (AggregateCall call : calls.values()) {
      used.addAll(call.getArgList()).addAll(call.collation.getKeys());
      if (call.hasFilter()) {
        used.set(call.filterArg);
      }
    }
    return used.build();
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(calls.keySet());
  }

  @Override
  public ImmutableBitSet columns() {
    return keys().union(defines());
  }
}
