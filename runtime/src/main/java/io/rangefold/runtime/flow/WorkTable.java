package io.rangefold.runtime.flow;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/** Within the step of a {@link Recursion}, reads the rows that the last round gave. */
public final class WorkTable implements Operator {
  private final List<DataType> types;
  private final Query.Key<Relation> rows = new Query.Key<>();

  public WorkTable(List<DataType> types) {
    this.types = types;
  }

  @Override
  public List<DataType> types() {
    return types;
  }

  @Override
  public Source open(Query query) {
    return query.bound(rows).scan(query, () -> {});
  }

  void set(Query query, Relation round) {
    query.bind(rows, round);
  }
}
