package io.rangefold.differential;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random queries on times of every precision, each with a twin on plain numbers. Beside a column
 * {@code x} stands {@code x_n}, its nanoseconds since 1970 as a DECIMAL, with a huge number for
 * infinity.
 */
record TimeQueries(Dice dice) {
  private static final BigInteger INFINITE = BigInteger.TEN.pow(30);
  private static final long MICRO = 1_000;
  private static final long DAY = 86_400_000_000_000L;
  private static final Instant MIDDLE = Instant.parse("2026-03-02T00:00:00Z");

  private static final List<Column> COLUMNS =
      List.of(
          new Column("d", "DATE", DAY),
          new Column("e", "DATE", DAY),
          new Column("us", "TIMESTAMP", MICRO),
          new Column("uz", "TIMESTAMPTZ", MICRO),
          new Column("ns", "TIMESTAMP_NS", 1),
          new Column("nt", "TIMESTAMP_NS", 1),
          new Column("nz", "TIMESTAMPTZ_NS", 1));

  private static final List<Twins> OFFSETS =
      List.of(
          new Twins("INTERVAL '0' SECOND", "0"),
          new Twins("INTERVAL '1' MICROSECOND", "1000"),
          new Twins("INTERVAL '2' MICROSECOND", "2000"),
          new Twins("INTERVAL '1' DAY", "" + DAY),
          new Twins("INTERVAL '24:00:00.000001'", "" + (DAY + MICRO)),
          new Twins("INTERVAL '40000' DAY", "" + 40_000 * DAY));

  /** SQL on times, and SQL on numbers that means the same. */
  record Twins(String times, String numbers) {
    static Twins of(String format, Object... parts) {
      Object[] times = parts.clone();
      Object[] numbers = parts.clone();
      for (int i = 0; i < parts.length; i++) {
        if (parts[i] instanceof Twins part) {
          times[i] = part.times;
          numbers[i] = part.numbers;
        }
      }
      return new Twins(format.formatted(times), format.formatted(numbers));
    }
  }

  private record Column(String name, String type, long unit) {
    Twins of(String table) {
      return new Twins(table + "." + name, table + "." + name + "_n");
    }
  }

  List<String> table(String name, int rows) {
    String columns =
        COLUMNS.stream()
            .map(column -> "%s %s, %1$s_n DECIMAL(33, 0)".formatted(column.name, column.type))
            .collect(Collectors.joining(", "));
    String values = IntStream.range(0, rows).mapToObj(this::row).collect(Collectors.joining(", "));
    return List.of(
        "CREATE TABLE %s (id INTEGER, g INTEGER, n INTEGER, %s)".formatted(name, columns),
        "INSERT INTO %s VALUES %s".formatted(name, values));
  }

  private String row(int id) {
    List<String> cells =
        new ArrayList<>(List.of("" + id, "" + dice.below(3), "" + dice.between(-2, 2)));
    for (Column column : COLUMNS) {
      Twins value = dice.oneIn(12) ? Twins.of("NULL") : value(column.unit);
      cells.add(value.times + ", " + value.numbers);
    }
    return "(" + String.join(", ", cells) + ")";
  }

  /** Times crowd around midnights, so that many tie or lie a nanosecond apart. */
  private Twins value(long unit) {
    if (dice.oneIn(7)) {
      String sign = dice.pick("", "-");
      return new Twins("'" + sign + "infinity'", sign + INFINITE);
    }
    long near =
        dice.between(-2, 2) * DAY
            + dice.between(-2, 2) * MICRO
            + dice.pick(List.of(0, 0, 1, 500, 999));
    Instant time =
        unit > 1 && dice.oneIn(6)
            ? Instant.parse(dice.pick("0001-01-01", "9999-12-30", "9999-12-31") + "T00:00:00Z")
            : MIDDLE.plusNanos(near - Math.floorMod(near, unit));
    BigInteger nanos =
        BigInteger.valueOf(time.getEpochSecond())
            .multiply(BigInteger.TEN.pow(9))
            .add(BigInteger.valueOf(time.getNano()));
    return new Twins("'" + time + "'", nanos.toString());
  }

