package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.IntFunction;

/**
 * What a grouping knows of its rows before it reads them.
 *
 * @param keys the columns by which rows are grouped
 * @param threads how many will feed it
 */
record GroupInput(
    List<DataType> types,
    List<Integer> keys,
    IntFunction<ColumnFacts> facts,
    long estimatedRows,
    int threads) {

  static GroupInput of(Query query, List<DataType> types, List<Integer> keys, Source rows) {
    int threads = Math.max(1, Math.min(query.threads(), rows.parallelism()));
    return new GroupInput(types, keys, rows::facts, rows.estimatedRows(), threads);
  }

  /** An order that brings the rows of each group together. */
  List<SortKey> sortKeys() {
    return keys.stream().map(key -> SortKey.ascending(key, types.get(key))).toList();
  }

  List<ColumnFacts> keyFacts() {
    return keys.stream().map(facts::apply).toList();
  }
}
