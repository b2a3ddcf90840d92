package io.rangefold.planner.convert;

import io.rangefold.planner.logical.TableStatistics;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The columns that hold the fields of other columns, where a scan can read a STRUCT's fields on
 * their own. An expression that takes such a field uses its column instead, so pruning drops the
 * STRUCT, and every rule treats the field as it does any column.
 *
 * <pre>
 * Filter(FIELD(s, 0) > 5)     =>      Filter(s.a > 5)
 *   t(s, s.a, s.b)                      t(s, s.a, s.b)
 * </pre>
 */
final class StructFields {
  private final Map<Integer, List<Integer>> fields = new HashMap<>();

  void add(Table table) {
    TableStatistics statistics = table.statistics();
    int first = table.firstColumn();
    for (int i = 0; statistics != null && i < table.source().getRowType().getFieldCount(); i++) {
      List<Integer> own = statistics.fieldColumns(i);
      if (!own.isEmpty()) {
        fields.put(first + i, own.stream().map(column -> first + column).toList());
      }
    }
  }

  /** The column of a STRUCT's field, if the operator above a plan can read one. */
  OptionalInt find(int struct, int field, Plan rows) {
    List<Integer> own = fields.get(struct);
    return own != null && passesOn(rows, own.get(field))
        ? OptionalInt.of(own.get(field))
        : OptionalInt.empty();
  }

  /** As {@link Subplan#readAgain}, with columns for the fields that the subplan has. */
  Projected readAgain(Subplan subplan, List<Integer> columns, Planning planning) {
    List<Integer> read = new ArrayList<>(columns);
    Map<Integer, Integer> firstFields = new HashMap<>();
    for (int i = 0; i < read.size(); i++) {
      if (find(read.get(i), 0, subplan.plan()).isPresent()) {
        firstFields.put(i, read.size());
        read.addAll(fieldsOf(read.get(i)));
      }
    }
    Projected reader = subplan.readAgain(read, planning);
    List<Integer> copies = reader.columns();
    firstFields.forEach(
        (i, first) ->
            fields.put(copies.get(i), copies.subList(first, first + fieldsOf(read.get(i)).size())));
    return new Projected(reader.plan(), copies.subList(0, columns.size()));
  }

  private List<Integer> fieldsOf(int column) {
    return fields.getOrDefault(column, List.of());
  }

  /** A grouping does not: in some grouping sets, a key may be NULL while its STRUCT is not. */
  private static boolean passesOn(Plan plan, int column) {
    return !(plan instanceof Aggregate || plan instanceof Positional)
        && (plan.defines().get(column)
            || plan.inputs().stream().anyMatch(input -> passesOn(input, column)));
  }
}
