package io.rangefold.engine.physical;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.flow.InputPositions;
import io.rangefold.runtime.group.Aggregation;
import io.rangefold.runtime.group.GroupBy;
import io.rangefold.runtime.group.Grouping;
import io.rangefold.runtime.group.GroupingUnion;
import io.rangefold.runtime.group.GroupingUnion.Branch;
import io.rangefold.runtime.group.HolisticAggregation;
import io.rangefold.runtime.group.HolisticGrouping;
import io.rangefold.runtime.group.MergingGrouping;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Translates an Aggregate. Its calls fall into parts that each need their own grouping: those that
 * merge, the holistic ones, and one part for each list of DISTINCT arguments, which become further
 * keys. The input is grouped once for each part and grouping set. If there are several parts, or a
 * DISTINCT one, a second grouping brings their rows together:
 *
 * <pre>
 * SELECT k, SUM(x), COUNT(DISTINCT y) FROM t GROUP BY k
 *
 * GroupBy(k: SUM of the states, COUNT(y))
 *   GroupingUnion(k: state of SUM(x) | k, y)
 *     t
 * </pre>
 */
final class AggregateTranslator {
  private final Aggregate aggregate;
  private final List<Integer> keys;
  private final List<DataType> inputTypes;

  // The first three are by the number of the call.
  private final Map<Integer, Aggregation> merging = new TreeMap<>();
  private final Map<Integer, HolisticAggregation> holistic = new TreeMap<>();
  private final Map<Integer, AggregateCall> groupingCalls = new TreeMap<>();
  private final Map<List<Integer>, Map<Integer, AggregateFunction>> distinct =
      new LinkedHashMap<>();

  /** The first grouping's columns, without its labels. */
  private final List<DataType> types = new ArrayList<>();

  private final List<Part> parts = new ArrayList<>();

  /** The aggregates of the second grouping, by the number of the call. */
  private final Map<Integer, Aggregation> finishing = new TreeMap<>();

  /** How a part is grouped by some keys, and where its other columns lie in the first grouping. */
  private record Part(Function<List<Integer>, Grouping> byKeys, List<Integer> positions) {}

  private AggregateTranslator(Aggregate aggregate, List<DataType> inputTypes) {
    this.aggregate = aggregate;
    this.inputTypes = inputTypes;
    keys = aggregate.getGroupSet().asList();
    allot(keys.stream().map(inputTypes::get).toList());
    for (int number = 0; number < aggregate.getAggCallList().size(); number++) {
      classify(number, aggregate.getAggCallList().get(number));
    }
  }

  static Operator translate(Aggregate aggregate, PlanBuilder plans) {
    Operator input = plans.build(aggregate.getInput());
    if (!keepsRows(aggregate)
        && aggregate.getAggCallList().stream().anyMatch(AggregateCalls::needsPositions)) {
      input = new InputPositions(input);
    }
    return new AggregateTranslator(aggregate, input.types()).translate(input, plans);
  }

  /** Whether a holistic call keeps the rows anyway, in the input's order. */
  private static boolean keepsRows(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .anyMatch(
            call ->
                call.getAggregation().getKind() != SqlKind.GROUPING
                    && !AggregateTrait.MERGES.holdsFor(call));
  }

  private void classify(int number, AggregateCall call) {
    if (call.getAggregation().getKind() == SqlKind.GROUPING) {
      groupingCalls.put(number, call);
      return;
    }
    Aggregation aggregation =
        AggregateCalls.needsPositions(call) && keepsRows(aggregate)
            ? null
            : AggregateCalls.merging(
                AggregateCalls.withoutIdleFilter(call, aggregate.getInput()), inputTypes);
    if (aggregation == null) {
      aggregation = AggregateCalls.fewLeaders(call, aggregate.getInput(), inputTypes);
    }
    if (aggregation == null) {
      holistic.put(number, AggregateCalls.holistic(call, inputTypes));
    } else if (AggregateCalls.isDistinct(call)) {
      distinct
          .computeIfAbsent(aggregation.columns(), columns -> new TreeMap<>())
          .put(number, aggregation.function());
    } else {
      merging.put(number, aggregation);
    }
  }

  private Operator translate(Operator input, PlanBuilder plans) {
    if (!distinct.isEmpty() || (!merging.isEmpty() && !holistic.isEmpty())) {
      return inCallOrder(groupTwice(input), keys.size(), keys.size() + labelCount(), plans);
    }
    Operator grouped;
    if (!holistic.isEmpty()) {
      addHolisticPart();
      grouped = groupParts(input, keys);
    } else if (aggregate.getGroupSets().indexOf(aggregate.getGroupSet()) >= 0 && hasManySets()) {
      grouped = rollUp(input);
    } else {
      addMergingPart(List.copyOf(merging.values()));
      grouped = groupParts(input, keys);
    }
    return inCallOrder(grouped, types.size(), keys.size(), plans);
  }

  /** Groups the input by all keys only, and makes every grouping set from those fewer rows. */
  private Operator rollUp(Operator input) {
    List<Aggregation> ofStates = new ArrayList<>();
    int position = keys.size();
    for (Aggregation aggregation : merging.values()) {
      int width = aggregation.function().stateTypes().size();
      ofStates.add(Aggregation.ofStates(aggregation.function(), range(position, width)));
      position += width;
    }
    addMergingPart(ofStates);
    return groupParts(new GroupBy(input, keys, unfinished()), range(0, keys.size()));
  }

