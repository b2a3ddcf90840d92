package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.sort.Sort;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.Intake;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Window functions that share a partitioning and an order, and so one sort. The rows of a partition
 * come out together, in the order of the keys, and rows that tie in the input's.
 *
 * <p>An input that does not fit in memory is split between partitions. A partition that does not
 * fit is sorted on disk, and the same functions then fetch its rows from there.
 *
 * @param keptColumns the input's columns that precede the functions' results
 */
public record Window(
    Operator input,
    List<Integer> keptColumns,
    List<SortKey> partitionKeys,
    List<SortKey> orderKeys,
    List<WindowFunction> functions)
    implements Operator {
  @Override
  public List<DataType> types() {
    return Stream.concat(
            keptColumns.stream().map(input.types()::get),
            functions.stream().map(WindowFunction::type))
        .toList();
  }

  @Override
  public Source open(Query query) {
    long work =
        SortOrder.WORK_BYTES_PER_ROW
            + (partitionKeys.stream().anyMatch(key -> key.type().layout() == Layout.BYTES)
                ? Long.BYTES
                : 0)
            + functions.stream().mapToLong(WindowFunction::workBytesPerRow).sum();
    Intake intake = Intake.of(query, input.open(query), input.types(), work);
    if (intake.fits()) {
      return inMemory(query, intake::collect);
    }
    Quota quota = intake.quota();
    BatchStore store = intake.store();
    if (partitionKeys.isEmpty()) {
      return onDisk(query, quota, store.rows(), store::close);
    }
    return new RangeSplit(
            query,
            partitionKeys,
            quota,
            partitions -> inMemory(query, partitions::load),
            partition -> onDisk(query, quota, partition, () -> {}))
        .over(store.rows(), store::close);
  }

  private Source inMemory(Query query, Function<Reservation, Relation> loader) {
    Reservation memory = query.memory().child();
    SortedRows rows =
        new RowsInMemory(query, loader.apply(memory), partitionKeys, orderKeys, memory);
    return new WindowSource(
        new Scope(query, rows, orderKeys, memory), keptColumns, functions, () -> {});
  }

  private Source onDisk(Query query, Quota quota, StoredRows partition, Runnable release) {
    if (orderKeys.isEmpty()) {
      return overSorted(query, partition, release);
    }
    Source sorting = Sort.byRanges(query, orderKeys, quota).over(partition, release);
    BatchStore sorted = BatchStore.split(query, sorting, input.types(), 1, () -> Router.SINGLE);
    return overSorted(query, sorted.rows(), sorted::close);
  }

  private Source overSorted(Query query, StoredRows sorted, Runnable release) {
    Reservation memory = query.memory().child();
    SortedRows rows = new RowsOnDisk(query, sorted, orderKeys, memory);
    return new WindowSource(
        new Scope(query, rows, orderKeys, memory), keptColumns, functions, release);
  }
}
