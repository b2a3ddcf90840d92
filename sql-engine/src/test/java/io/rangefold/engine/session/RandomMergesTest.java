package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random upserts and merges of a table with two keys and a check, beside a list that is changed by
 * nested loops. For a longer run: {@code -Drounds=N -Dseed=N}.
 */
class RandomMergesTest {
  private static final int STEPS = 40;
  private static final Row ABSENT = new Row(null, null, 0);
  private static final String TEXT =
      "concat(coalesce(t.k::VARCHAR, 'null'), ',', coalesce(t.name, 'null'), ',', t.v)";

  private static final List<Choice<BiPredicate<Row, Row>>> JOINS =
      List.of(
          new Choice<>("t.k = s.k", RandomMergesTest::sameKey),
          new Choice<>("t.name = s.name", RandomMergesTest::sameName),
          new Choice<>("t.k = s.k AND t.v >= s.v", (t, s) -> sameKey(t, s) && t.v >= s.v),
          new Choice<>("t.k = s.k OR t.name = s.name", (t, s) -> sameKey(t, s) || sameName(t, s)),
          new Choice<>(
              "t.k BETWEEN s.k AND s.k + 1",
              (t, s) -> t.k != null && s.k != null && t.k >= s.k && t.k <= s.k + 1));

  private static final List<Choice<BinaryOperator<Row>>> UPDATES =
      List.of(
          new Choice<>("v = t.v + s.v", (t, s) -> new Row(t.k, t.name, t.v + s.v)),
          new Choice<>("name = s.name, v = 3", (t, s) -> new Row(t.k, s.name, 3)),
          new Choice<>("name = NULL", (t, s) -> new Row(t.k, null, t.v)),
          new Choice<>("(k, name) = (s.k, t.name)", (t, s) -> new Row(s.k, t.name, t.v)));

  private Random random = new Random(0);
  private List<Row> table = List.of();
  private List<Row> source = List.of();

  private record Row(@Nullable Integer k, @Nullable String name, int v) {
    String text() {
      return k + "," + name + "," + v;
    }
  }

  /** Some SQL, and what it means. */
  private record Choice<T>(String sql, T meaning) {}

  /** The side that is absent, the rows that the clause takes, and what becomes of them. */
  private record Clause(
      char absent, BiPredicate<Row, Row> fits, String verb, BinaryOperator<Row> result) {}

  /** What a statement should do. */
  private final class Expected {
    final List<Row> rows = new ArrayList<>(table);
    final List<String> returned = new ArrayList<>();
    final Set<Integer> changed = new HashSet<>();
    final Set<String> errors = new HashSet<>();

    void insert(Row row) {
      rows.add(row);
      returned.add(row.text());
    }

    void replace(int place, Row row, Row shown) {
      if (!changed.add(place)) {
        errors.add("21000");
      }
      rows.set(place, row);
      returned.add(shown.text());
    }
  }

