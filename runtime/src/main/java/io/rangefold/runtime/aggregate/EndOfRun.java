package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;

/**
 * FIRST or LAST without ORDER BY: the value of the row at one end of the input. With ORDER BY they
 * are a {@link Choice}.
 */
public record EndOfRun(DataType resultType, boolean last) implements RunFunction {
  public static final AggregateDeclaration FIRST = declare(false, "FIRST", "ARBITRARY");
  public static final AggregateDeclaration LAST = declare(true, "LAST");
  static final List<AggregateDeclaration> DECLARATIONS = List.of(FIRST, LAST);

  private static AggregateDeclaration declare(boolean last, String... names) {
    return AggregateDeclaration.named(names)
        .is(Trait.ORDER_SENSITIVE)
        .holistic(call -> new EndOfRun(call.result(), last));
  }

  @Override
  public boolean dependsOnOrder() {
    return true;
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Evaluator evaluator =
        (rows, from, to, results) -> {
          if (from == to) {
            results.addNull();
          } else {
            results.add(arguments.column(0), rows[last ? to - 1 : from]);
          }
        };
    return () -> evaluator;
  }
}
