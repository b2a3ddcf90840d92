package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.List;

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

  abstract List<DataType> types(List<DataType> inputTypes);

  /** Prepares for the rows of a source, which it looks at but does not read. */
  abstract Grouper start(Query query, List<DataType> inputTypes, Source input);

  /** Reads a source, and gives its groups. */
  final Source group(Query query, List<DataType> inputTypes, Source input) {
    Grouper grouper = start(query, inputTypes, input);
    Sink.drain(query, input, grouper::newSink);
    return grouper.finish();
  }
}
