package io.rangefold.runtime.flow;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.WithFacts;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * Rows that an execution computes once, when they are first wanted, and reads wherever the plan has
 * this operator. They go to disk if memory is short, and are kept until the query ends.
 */
public final class Spool implements Operator {
  private final Operator input;
  private final Query.Key<Stored> stored = new Query.Key<>();

  private record Stored(BatchStore rows, List<ColumnFacts> facts) {}

  public Spool(Operator input) {
    this.input = input;
  }

  @Override
  public List<DataType> types() {
    return input.types();
  }

  @Override
  public Source open(Query query) {
    Stored all = query.bound(stored, () -> fill(query.outermost()));
    return new WithFacts(query, all.rows.rows().scan(), all.facts);
  }

  private Stored fill(Query query) {
    Source rows = input.open(query);
    List<ColumnFacts> facts = ColumnFacts.of(rows, types().size());
    return new Stored(BatchStore.of(query, rows, types()), facts);
  }
}
