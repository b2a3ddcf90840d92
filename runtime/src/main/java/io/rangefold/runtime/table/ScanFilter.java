package io.rangefold.runtime.table;

import io.rangefold.runtime.exec.Condition;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition that a scan tests before it decodes the other columns.
 *
 * @param columns the table's columns that make up the condition's input
 * @param movable whether it may be tested on any values in any order, since none makes it fail
 */
public record ScanFilter(List<Integer> columns, Condition condition, boolean movable) {
  /** A scan's outputs and then its filters' inputs, each once. */
  public static List<Integer> columnsRead(List<Integer> outputs, List<ScanFilter> filters) {
    Stream<Integer> tested = filters.stream().flatMap(filter -> filter.columns.stream());
    return Stream.concat(outputs.stream(), tested).distinct().toList();
  }
}
