package io.rangefold.runtime.group;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The three forms that the rows of a {@link MergingGrouping} take, each beginning with the keys.
 *
 * <ul>
 *   <li><em>Raw</em> rows have the input columns that aggregates read.
 *   <li><em>Partial</em> rows have the columns of each state. Aggregates share a state where they
 *       can: SUM, AVG and COUNT of a column are one.
 *   <li>Output rows have the aggregates.
 * </ul>
 */
final class GroupLayout {
  private final List<DataType> inputTypes;
  private final int keyCount;
  private final List<Integer> rawColumns;
  private final List<Aggregation> aggregations;
  private final List<SharedState> sharedStates = new ArrayList<>();
  private final List<DataType> partialTypes;
  private final int[] stateOfAggregation;

  /** An accumulator's function, and where its columns lie in raw and in partial rows. */
  record SharedState(
      AggregateFunction function, boolean readsStates, List<Integer> raw, List<Integer> partial) {

    /** Adds this state's columns of some raw rows to their slots. */
    void add(Accumulator target, int[] slots, Column[] columns, int count) {
      if (readsStates) {
        NoInline.run(() -> target.merge(slots, columns, count));
      } else {
        NoInline.run(() -> target.add(slots, columns, count));
      }
    }
  }

  GroupLayout(GroupInput input, List<Aggregation> aggregations) {
    inputTypes = input.types();
    this.aggregations = aggregations;
    keyCount = input.keys().size();
    rawColumns = new ArrayList<>(input.keys());
    partialTypes = new ArrayList<>(keyTypes());
    stateOfAggregation = new int[aggregations.size()];
    // Counts come last, to find the sums that count for them.
    IntStream.range(0, aggregations.size())
        .boxed()
        .sorted(Comparator.comparing(i -> aggregations.get(i).function().is(Trait.COUNTS)))
        .forEachOrdered(i -> stateOfAggregation[i] = stateFor(aggregations.get(i), input.facts()));
  }

  int keyCount() {
    return keyCount;
  }

  List<DataType> keyTypes() {
    return rawTypes().subList(0, keyCount);
  }

  List<DataType> rawTypes() {
    return rawColumns.stream().map(inputTypes::get).toList();
  }

  List<DataType> partialTypes() {
    return partialTypes;
  }

  List<SharedState> sharedStates() {
    return sharedStates;
  }

  /** The columns of the input that a state reads. */
  List<Integer> inputColumns(SharedState shared) {
    return shared.raw.stream().map(rawColumns::get).toList();
  }

  /** Whether the output has any state in place of its result. */
  boolean writesStates() {
    return aggregations.stream().anyMatch(Aggregation::writesStates);
  }

  /** Whether the states hold text, whose size is not known beforehand. */
  boolean statesHoldText() {
    return sharedStates.stream().anyMatch(shared -> shared.function.holdsText());
  }

  /** Roughly what the states of one group take. */
  long stateBytes() {
    return sharedStates.stream().mapToLong(shared -> shared.function.slotBytes()).sum();
  }

  /** Roughly what one group takes in a hash table, without its text. */
  long groupBytes() {
    return Quota.rowBytes(keyTypes()) + stateBytes() + 4 * Long.BYTES;
  }

  Batch raw(Batch input) {
    return input.select(rawColumns);
  }

  /** The keys of rows in any of the forms. */
  Column[] keys(Batch rows) {
    return Arrays.copyOf(rows.columns(), keyCount);
  }

  /** Puts keys and the columns of the states side by side. */
  Batch partial(Column[] keys, IntFunction<Column[]> columnsOfState, int count) {
    Column[] columns = Arrays.copyOf(keys, partialTypes.size());
    for (int shared = 0; shared < sharedStates.size(); shared++) {
      Column[] states = columnsOfState.apply(shared);
      System.arraycopy(states, 0, columns, sharedStates.get(shared).partial.get(0), states.length);
    }
    return new Batch(count, columns);
  }

  BatchBuffer newOutputBuffer() {
    return new BatchBuffer(aggregations.size());
  }

  Batch output(Batch partial, BatchBuffer buffer) {
    List<Column> columns = new ArrayList<>(Arrays.asList(keys(partial)));
    for (int i = 0; i < aggregations.size(); i++) {
      AggregateFunction function = aggregations.get(i).function();
      Column[] states = partial.select(sharedStates.get(stateOfAggregation[i]).partial).columns();
      if (aggregations.get(i).writesStates()) {
        columns.addAll(Arrays.asList(states).subList(0, function.stateTypes().size()));
      } else {
        ColumnBuffer target = buffer.column(i);
        columns.add(NoInline.get(() -> function.finish(states, partial.rows(), target)));
      }
    }
    return new Batch(partial.rows(), columns.toArray(Column[]::new));
  }

  private int stateFor(Aggregation aggregation, IntFunction<ColumnFacts> facts) {
    for (int shared = 0; shared < sharedStates.size(); shared++) {
      if (serves(sharedStates.get(shared), aggregation, facts)) {
        return shared;
      }
    }
    List<Integer> raw = aggregation.columns().stream().map(this::rawPosition).toList();
    int first = partialTypes.size();
    partialTypes.addAll(aggregation.function().stateTypes());
    List<Integer> partial = IntStream.range(first, partialTypes.size()).boxed().toList();
    sharedStates.add(
        new SharedState(aggregation.function(), aggregation.readsStates(), raw, partial));
    return sharedStates.size() - 1;
  }

  private boolean serves(
      SharedState shared, Aggregation aggregation, IntFunction<ColumnFacts> facts) {
    List<Integer> read = inputColumns(shared);
    if (shared.readsStates != aggregation.readsStates()) {
      return false;
    }
    if (aggregation.function().is(Trait.COUNTS) && shared.function.is(Trait.LINEAR)) {
      return shared.readsStates
          ? read.subList(0, 1).equals(aggregation.columns())
          : nullable(read, facts).equals(nullable(aggregation.columns(), facts));
    }
    return read.equals(aggregation.columns())
        && shared.function.sharesStateWith(aggregation.function());
  }

  private static List<Integer> nullable(List<Integer> columns, IntFunction<ColumnFacts> facts) {
    return columns.stream().filter(column -> facts.apply(column).nullable()).toList();
  }

  private int rawPosition(int inputColumn) {
    if (!rawColumns.contains(inputColumn)) {
      rawColumns.add(inputColumn);
    }
    return rawColumns.indexOf(inputColumn);
  }
}
