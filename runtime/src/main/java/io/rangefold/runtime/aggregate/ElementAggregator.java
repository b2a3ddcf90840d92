package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.type.TypeKind.LIST;
import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.aggregate.AggregateDeclaration.Call;
import io.rangefold.runtime.aggregate.AggregateDeclaration.Order;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.function.Derived;
import io.rangefold.runtime.function.Sql;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;

/** One thread's use of a declared aggregate, for which each list is a group. */
public final class ElementAggregator {
  private final NestedCodec element;
  private final NestedCodec result;
  private final NestedCodec[] arguments;
  private final ColumnBuilder[] builders;
  private final Column[] columns;
  private final Query query;
  private final Text view;
  private final Group group;

  /** Gives the result for a list, as a column of one row. */
  private interface Group {
    Column aggregate(Text list);
  }

  private ElementAggregator(String name, int arity, DataType list, DataType results, Query query) {
    this.query = query;
    element = new NestedCodec(list.element());
    result = new NestedCodec(results.element());
    arguments = new NestedCodec[arity];
    Arrays.setAll(arguments, i -> arity == 1 ? element : element.part(i));
    builders = new ColumnBuilder[arity];
    Arrays.setAll(builders, i -> new ColumnBuilder(arguments[i].type().layout(), 0));
    columns = new Column[arity];
    view = new Text(query);
    AggregateDeclaration declaration = requireNonNull(Aggregates.named(name));
    Call call =
        new Call(
            Arrays.stream(arguments).map(NestedCodec::type).toList(), result.type(), Order.NONE);
    AggregateFunction merging = declaration.merging(call);
    group = merging != null ? merging(merging) : holistic(declaration.holistic(call));
  }

  /**
   * The aggregate's result, as a list of one.
   *
   * @param arity if it is more than 1, each element is a STRUCT of the arguments
   */
  public static Text aggregate(
      @Sql(LIST) Text list,
      Text name,
      int arity,
      DataType type,
      DataType results,
      Derived<ElementAggregator> kept,
      Text out) {
    ElementAggregator aggregate =
        kept.once(query -> new ElementAggregator(name.toString(), arity, type, results, query));
    aggregate.result.append(aggregate.group.aggregate(list), 0, out);
    return out;
  }

  private Group merging(AggregateFunction function) {
    Accumulator accumulator = function.newAccumulator(query.memory());
    accumulator.reserve(1);
    BatchBuffer states = new BatchBuffer(function.stateTypes().size());
    ColumnBuffer finished = new ColumnBuffer();
    return list -> {
      accumulator.clear(0, 1);
      for (int at = list.start(); at < list.end(); ) {
        at = decode(list, at, Batch.MAX_ROWS);
        accumulator.addAll(0, columns, builders[0].rows());
        list.checkCancelledIfLong();
      }
      return function.finish(accumulator.states(0, 1, states), 1, finished);
    };
  }

  private Group holistic(RunFunction function) {
    ColumnBuilder finished = new ColumnBuilder(result.type().layout(), 1);
    NestedCodec lists = new NestedCodec(DataType.list(element.type()));
    return list -> {
      try (Reservation memory = query.memory().child()) {
        int rows = lists.count(list);
        // Columns grow by doubling, and a row has at most two words and an offset.
        memory.grow(2 * (list.length() + 3L * Long.BYTES * rows * columns.length));
        decode(list, list.start(), rows);
        int[] run = memory.ints(rows);
        RowLists.ascending(0, rows, run);
        finished.clear();
        function
            .bind(query.serial(), new Relation(rows, columns), memory)
            .get()
            .evaluate(run, 0, rows, finished);
        return finished.build();
      }
    };
  }

  /** Fills the columns with at most so many elements, and returns where the next begins. */
  private int decode(Text list, int from, int limit) {
    for (ColumnBuilder builder : builders) {
      builder.clear();
    }
    int at = from;
    for (int row = 0; row < limit && at < list.end(); row++) {
      at = arguments.length == 1 ? at : NestedCodec.contents(at);
      for (int i = 0; i < arguments.length; at = arguments[i++].skip(list.bytes(), at)) {
        arguments[i].addTo(builders[i], list.bytes(), at, view);
      }
    }
    Arrays.setAll(columns, i -> builders[i].build());
    return at;
  }
}
