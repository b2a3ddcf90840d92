package io.rangefold.runtime.table;

import io.rangefold.runtime.exec.Condition;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition that a scan tests before it decodes the other columns.
 *
 * @param columns the table's columns that make up the condition's input
 */
public record ScanFilter(List<Integer> columns, Condition condition) {
  /** A scan's outputs and then its filters' inputs, each once. */
  public static List<Integer> columnsRead(List<Integer> outputs, List<ScanFilter> filters) {
    Stream<Integer> tested = filters.stream().flatMap(filter -> filter.columns.stream());
    return Stream.concat(outputs.stream(), tested).distinct().toList();
  }

  /** The condition over batches that are made of the given columns of the table. */
  public Condition over(List<Integer> read) {
    List<Integer> places = columns.stream().map(read::indexOf).toList();
    return query -> {
      Condition.Selector selector = condition.newSelector(query);
      return (batch, rows) -> selector.select(batch.select(places), rows);
    };
  }
}
