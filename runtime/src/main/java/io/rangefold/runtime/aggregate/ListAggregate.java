package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.List;
import java.util.function.Supplier;

/**
 * ARRAY_AGG: the values of a run in its order, including the NULLs.
 *
 * <p>A window applies FILTER by making the first argument NULL. So a call may have a marker before
 * the value, and a row is skipped if that is NULL.
 */
record ListAggregate(DataType resultType, boolean marked) implements RunFunction {
  static final List<AggregateDeclaration> DECLARATIONS =
      List.of(
          AggregateDeclaration.named("ARRAY_AGG", "LIST")
              .gives(types -> DataType.list(types.get(types.size() - 1)))
              .is(Trait.ORDER_SENSITIVE, Trait.KEEPS_NULLS)
              .holistic(call -> new ListAggregate(call.result(), call.arguments().size() > 1)));

  @Override
  public boolean dependsOnOrder() {
    return true;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    NestedCodec element = new NestedCodec(resultType.element());
    Column values = arguments.column(marked ? 1 : 0);
    boolean[] skipped = marked ? arguments.column(0).nulls() : null;
    return () -> {
      Text list = new Text(memory);
      return (rows, from, to, results) -> {
        list.clear();
        if (skipped == null) {
          element.append(values, rows, from, to, list);
        } else {
          for (int i = from; i < to; i++) {
            if (!skipped[rows[i]]) {
              element.append(values, rows[i], list);
            }
          }
        }
        if (list.length() == 0) {
          results.addNull();
        } else {
          results.addBytes(list.bytes(), list.start(), list.end());
        }
      };
    };
  }
}
