package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RangeSplit;
import io.rangefold.runtime.sort.Sort;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.MeasuredInput;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.IntToLongFunction;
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
  private static final int MIN_PAGE_ROWS = 2;

  @Override
  public List<DataType> types() {
    return Stream.concat(
            keptColumns.stream().map(input.types()::get),
            functions.stream().map(WindowFunction::type))
        .toList();
  }

  @Override
  public Source open(Query query) {
    return over(query, input.open(query));
  }

  /** The window over some or all of its input's rows. */
  Source over(Query query, Source source) {
    boolean numbered = partitionKeys.stream().anyMatch(key -> key.type().hasDictionary());
    long work =
        SortOrder.WORK_BYTES_PER_ROW
            + (numbered ? Long.BYTES : 0)
            + functions.stream().mapToLong(WindowFunction::workBytesPerRow).sum();
    return RangeSplit.open(
        query,
        MeasuredInput.of(query, source, input.types()),
        partitionKeys,
        WorkingSet.of(work),
        (rows, memory) -> inMemory(query, rows, memory),
        this::onDisk);
  }

  private Source inMemory(Query query, Relation relation, Reservation memory) {
    SortedRows rows = new RowsInMemory(query, relation, partitionKeys, orderKeys, memory);
    Query paged = paged(query, query.grant().offer(Share.OPTIONAL), pageRows -> 0);
    Source results =
        new WindowSource(
            new Scope(paged, rows, orderKeys, memory), keptColumns, functions, () -> {});
    long pagedRows =
        Math.min(relation.rows(), (long) paged.morselRows(relation.rows()) * query.threads());
    memory.settle(pagedRows * pageBytesPerRow());
    return results;
  }

  private long pageBytesPerRow() {
    return functions.stream().mapToLong(WindowFunction::pageBytesPerRow).sum();
  }

  private Source onDisk(RangeSplit split, StoredRows partition, Runnable release) {
    split.query().counters().note("partition on disk");
    if (orderKeys.isEmpty()) {
      return overSorted(split, partition, release);
    }
    Source sorting = Sort.within(split, orderKeys).over(partition, release);
    BatchStore sorted =
        BatchStore.split(split.query(), sorting, input.types(), 1, () -> Router.SINGLE);
    return overSorted(split, sorted.rows(), sorted::close);
  }

  private Source overSorted(RangeSplit split, StoredRows sorted, Runnable release) {
    long rowBytes = Quota.rowBytes(input.types());
    Query paged =
        paged(
            split.query(),
            split.quota().bytes(),
            pageRows -> pageRows * rowBytes + 2 * sorted.mostTextBytes(pageRows));
    Reservation memory = split.memory().child();
    SortedRows rows = new RowsOnDisk(paged, sorted, orderKeys, memory);
    return new WindowSource(
        new Scope(paged, rows, orderKeys, memory), keptColumns, functions, release);
  }

  /**
   * The query with morsels so short that a page for each thread fits in so many bytes.
   *
   * @param fetchedBytes what it takes to fetch so many rows
   */
  private Query paged(Query query, long bytes, IntToLongFunction fetchedBytes) {
    long work = pageBytesPerRow();
    int fetches = 1 + Page.PAGES_IN_REACH * functions.size();
    int rows = query.morselRows(Integer.MAX_VALUE);
    while (rows > MIN_PAGE_ROWS
        && rows * work + fetches * fetchedBytes.applyAsLong(rows) > bytes / query.threads()) {
      rows /= 2;
    }
    return query.withMorselsUpTo(rows);
  }
}