  private Operator groupTwice(Operator input) {
    // Of the parts, a DISTINCT one alone would lose the row of an empty set over an empty input.
    if (!merging.isEmpty() || hasManySets()) {
      int position = types.size();
      addMergingPart(unfinished());
      for (Map.Entry<Integer, Aggregation> call : merging.entrySet()) {
        AggregateFunction function = call.getValue().function();
        int width = function.stateTypes().size();
        finishing.put(call.getKey(), Aggregation.ofStates(function, range(position, width)));
        position += width;
      }
    }
    if (!holistic.isEmpty()) {
      int position = types.size();
      addHolisticPart();
      for (int number : holistic.keySet()) {
        AggregateFunction only = Choice.anyValue(types.get(position));
        finishing.put(number, Aggregation.ofArguments(only, List.of(position++)));
      }
    }
    distinct.forEach(this::addDistinctPart);
    return new GroupBy(
        groupParts(input, keys),
        concat(range(0, keys.size()), range(types.size(), labelCount())),
        List.copyOf(finishing.values()));
  }

  private List<Aggregation> unfinished() {
    return merging.values().stream().map(Aggregation::unfinished).toList();
  }

  private void addMergingPart(List<Aggregation> aggregations) {
    List<DataType> outputs = aggregations.stream().flatMap(a -> a.outputTypes().stream()).toList();
    parts.add(new Part(by -> new MergingGrouping(by, aggregations), allot(outputs)));
  }

  private void addHolisticPart() {
    List<HolisticAggregation> aggregations = List.copyOf(holistic.values());
    List<DataType> outputs = aggregations.stream().map(a -> a.function().resultType()).toList();
    parts.add(new Part(by -> new HolisticGrouping(by, aggregations), allot(outputs)));
  }

  /** The rows of other parts are NULL in these columns, so these calls pass over them. */
  private void addDistinctPart(List<Integer> columns, Map<Integer, AggregateFunction> calls) {
    List<Integer> positions = allot(columns.stream().map(inputTypes::get).toList());
    parts.add(new Part(by -> new MergingGrouping(concat(by, columns), List.of()), positions));
    calls.forEach(
        (number, function) -> finishing.put(number, Aggregation.ofArguments(function, positions)));
  }

  private List<Integer> allot(List<DataType> columns) {
    types.addAll(columns);
    return range(types.size() - columns.size(), columns.size());
  }

  /** The first grouping, of an input that has the keys in the given columns. */
  private Operator groupParts(Operator input, List<Integer> keyColumns) {
    if (parts.size() == 1 && labelCount() == 0) {
      return new GroupBy(input, parts.get(0).byKeys.apply(keyColumns));
    }
    List<Branch> branches = new ArrayList<>();
    for (int number = 0; number < aggregate.getGroupSets().size(); number++) {
      ImmutableBitSet set = aggregate.getGroupSets().get(number);
      List<Integer> present = set.asList().stream().map(keys::indexOf).toList();
      List<Integer> by = present.stream().map(keyColumns::get).toList();
      for (Part part : parts) {
        branches.add(
            new Branch(
                part.byKeys.apply(by), concat(present, part.positions), labels(number, set)));
      }
    }
    return new GroupingUnion(
        input, branches, concat(types, Collections.nCopies(labelCount(), DataType.BIGINT)));
  }

  private boolean hasManySets() {
    return aggregate.getGroupType() != Aggregate.Group.SIMPLE;
  }

  private int labelCount() {
    return groupingCalls.size() + (hasManySets() ? 1 : 0);
  }

  /** The values of the GROUPING calls in a set, and then its number if there are several. */
  private List<Long> labels(int number, ImmutableBitSet set) {
    List<Long> labels = new ArrayList<>();
    for (AggregateCall call : groupingCalls.values()) {
      long absent = 0;
      for (int key : call.getArgList()) {
        absent = absent << 1 | (set.get(key) ? 0 : 1);
      }
      labels.add(absent);
    }
    return hasManySets() ? concat(labels, List.of((long) number)) : labels;
  }

  private Operator inCallOrder(
      Operator grouped, int firstLabel, int firstResult, PlanBuilder plans) {
    if (labelCount() == 0) {
      return grouped;
    }
    List<Field> fields = grouped.types().stream().map(type -> new Field("", type, true)).toList();
    RelDataType row = Types.rowType(aggregate.getCluster().getTypeFactory(), fields);
    List<Integer> columns = new ArrayList<>(range(0, keys.size()));
    int label = firstLabel;
    int result = firstResult;
    for (int number = 0; number < aggregate.getAggCallList().size(); number++) {
      columns.add(groupingCalls.containsKey(number) ? label++ : result++);
    }
    return plans.project(
        grouped, columns.stream().<RexNode>map(i -> RexInputRef.of(i, row)).toList());
  }

  private static List<Integer> range(int first, int count) {
    return IntStream.range(first, first + count).boxed().toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