  Twins join() {
    Twins on = condition();
    return switch (dice.below(4)) {
      case 0 ->
          Twins.of("SELECT a.id, b.id FROM a %s JOIN b ON %s", dice.pick("", "LEFT", "FULL"), on);
      case 1 ->
          Twins.of(
              "SELECT id FROM a WHERE %s EXISTS (SELECT 1 FROM b WHERE %s)",
              dice.pick("", "NOT"), on);
      default ->
          Twins.of(
              "SELECT %s, COUNT(*), SUM(b.id), %s FROM a %s JOIN b ON %s GROUP BY 1",
              dice.pick("a.id", "b.id", "a.g"), aggregate(), dice.pick("", "LEFT"), on);
    };
  }

  /** A difference that passes through a column is rounded away from zero. */
  Twins roundedDifference() {
    Twins later = dice.pick(COLUMNS.subList(4, 7)).of("a");
    Twins earlier = column().of("b");
    Twins apart = Twins.of("(%s - %s)", later, earlier);
    String rest = apart.numbers + " % 1000";
    String rounded = "%s - %s + sign(%2$s) * 1000".formatted(apart.numbers, rest);
    return Twins.of(
        "SELECT id, COUNT(*) FROM (SELECT a.id, %s AS lag FROM a, b WHERE %s AND %s) WHERE %s %s %s%s GROUP BY 1",
        new Twins(apart.times, rounded),
        finite(later),
        finite(earlier),
        dice.pick("lag", "-lag", "abs(lag)"),
        comparison(),
        dice.pick("", "-"),
        dice.pick(OFFSETS));
  }

  Twins asOf() {
    Twins key = column().of("b");
    String inequality = inequality();
    return Twins.of(
        dice.pick(
            "SELECT a.id, %s FROM a ASOF LEFT JOIN b ON a.g = b.g AND %s %s %s",
            "SELECT a.id, (SELECT %s FROM b WHERE a.g = b.g AND %s %s %s ORDER BY %4$s %s LIMIT 1) FROM a"),
        key.numbers,
        moved("a"),
        inequality,
        key,
        inequality.startsWith(">") ? "DESC" : "");
  }

  Twins quantified() {
    return Twins.of(
        "SELECT id, %s %s (SELECT %s FROM b WHERE b.id < 4) FROM a",
        moved("a"), dice.pick("IN", "< ALL", ">= ANY"), moved("b"));
  }

  Twins filter() {
    Twins value = moved("a");
    return dice.oneIn(3)
        ? Twins.of(
            "SELECT id FROM a WHERE %s IN (%s, %s, %s)", value, literal(), literal(), moved("a"))
        : Twins.of("SELECT id FROM a WHERE %s %s %s", value, comparison(), literal());
  }

  /** The twin of a frame is a subquery. */
  Twins frame() {
    Column key = column();
    boolean descending = dice.oneIn(2);
    List<String> bounds = new ArrayList<>();
    List<String> limits = new ArrayList<>();
    for (String side :
        dice.pick("PRECEDING PRECEDING", "PRECEDING FOLLOWING", "FOLLOWING FOLLOWING")
            .split(" ", -1)) {
      Twins offset = dice.pick(OFFSETS);
      bounds.add(offset.times + " " + side);
      limits.add(
          plus(key.of("a"), side.equals("PRECEDING") == descending ? "+" : "-", offset).numbers);
    }
    return new Twins(
        "SELECT id, SUM(id) OVER (PARTITION BY g ORDER BY %1$s %2$s RANGE BETWEEN %3$s) FROM a WHERE %1$s IS NOT NULL"
            .formatted(key.name, descending ? "DESC" : "", String.join(" AND ", bounds)),
        "SELECT id, (SELECT SUM(id) FROM a b WHERE b.g = a.g AND %s BETWEEN %s AND %s) FROM a WHERE %s IS NOT NULL"
            .formatted(
                key.of("b").numbers,
                limits.get(descending ? 1 : 0),
                limits.get(descending ? 0 : 1),
                key.name));
  }

  private Twins condition() {
    Twins all = dice.oneIn(3) ? Twins.of("a.g = b.g AND %s", bound()) : bound();
    return dice.oneIn(2) ? all : Twins.of("%s AND %s", all, bound());
  }

