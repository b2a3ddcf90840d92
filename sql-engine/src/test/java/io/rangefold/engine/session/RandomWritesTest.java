package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.assertFails;
import static io.rangefold.engine.session.Sql.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table with two keys is changed at random, beside a list that is changed in the same way. */
class RandomWritesTest {
  private static final int KEYS = 30_000;

  private List<Row> model = List.of();

  private record Row(long id, String name) {}

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theTableKeepsItsRowsInOrderAndRefusesExactlyTheDuplicates(int seed) {
    Random random = new Random(seed);
    try (Session session = Session.open("", DEFAULTS)) {
      run(session, "CREATE TABLE t (id BIGINT PRIMARY KEY, name VARCHAR UNIQUE)");
      for (int step = 0; step < 100; step++) {
        long low = random.nextInt(KEYS);
        long high = low + (random.nextInt(4) == 0 ? random.nextInt(KEYS / 4) : random.nextInt(3));
        change(session, random.nextInt(7), low, high, random.nextInt(KEYS));
      }

      assertThat(run(session, "SELECT * FROM t"))
          .isEqualTo(model.stream().map(row -> row.id + "," + row.name).collect(joining(";")));
    }
  }

  private void change(Session session, int kind, long low, long high, long other) {
    Predicate<Row> hit = row -> row.id >= low && row.id <= high;
    String where = " WHERE id BETWEEN ? AND ?";
    switch (kind) {
      case 0 ->
          apply(
              session,
              model.stream().filter(hit.negate()).toList(),
              "DELETE FROM t" + where,
              low,
              high);
      case 1 ->
          apply(
              session,
              updated(hit, row -> new Row(row.id + other % 3, row.name)),
              "UPDATE t SET id = id + ?" + where,
              other % 3,
              low,
              high);
      case 2 ->
          apply(
              session,
              updated(hit, row -> new Row(row.id, "n" + other)),
              "UPDATE t SET name = ?" + where,
              "n" + other,
              low,
              high);
      case 3 ->
          apply(
              session,
              updated(hit, row -> new Row(row.id, null)),
              "UPDATE t SET name = NULL" + where,
              low,
              high);
      default -> {
        List<Row> next = new ArrayList<>(model);
        LongStream.rangeClosed(low, high).forEach(id -> next.add(new Row(id, "n" + id)));
        apply(
            session,
            next,
            "INSERT INTO t SELECT i, 'n' || i FROM generate_series(?, ?) AS g(i)",
            low,
            high);
      }
    }
  }

  private List<Row> updated(Predicate<Row> hit, UnaryOperator<Row> change) {
    return model.stream().map(row -> hit.test(row) ? change.apply(row) : row).toList();
  }

  private void apply(Session session, List<Row> next, String sql, Object... parameters) {
    List<String> names = next.stream().map(Row::name).filter(Objects::nonNull).toList();
    if (next.stream().map(Row::id).distinct().count() < next.size()
        || names.stream().distinct().count() < names.size()) {
      assertFails(ErrorCode.UNIQUE_VIOLATION, () -> run(session, sql, parameters));
    } else {
      run(session, sql, parameters);
      model = next;
    }
  }
}
