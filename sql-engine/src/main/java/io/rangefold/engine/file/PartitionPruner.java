package io.rangefold.engine.file;

import com.google.common.collect.Lists;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Leaves out the folders and files whose names fail a scan's filters. */
record PartitionPruner(Query query, List<ScanFilter> filters, Map<Integer, NamedColumn> columns)
    implements UnaryOperator<List<FileTree.Node>> {
  @Override
  public List<FileTree.Node> apply(List<FileTree.Node> nodes) {
    List<FileTree.Node> kept = nodes;
    for (ScanFilter filter : filters) {
      kept = keep(kept, filter);
    }
    return kept;
  }

  private List<FileTree.Node> keep(List<FileTree.Node> nodes, ScanFilter filter) {
    List<NamedColumn> inputs = filter.columns().stream().map(columns::get).toList();
    List<FileTree.Node> known = new ArrayList<>();
    Set<FileTree.Node> passed = new HashSet<>();
    Predicate<FileTree.Node> isKnown = node -> true;
    for (NamedColumn input : inputs) {
      isKnown = isKnown.and(input::isKnown);
    }
    for (FileTree.Node node : nodes) {
      (isKnown.test(node) ? known : passed).add(node);
    }
    Condition.Selector selector = filter.condition().newSelector(query);
    for (List<FileTree.Node> some : Lists.partition(known, Batch.MAX_ROWS)) {
      query.checkCancelled();
      test(some, inputs, selector, passed);
    }
    return nodes.stream().filter(passed::contains).toList();
  }

  /**
   * A name at which the filter fails is kept: the scan raises the error, if a row gets that far.
   */
  private void test(
      List<FileTree.Node> nodes,
      List<NamedColumn> inputs,
      Condition.Selector selector,
      Set<FileTree.Node> passed) {
    int[] rows = new int[nodes.size() + 1];
    Integer count =
        RangefoldException.unlessDataError(() -> selector.select(values(nodes, inputs), rows));
    if (count != null) {
      Arrays.stream(rows, 0, count).forEach(row -> passed.add(nodes.get(row)));
    } else if (nodes.size() == 1) {
      passed.addAll(nodes);
    } else {
      nodes.forEach(node -> test(List.of(node), inputs, selector, passed));
    }
  }

  private Batch values(List<FileTree.Node> nodes, List<NamedColumn> inputs) {
    Column[] values = new Column[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      NamedColumn input = inputs.get(i);
      ColumnBuilder builder = new ColumnBuilder(input.type().layout(), nodes.size());
      for (FileTree.Node node : nodes) {
        Values.add(input.type(), builder, input.value(node, query.options().timeZone()));
      }
      values[i] = builder.build();
    }
    return new Batch(nodes.size(), values);
  }
}
