package io.rangefold.runtime.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * The slots of a {@link Statistic} of one or two variables: the count; for each variable an origin,
 * the mean's distance from it, and the sum of squared deviations; and for two variables the sum of
 * the products of their deviations.
 *
 * <p>Slots merge by the formulas of Chan, Golub and LeVeque, which subtract no sums of squares. The
 * origin is one of the inputs, so a mean that is huge beside the spread costs no digits either.
 */
final class Moments extends LiftingSlots {
  static final int ORIGIN = 1;
  static final int MEAN = 2;
  static final int SQUARES = 3;

  /** How far the second variable's words lie after the first's. */
  static final int SECOND = 3;

  static final int PRODUCTS = 7;

  private final List<DataType> types;
  private final int width;

  Moments(List<DataType> types, Reservation memory) {
    super(width(types.size()), memory);
    this.types = types;
    width = width(types.size());
  }

  static int width(int variables) {
    return 1 + (variables == 1 ? SQUARES : PRODUCTS);
  }

  @Override
  void lift(Column[] arguments, int count, long[] slots) {
    for (int variable = 0; variable < types.size(); variable++) {
      long[] values = AsDoubles.of(types.get(variable), arguments[variable], count);
      for (int i = 0; i < count; i++) {
        int at = i * width + variable * SECOND;
        slots[i * width] = 1;
        slots[at + ORIGIN] = values[i];
        if (!Double.isFinite(longBitsToDouble(values[i]))) {
          set(slots, at + SQUARES, Double.NaN);
          set(slots, i * width + width - 1, Double.NaN);
        }
      }
    }
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * width;
      int from = sourceSlots[i] * width;
      if (words[at] == 0) {
        System.arraycopy(source, from, words, at, width);
      } else if (source[from] != 0) {
        merge(words, at, source, from);
      }
    }
  }

  private void merge(long[] words, int at, long[] source, int from) {
    double share = (double) source[from] / (double) (words[at] + source[from]);
    double weight = share * (double) words[at];
    words[at] += source[from];
    double gap = mergeVariable(words, at, source, from, share, weight);
    if (width > PRODUCTS) {
      double secondGap = mergeVariable(words, at + SECOND, source, from + SECOND, share, weight);
      increase(words, at + PRODUCTS, get(source, from + PRODUCTS) + gap * weight * secondGap);
    }
  }

  /** Returns the distance between the two means. */
  private static double mergeVariable(
      long[] words, int at, long[] source, int from, double share, double weight) {
    double gap =
        (get(source, from + ORIGIN) - get(words, at + ORIGIN) + get(source, from + MEAN))
            - get(words, at + MEAN);
    increase(words, at + MEAN, gap * share);
    increase(words, at + SQUARES, get(source, from + SQUARES) + gap * weight * gap);
    return gap;
  }

  private static double get(long[] words, int at) {
    return longBitsToDouble(words[at]);
  }

  private static void set(long[] words, int at, double value) {
    words[at] = doubleToRawLongBits(value);
  }

  private static void increase(long[] words, int at, double amount) {
    set(words, at, get(words, at) + amount);
  }
}
