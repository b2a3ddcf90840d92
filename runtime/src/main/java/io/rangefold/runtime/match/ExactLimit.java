package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.Spread;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The limits of a {@link Bound.Exact}. The sum is taken in words at the finest scale of its parts,
 * and rounded inward to a key. A row whose parts are large enough to overflow is redone exactly.
 */
final class ExactLimit implements Limits.Limit {
  private static final int SAFE_BITS = Long.SIZE - 2;

  /** So many days, as microseconds, are still safe. */
  private static final int SAFE_DAY_BITS = SAFE_BITS - Spread.bitsOf(Interval.MICROS_PER_DAY) - 1;

  private final Bound.Exact bound;
  private final int keyScale;
  private final Relation terms;
  private final List<DataType> types;
  private final int scale;
  private final int partBits;

  /** Not zero for a row that must be redone. */
  private final long[] risks = new long[Batch.MAX_ROWS];

  ExactLimit(Bound.Exact bound, DataType keyType, Relation terms, List<DataType> types) {
    this.bound = bound;
    this.terms = terms;
    this.types = types;
    keyScale = keyType.scale();
    int finest = Math.max(keyScale, bound.constant().scale());
    for (Bound.Addend addend : bound.addends()) {
      finest = Math.max(finest, types.get(addend.term()).scale());
    }
    scale = finest;
    partBits = SAFE_BITS - Spread.bitsOf(bound.addends().size());
  }

  @Override
  public void compute(int from, int count, long[] limits, boolean[] empty) {
    BigInteger constant = bound.constant().movePointRight(scale).toBigIntegerExact();
    BigInteger unit = BigInteger.TEN.pow(scale - keyScale);
    boolean small = constant.bitLength() <= partBits && scale <= DataType.MAX_WORD_DIGITS;
    Arrays.fill(risks, 0, count, small ? 0 : 1);
    if (small) {
      Arrays.fill(limits, 0, count, constant.longValue());
      bound.addends().forEach(addend -> add(addend, from, count, limits));
      round(limits, count, unit.longValue());
    }
    for (int i = nextRisk(0, count); i < count; i = nextRisk(i + 1, count)) {
      redo(from + i, limits, i, empty);
    }
  }

  private int nextRisk(int from, int count) {
    int next = from;
    while (next < count && risks[next] == 0) {
      next++;
    }
    return next;
  }

  private void add(Bound.Addend addend, int from, int count, long[] sums) {
    Column column = terms.column(addend.term());
    DataType type = types.get(addend.term());
    long factor = BigInteger.TEN.pow(scale - type.scale()).longValue();
    int safeBits = Math.max(0, partBits - Spread.bitsOf(factor - 1));
    long signed = addend.negated() ? -factor : factor;
    long[] words = column.words();
    if (type.kind() == TypeKind.INTERVAL) {
      long[] highs = column.highs();
      for (int i = 0; i < count; i++) {
        long days = Interval.orderDays(highs[from + i], words[from + i]);
        long micros = days * Interval.MICROS_PER_DAY + Interval.orderMicros(words[from + i]);
        sums[i] += micros * signed;
        risks[i] |= (days ^ days >> 63) >>> SAFE_DAY_BITS | (micros ^ micros >> 63) >>> safeBits;
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      long word = words[from + i];
      sums[i] += word * signed;
      risks[i] |= (word ^ word >> 63) >>> safeBits;
    }
    for (int i = 0; type.layout() == Layout.WIDE && i < count; i++) {
      risks[i] |= column.highs()[from + i] ^ words[from + i] >> 63;
    }
  }

  /**
   * {@code key > x} is {@code key >= floor(x) + 1}, and {@code key >= x} is {@code key > x - 1}.
   */
  private void round(long[] limits, int count, long unit) {
    boolean lower = bound.isLower();
    long before = lower == bound.comparison().isStrict() ? 0 : -1;
    long after = lower ? 1 : 0;
    for (int i = 0; i < count; i++) {
      limits[i] =
          (unit == 1 ? limits[i] + before : Math.floorDiv(limits[i] + before, unit)) + after;
    }
  }

  private void redo(int row, long[] limits, int at, boolean[] empty) {
    BigDecimal sum = bound.constant();
    for (Bound.Addend addend : bound.addends()) {
      BigDecimal value = value(addend.term(), row);
      sum = addend.negated() ? sum.subtract(value) : sum.add(value);
    }
    boolean lower = bound.isLower();
    boolean strict = bound.comparison().isStrict();
    BigInteger limit =
        sum.setScale(keyScale, lower == strict ? RoundingMode.FLOOR : RoundingMode.CEILING)
            .unscaledValue()
            .add(BigInteger.valueOf(strict ? (lower ? 1 : -1) : 0));
    if (limit.bitLength() < Long.SIZE) {
      limits[at] = limit.longValue();
    } else {
      limits[at] = limit.signum() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
      empty[row] |= limit.signum() > 0 == lower;
    }
  }

  private BigDecimal value(int term, int row) {
    Column column = terms.column(term);
    DataType type = types.get(term);
    long word = column.words()[row];
    if (type.kind() == TypeKind.INTERVAL) {
      return Bound.Exact.micros(column.highs()[row], word);
    } else if (type.layout() == Layout.WIDE) {
      return Objects.requireNonNullElse(
          (BigDecimal) Values.get(type, column, row), BigDecimal.ZERO);
    }
    return BigDecimal.valueOf(word, type.scale());
  }
}
