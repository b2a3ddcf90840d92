package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Labels the values of some columns once, for all the folds that count them. */
final class ValueLabels {
  private final Query query;
  private final Reservation memory;
  private final Map<List<Column>, Labels> known = new HashMap<>();

  ValueLabels(Query query, Reservation memory) {
    this.query = query;
    this.memory = memory;
  }

  /** The result of {@link Labels#ofValues}, which nobody may change. */
  synchronized Labels of(Relation values, List<DataType> types) {
    return known.computeIfAbsent(
        List.of(values.columns()), key -> Labels.ofValues(query, values, types, memory));
  }
}
