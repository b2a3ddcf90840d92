package io.rangefold.runtime.flow;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * Rows that an execution computes once, when they are first wanted, and reads wherever the plan has
 * this operator. They go to disk if memory is short, and are kept until the query ends.
 */
public final class Spool implements Operator {
  private final Operator input;
  private final Query.Key<BatchStore> stored = new Query.Key<>();

  public Spool(Operator input) {
    this.input = input;
  }

  @Override
  public List<DataType> types() {
    return input.types();
  }

  @Override
  public Source open(Query query) {
    return query.bound(stored, () -> fill(query.outermost())).rows().scan();
  }

  private BatchStore fill(Query query) {
    return BatchStore.of(query, input.open(query), types());
  }
}
