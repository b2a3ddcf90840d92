package io.rangefold.runtime.sort;

import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.Intake;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * ORDER BY. Rows that tie keep the input's order.
 *
 * @param rowsWanted how many leading rows will be read; those after them may be left out
 */
public record Sort(Operator input, List<SortKey> keys, ToLongFunction<Query> rowsWanted)
    implements Operator {
  @Override
  public List<DataType> types() {
    return input.types();
  }

  @Override
  public Source open(Query query) {
    long wanted = rowsWanted.applyAsLong(query);
    Source source = input.open(query);
    if (TopRows.suits(query, wanted, source, types())) {
      Reservation memory = query.memory().child();
      return TopRows.select(query, source, types(), keys, (int) wanted, memory)
          .scan(query, memory::close);
    }
    Intake intake = Intake.of(query, source, types(), SortOrder.WORK_BYTES_PER_ROW);
    if (intake.fits()) {
      return inMemory(query, keys, intake::collect);
    }
    BatchStore store = intake.store();
    return byRanges(query, keys, intake.quota()).over(store.rows(), store::close);
  }

  /** Sorts any number of stored rows, a range of keys at a time. */
  public static RangeSplit byRanges(Query query, List<SortKey> keys, Quota quota) {
    return new RangeSplit(
        query, keys, quota, range -> inMemory(query, keys, range::load), StoredRows::scan);
  }

  private static Source inMemory(
      Query query, List<SortKey> keys, Function<Reservation, Relation> loader) {
    Reservation memory = query.memory().child();
    Relation relation = loader.apply(memory);
    SortOrder order = SortOrder.of(query, relation, keys, memory);
    Supplier<NumberedSource.Reader> readers =
        order.readers(IntStream.range(0, relation.columns().length).boxed().toList());
    return new NumberedSource(query, relation.rows()) {
      @Override
      protected Reader newReader() {
        return readers.get();
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }
}
