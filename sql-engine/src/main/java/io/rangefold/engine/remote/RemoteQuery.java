package io.rangefold.engine.remote;

import io.rangefold.runtime.table.ColumnBound;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SQL for one scan, with those of its conditions that the other database may test. We test all
 * of them again. No value is written into the SQL.
 */
final class RemoteQuery {
  /** Within what any database takes in one statement, or in one IN. */
  private static final int MAX_COMPARED = 1000;

  private final RemoteRelation relation;
  private final List<Integer> columns;
  private final List<String> conditions = new ArrayList<>();
  private final List<Object> compared = new ArrayList<>();

  RemoteQuery(RemoteRelation relation, List<Integer> columns, List<ColumnBound> hints) {
    this.relation = relation;
    this.columns = columns;
    hints.stream().distinct().forEach(this::add);
  }

  private void add(ColumnBound bound) {
    Object lower = bound.lower();
    Object upper = bound.upper();
    if (!bound.values().isEmpty()) {
      String marks = String.join(", ", Collections.nCopies(bound.values().size(), "?"));
      add(bound.column(), "IN (" + marks + ")", bound.values(), true);
    } else if (lower != null && lower.equals(upper)) {
      add(bound.column(), "= ?", List.of(lower), true);
    } else {
      add(bound.column(), ">= ?", Stream.ofNullable(lower).toList(), false);
      add(bound.column(), "<= ?", Stream.ofNullable(upper).toList(), false);
    }
  }

  private void add(int column, String test, List<Object> values, boolean equality) {
    RemoteType type = relation.types().get(column);
    if (!values.isEmpty()
        && compared.size() + values.size() <= MAX_COMPARED
        && values.stream().allMatch(each -> relation.dialect().canCompare(type, each, equality))) {
      conditions.add(name(column) + " " + test);
      compared.addAll(values);
    }
  }

  private String name(int column) {
    return relation.dialect().identifier(relation.names().get(column));
  }

  RemoteRelation relation() {
    return relation;
  }

  /** The relation's columns that the result has. */
  List<Integer> columns() {
    return columns;
  }

  String sql() {
    String list = columns.stream().map(this::name).collect(Collectors.joining(", "));
    return "SELECT %s FROM %s%s"
        .formatted(
            columns.isEmpty() ? "1" : list,
            relation.from(),
            conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
  }

  void bind(PreparedStatement statement) throws SQLException {
    int number = RemoteRelation.bind(statement, relation.parameters());
    for (Object value : compared) {
      relation.dialect().bind(statement, ++number, value);
    }
  }
}
