package io.rangefold.answer;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows, with numbers as BigDecimal or Double and all else as text; or its failure. */
public record Answer(List<List<Object>> rows, @Nullable SQLException failure) {
  private static final double TOLERANCE = 1e-9;

  /** Runs a statement. One without a result has no rows. */
  public static Answer of(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      List<List<Object>> rows = new ArrayList<>();
      if (!statement.execute(sql)) {
        return new Answer(rows, null);
      }
      ResultSet results = statement.getResultSet();
      int width = results.getMetaData().getColumnCount();
      while (results.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          row.add(cell(results.getObject(column)));
        }
        rows.add(row);
      }
      return new Answer(rows, null);
    } catch (SQLException failure) {
      return new Answer(List.of(), failure);
    }
  }

  public Answer orThrow() throws SQLException {
    if (failure != null) {
      throw failure;
    }
    return this;
  }

  public boolean failed() {
    return failure != null;
  }

  /** Whether the failure is one that a value causes, such as an overflow. */
  public boolean failedOnData() {
    return failure != null && Objects.toString(failure.getSQLState(), "").matches("2[12]...");
  }

  /** The first difference between the rows, in any order, or null. */
  public @Nullable String differenceFrom(Answer other) {
    return difference(sorted(), other.sorted());
  }

  /** The first difference between the rows, in their order, or null. */
  public @Nullable String differenceInOrderFrom(Answer other) {
    return difference(rows, other.rows);
  }

  private static @Nullable String difference(List<List<Object>> own, List<List<Object>> others) {
    if (own.size() != others.size()) {
      return own.size() + " rows against " + others.size();
    }
    for (int row = 0; row < own.size(); row++) {
      if (!same(own.get(row), others.get(row))) {
        return own.get(row) + " against " + others.get(row);
      }
    }
    return null;
  }

  private List<List<Object>> sorted() {
    return rows.stream().sorted(order(Answer::rough).thenComparing(order(Answer::exact))).toList();
  }

  private static Comparator<List<Object>> order(ToDoubleFunction<Number> value) {
    Comparator<Object> cells =
        Comparator.nullsFirst(
            (left, right) -> {
              if (left instanceof BigDecimal x && right instanceof BigDecimal y) {
                return x.compareTo(y);
              }
              return left instanceof Number x && right instanceof Number y
                  ? Double.compare(value.applyAsDouble(x), value.applyAsDouble(y))
                  : left.toString().compareTo(right.toString());
            });
    return (one, two) ->
        IntStream.range(0, one.size())
            .map(i -> cells.compare(one.get(i), two.get(i)))
            .filter(order -> order != 0)
            .findFirst()
            .orElse(0);
  }

  /**
   * Doubles that are nearly equal must sort alike, so they are first ordered at a float's
   * precision.
   */
  private static double rough(Number number) {
    double value = number.doubleValue();
    int exponent = Math.getExponent(value);
    double mantissa = (float) Math.scalb(value, -exponent);
    return Math.abs(value) < TOLERANCE ? 0 : Math.scalb(mantissa, exponent);
  }

  /** Adding zero turns a negative zero into the other. */
  private static double exact(Number number) {
    return number.doubleValue() + 0.0;
  }

  private static boolean same(List<Object> one, List<Object> two) {
    return one.size() == two.size()
        && IntStream.range(0, one.size()).allMatch(i -> sameCell(one.get(i), two.get(i)));
  }

  private static boolean sameCell(Object one, Object two) {
    if (one instanceof BigDecimal x && two instanceof BigDecimal y) {
      return x.compareTo(y) == 0;
    } else if (one instanceof Number x && two instanceof Number y) {
      double gap = Math.abs(x.doubleValue() - y.doubleValue());
      return Double.compare(x.doubleValue(), y.doubleValue()) == 0
          || (Double.isFinite(gap) && gap <= TOLERANCE * Math.max(1, Math.abs(x.doubleValue())));
    }
    return Objects.equals(one, two);
  }

  /** The parts of a nested value, which each driver prints in its own way. */
  private static String cells(Object[] parts) throws SQLException {
    List<Object> cells = new ArrayList<>();
    for (Object part : parts) {
      Object cell = cell(part);
      if (cell instanceof Double number) {
        cells.add(exact(number));
      } else {
        cells.add(part instanceof String text ? '"' + text + '"' : cell);
      }
    }
    return cells.toString();
  }

  private static @Nullable Object cell(@Nullable Object value) throws SQLException {
    if (value instanceof Array list) {
      return cells((Object[]) list.getArray());
    } else if (value instanceof Struct struct) {
      return cells(struct.getAttributes());
    } else if (value instanceof Map<?, ?> map) {
      return cells(map.keySet().toArray()) + cells(map.values().toArray());
    } else if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    } else if (value instanceof LocalDateTime timestamp) {
      return Timestamp.valueOf(timestamp).toString();
    }
    return value instanceof Number
        ? new BigDecimal(value.toString())
        : Objects.toString(value, null);
  }
}
