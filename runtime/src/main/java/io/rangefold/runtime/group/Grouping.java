package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/** A plan to reduce rows to one for each group: its keys, and then its aggregates. Immutable. */
public abstract sealed class Grouping permits MergingGrouping, HolisticGrouping {
  private final List<Integer> keys;

  Grouping(List<Integer> keys) {
    this.keys = keys;
  }

  /** The input columns by which rows are grouped. With none there is always exactly one group. */
  final List<Integer> keys() {
    return keys;
  }

  final List<DataType> types(List<DataType> inputTypes) {
    return Stream.concat(keys.stream().map(inputTypes::get), aggregateTypes()).toList();
  }

  abstract Stream<DataType> aggregateTypes();

  /** A grouper by the input's keys, which stand in for this grouping's own. */
  abstract Grouper newGrouper(Query query, GroupInput input);

  /** Prepares for the rows of a source, which it looks at but does not read. */
  final Grouper start(Query query, List<DataType> inputTypes, Source rows) {
    return CodedKeys.around(query, GroupInput.of(query, inputTypes, keys, rows), this);
  }

  /** Reads a source, and gives its groups. */
  Source group(Query query, List<DataType> inputTypes, Source rows) {
    Grouper grouper = start(query, inputTypes, rows);
    Sink.drain(query, rows, grouper::newSink);
    return grouper.finish();
  }
}