  static IntStream seeds() {
    int first = Integer.getInteger("seed", 1);
    return IntStream.range(first, first + Integer.getInteger("rounds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aStatementDoesWhatNestedLoopsDoOrChangesNothing(int seed) {
    random = new Random(seed);
    Settings settings =
        Settings.of(
            Map.of(
                "debug.shrink", String.valueOf(seed % 3 == 0 ? 0 : seed),
                "debug.batch_rows", seed % 2 == 0 ? "7" : "1024",
                "debug.spill", String.valueOf(seed % 5 == 1)));
    int succeeded = 0;
    try (Session session = Session.open("", settings)) {
      run(
          session,
          "CREATE TABLE t (k INTEGER UNIQUE, name VARCHAR UNIQUE, v INTEGER CHECK (v >= 0))");
      run(session, "CREATE TABLE s (k INTEGER, name VARCHAR, v INTEGER)");
      for (int step = 0; step < STEPS; step++) {
        newSource(session);
        Expected expected = new Expected();
        boolean merges = step > 0 && random.nextBoolean();
        String sql = merges ? merge(expected) : upsert(expected);
        succeeded += verify(session, sql + " RETURNING " + TEXT, expected, !merges) ? 1 : 0;
      }
    }
    assertThat(succeeded).isGreaterThan(STEPS / 5);
  }

  /**
   * Most sources have keys that differ, and names that go with them, so that most statements work.
   */
  private void newSource(Session session) {
    boolean tidy = random.nextInt(4) > 0;
    Set<Integer> seen = new HashSet<>();
    source =
        random
            .ints(1 + random.nextInt(random.nextBoolean() ? 4 : 80), 0, 150)
            .filter(key -> !tidy || seen.add(key))
            .mapToObj(
                key ->
                    new Row(
                        random.nextInt(20) == 0 ? null : key,
                        random.nextInt(4) == 0 ? null : "n" + (tidy ? key : random.nextInt(150)),
                        random.nextInt(9) - (random.nextInt(30) == 0 ? 9 : 0)))
            .toList();
    run(session, "TRUNCATE s");
    run(
        session,
        source.stream()
            .map(
                row ->
                    "(%s, %s, %d)"
                        .formatted(row.k, row.name == null ? null : "'" + row.name + "'", row.v))
            .collect(joining(", ", "INSERT INTO s VALUES ", "")));
  }

  private String upsert(Expected expected) {
    int target = random.nextInt(3);
    BiPredicate<Row, Row> conflict = JOINS.get(target == 2 ? 3 : target).meaning;
    Choice<BinaryOperator<Row>> update =
        target == 2 || random.nextInt(3) == 0 ? null : pick(UPDATES);
    int least = random.nextInt(5);
    for (Row row : source) {
      int[] matches = matches(conflict, row);
      if (matches.length > 0) {
        if (update != null && row.v >= least) {
          Row changed = update.meaning.apply(table.get(matches[0]), row);
          expected.replace(matches[0], changed, changed);
        }
      } else if (expected.rows.stream()
          .skip(table.size())
          .noneMatch(added -> conflict.test(added, row))) {
        expected.insert(row);
      } else if (update != null) {
        expected.errors.add("21000");
        expected.insert(row);
      }
    }
    String action =
        update == null ? "NOTHING" : "UPDATE SET %s WHERE s.v >= %d".formatted(update.sql, least);
    return "INSERT INTO t SELECT * FROM s ON CONFLICT %s DO %s"
        .formatted(List.of("(k)", "(name)", "").get(target), action.replace("s.", "excluded."));
  }

  private String merge(Expected expected) {
    Choice<BiPredicate<Row, Row>> join = pick(JOINS);
    List<Choice<Clause>> clauses = new ArrayList<>();
    Set<Character> closed = new HashSet<>();
    for (int i = random.nextInt(5); i >= 0; i--) {
      char absent = " ts".charAt(random.nextInt(3));
      boolean conditional = absent == 's' || random.nextBoolean();
      if (conditional ? !closed.contains(absent) : closed.add(absent)) {
        clauses.add(clause(absent, conditional));
      }
    }
    Set<Integer> matched = new HashSet<>();
    for (Row row : source) {
      int[] matches = matches(join.meaning, row);
      Arrays.stream(matches).forEach(matched::add);
      Arrays.stream(matches).forEach(place -> act(expected, clauses, ' ', place, row));
      if (matches.length == 0) {
        act(expected, clauses, 't', -1, row);
      }
    }
    IntStream.range(0, table.size())
        .filter(place -> !matched.contains(place))
        .forEach(place -> act(expected, clauses, 's', place, ABSENT));
    return "MERGE INTO t USING s ON "
        + join.sql
        + clauses.stream().map(Choice::sql).collect(joining());
  }

  private Choice<Clause> clause(char absent, boolean conditional) {
    int rest = random.nextInt(3);
    boolean ofSource = absent == 't' || (absent == ' ' && random.nextBoolean());
    BiPredicate<Row, Row> fits = (t, s) -> !conditional || (ofSource ? s : t).v % 3 == rest;
    String value = random.nextInt(4) > 0 ? "%s.v" : "(SELECT max(%s.v + i) FROM range(1) r(i))";
    String when =
        (absent == ' '
                ? " WHEN MATCHED"
                : " WHEN NOT MATCHED" + (absent == 's' ? " BY SOURCE" : ""))
            + (conditional
                ? " AND " + value.formatted(ofSource ? "s" : "t") + " % 3 = " + rest
                : "");
    Choice<BinaryOperator<Row>> action = action(absent);
    return new Choice<>(
        when + " THEN " + action.sql,
        new Clause(absent, fits, action.sql.split(" ", 2)[0], action.meaning));
  }

  private Choice<BinaryOperator<Row>> action(char absent) {
    int kind = random.nextInt(6);
    if (kind == 0) {
      return new Choice<>("DO NOTHING", (t, s) -> t);
    } else if (absent == 't') {
      return kind < 3
          ? new Choice<>("INSERT (v, k) VALUES (v + 1, s.k)", (t, s) -> new Row(s.k, null, s.v + 1))
          : new Choice<>("INSERT *", (t, s) -> s);
    } else if (kind == 1) {
      return new Choice<>("DELETE", (t, s) -> ABSENT);
    } else if (absent == 's') {
      return new Choice<>("UPDATE SET v = v + 1", (t, s) -> new Row(t.k, t.name, t.v + 1));
    }
    Choice<BinaryOperator<Row>> update = pick(UPDATES);
    return new Choice<>("UPDATE SET " + update.sql, update.meaning);
  }

  private void act(Expected expected, List<Choice<Clause>> clauses, char absent, int place, Row s) {
    Row t = place < 0 ? ABSENT : table.get(place);
    clauses.stream()
        .map(Choice::meaning)
        .filter(clause -> clause.absent == absent && clause.fits.test(t, s))
        .findFirst()
        .ifPresent(
            clause -> {
              Row result = clause.result.apply(t, s);
              switch (clause.verb) {
                case "INSERT" -> expected.insert(result);
                case "UPDATE" -> expected.replace(place, result, result);
                case "DELETE" -> expected.replace(place, ABSENT, t);
                default -> {}
              }
            });
  }

  /** Runs a statement, and returns whether it succeeded. */
  @SuppressWarnings("ReferenceEquality") // A row of NULLs equals ABSENT, but is not deleted.
  private boolean verify(Session session, String sql, Expected expected, boolean ordered) {
    expected.rows.removeIf(row -> row == ABSENT);
    if (repeats(expected.rows, Row::k) || repeats(expected.rows, Row::name)) {
      expected.errors.add("23505");
    }
    if (expected.rows.stream().anyMatch(row -> row.v < 0)) {
      expected.errors.add("23514");
    }
    try {
      List<String> returned = rows(session, sql);
      assertThat(expected.errors).as(sql).isEmpty();
      assertThat(ordered ? returned : sorted(returned.stream()))
          .as(sql)
          .isEqualTo(ordered ? expected.returned : sorted(expected.returned.stream()));
      table = expected.rows;
    } catch (RangefoldException failure) {
      assertThat(expected.errors).as("%s: %s", sql, failure).contains(failure.code().sqlState());
    }
    assertThat(sorted(rows(session, "SELECT " + TEXT + " FROM t").stream()))
        .as(sql)
        .isEqualTo(sorted(table.stream().map(Row::text)));
    return expected.errors.isEmpty();
  }

  private static List<String> rows(Session session, String sql) {
    String rows = run(session, sql);
    return rows.isEmpty() ? List.of() : List.of(rows.split(";", -1));
  }

  private int[] matches(BiPredicate<Row, Row> condition, Row row) {
    return IntStream.range(0, table.size())
        .filter(i -> condition.test(table.get(i), row))
        .toArray();
  }

  private static boolean sameKey(Row t, Row s) {
    return t.k != null && t.k.equals(s.k);
  }

  private static boolean sameName(Row t, Row s) {
    return t.name != null && t.name.equals(s.name);
  }

  private static boolean repeats(List<Row> rows, Function<Row, @Nullable Object> key) {
    Set<Object> seen = new HashSet<>();
    return !rows.stream().map(key).filter(Objects::nonNull).allMatch(seen::add);
  }

  private static List<String> sorted(Stream<String> rows) {
    return rows.sorted().toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
