package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;

/**
 * One of the integers by which a key is ordered. Most keys have one part; NULLs add one before it,
 * and wide values have two.
 */
final class KeyPart {
  private enum Kind {
    NULL_FLAG,
    INTEGER,
    DOUBLE,
    UNSIGNED,
    INTERVAL_DAYS,
    INTERVAL_MICROS,
    RANK
  }

  private final Kind kind;
  private final Column column;
  private final long[] words;
  private final long[] extra;
  private final boolean descending;
  private long min;
  private long max;

  private KeyPart(Kind kind, Column column, long[] words, long[] extra, boolean descending) {
    this.kind = kind;
    this.column = column;
    this.words = words;
    this.extra = extra;
    this.descending = descending;
  }

  /**
   * The parts of a key, major first, each measured over the column's rows.
   *
   * @param ranks for text, the rank of each code
   */
  static List<KeyPart> of(Query query, SortKey key, Column column, int rows, long[] ranks) {
    long[] words = column.words();
    boolean descending = key.descending();
    List<KeyPart> parts = new ArrayList<>();
    if (column.nulls() != null) {
      parts.add(new KeyPart(Kind.NULL_FLAG, column, words, ranks, key.nullsFirst()));
    }
    if (key.type().kind() == TypeKind.INTERVAL) {
      parts.add(new KeyPart(Kind.INTERVAL_DAYS, column, words, column.highs(), descending));
      parts.add(new KeyPart(Kind.INTERVAL_MICROS, column, words, ranks, descending));
    } else {
      Kind kind =
          switch (column.layout()) {
            case WORD -> key.type().kind().isFloating() ? Kind.DOUBLE : Kind.INTEGER;
            case BYTES -> Kind.RANK;
            case WIDE -> column.fitsOneWord(rows) ? Kind.INTEGER : Kind.UNSIGNED;
          };
      if (kind == Kind.UNSIGNED) {
        parts.add(new KeyPart(Kind.INTEGER, column, column.highs(), ranks, descending));
      }
      parts.add(new KeyPart(kind, column, words, ranks, descending));
    }
    parts.forEach(part -> part.measure(query, rows));
    return parts;
  }

  /** The width of {@link #distance}. */
  int bits() {
    return min < max ? Spread.bitsOf(max - min) : 0;
  }

  /** How far the row lies from the one that sorts first, as an unsigned number. */
  long distance(int row) {
    return counts(row) ? (descending ? max - value(row) : value(row) - min) : 0;
  }

  /** Whether {@link #word} recovers the values of this column. */
  boolean determines(Column other) {
    return kind == Kind.INTEGER
        && other.equals(column)
        && column.layout() == Layout.WORD
        && column.nulls() == null;
  }

  long word(long distance) {
    return descending ? max - distance : min + distance;
  }

  private boolean counts(int row) {
    return kind == Kind.NULL_FLAG || !column.isNull(row);
  }

  private long value(int row) {
    long word = words[row];
    if (kind == Kind.INTEGER) {
      return word;
    } else if (kind == Kind.DOUBLE) {
      return DoubleOrder.key(word);
    }
    return switch (kind) {
      case NULL_FLAG -> word == 0 && column.isNull(row) ? 1 : 0;
      case RANK -> extra[(int) word];
      case INTERVAL_DAYS -> Interval.orderDays(extra[row], word);
      case INTERVAL_MICROS -> Interval.orderMicros(word);
      default -> word ^ Long.MIN_VALUE;
    };
  }

  private void measure(Query query, int rows) {
    LongAccumulator least = new LongAccumulator(Math::min, Long.MAX_VALUE);
    LongAccumulator greatest = new LongAccumulator(Math::max, Long.MIN_VALUE);
    query.parallelRanges(
        rows,
        (from, to) -> {
          long low = Long.MAX_VALUE;
          long high = Long.MIN_VALUE;
          for (int row = from; row < to; row++) {
            long value = value(row);
            if ((value < low || value > high) && counts(row)) {
              low = Math.min(low, value);
              high = Math.max(high, value);
            }
          }
          least.accumulate(low);
          greatest.accumulate(high);
        });
    min = least.get();
    max = greatest.get();
  }
}