  private Twins bound() {
    return switch (dice.below(7)) {
      case 0 -> Twins.of("%s BETWEEN %s AND %s", moved("b"), moved("a"), moved("a"));
      case 1 -> Twins.of("%s %s %s", inDays("a"), comparison(), inDays("b"));
      case 2 -> Twins.of("%s %s %s", plusDays(date("a"), "b.n"), comparison(), inDays("a"));
      case 3 -> difference();
      case 4 ->
          Twins.of(
              "%s %s COALESCE(%s, %s)",
              dice.pick(COLUMNS.subList(4, 7)).of("a"), comparison(), column().of("b"), literal());
      default -> Twins.of("%s %s %s", moved("a"), comparison(), moved("b"));
    };
  }

  private Twins difference() {
    Twins later = dice.pick(COLUMNS.subList(2, 7)).of("a");
    Twins earlier = column().of("b");
    Twins apart = Twins.of(dice.pick("%s - %s", "%2$s - %1$s", "abs(%s - %s)"), later, earlier);
    Twins limit = dice.pick(OFFSETS);
    Twins test =
        dice.oneIn(3) && !apart.times.startsWith("abs")
            ? Twins.of(
                "%s %s %s",
                new Twins("extract(epoch FROM " + apart.times + ")", apart.numbers),
                inequality(),
                dice.pick(
                    List.of(
                        new Twins("0", "0"),
                        new Twins("0.0000015", "1500"),
                        new Twins("86400", "" + DAY))))
            : Twins.of("%s %s %s", apart, comparison(), limit);
    return Twins.of("%s AND %s AND %s", finite(later), finite(earlier), test);
  }

  /** An aggregate that a fold takes apart. */
  private Twins aggregate() {
    return dice.oneIn(3) ? daysBetween() : extreme();
  }

  private Twins daysBetween() {
    Twins later = date("a");
    Twins earlier = date("b");
    Twins days = Twins.of("%s - %s", later, earlier);
    Twins guard = Twins.of("%s AND %s", finite(later), finite(earlier));
    Twins total =
        Twins.of(
            dice.pick("%s(%s) FILTER (WHERE %s)", "%s(CASE WHEN %3$s THEN %2$s END)"),
            dice.pick("SUM", "MAX"),
            days,
            guard);
    return new Twins(total.times + " * CAST(%d AS DECIMAL(20, 0))".formatted(DAY), total.numbers);
  }

  private Twins extreme() {
    Twins value =
        Twins.of(
            "%s(%s)",
            dice.pick("MIN", "MAX"), dice.oneIn(2) ? moved("b") : plusDays(date("b"), "a.n"));
    return Twins.of("%s %s %s", value, comparison(), literal());
  }

  private Twins moved(String table) {
    Twins column = column().of(table);
    return dice.oneIn(2) ? column : plus(column, dice.pick("+", "-"), dice.pick(OFFSETS));
  }

  private Twins inDays(String table) {
    return dice.oneIn(3)
        ? date(table)
        : plusDays(date(table), dice.pick("1", "2", "1000000000", table + ".n"));
  }

  private Twins plusDays(Twins date, String days) {
    return plus(
        date,
        dice.pick("+", "-"),
        new Twins(days, "CAST(%s AS DECIMAL(10, 0)) * %d".formatted(days, DAY)));
  }

  private static Twins plus(Twins time, String sign, Twins offset) {
    return new Twins(
        "(%s %s %s)".formatted(time.times, sign, offset.times),
        "(%s %s CASE WHEN %s THEN %s ELSE 0 * %4$s END)"
            .formatted(time.numbers, sign, finite(time).numbers, offset.numbers));
  }

  private static Twins finite(Twins time) {
    return new Twins("isfinite(" + time.times + ")", "abs(" + time.numbers + ") < " + INFINITE);
  }

  private Twins literal() {
    Twins value = value(dice.pick(List.of(1L, MICRO, DAY)));
    return new Twins(dice.pick("TIMESTAMP ", "TIMESTAMPTZ ") + value.times, value.numbers);
  }

  private Twins date(String table) {
    return COLUMNS.get(dice.below(2)).of(table);
  }

  private Column column() {
    return dice.pick(COLUMNS);
  }

  private String comparison() {
    return dice.oneIn(5) ? dice.pick("=", "<>") : inequality();
  }

  private String inequality() {
    return dice.pick("<", "<=", ">", ">=");
  }
}
