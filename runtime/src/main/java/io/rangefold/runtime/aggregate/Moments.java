package io.rangefold.runtime.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The slots of a {@link Statistic} of one or two variables: the count; for each variable an origin,
 * the mean's distance from it, and the sum of squared deviations; and for two variables the sum of
 * the products of their deviations.
 *
 * <p>Slots merge by the formulas of Chan, Golub and LeVeque, which subtract no sums of squares. The
 * origin is one of the inputs, so a mean that is huge beside the spread costs no digits either.
 */
final class Moments extends WordSlots {
  static final int ORIGIN = 1;
  static final int MEAN = 2;
  static final int SQUARES = 3;

  /** How far the second variable's words lie after the first's. */
  static final int SECOND = 3;

  static final int PRODUCTS = 7;

  private final List<DataType> types;
  private final boolean paired;

  Moments(List<DataType> types, Reservation memory) {
    super(widthFor(types.size()), memory);
    this.types = types;
    paired = types.size() == 2;
  }

  /** A count, and then doubles. */
  static List<DataType> stateTypes(int width) {
    return IntStream.range(0, width)
        .mapToObj(word -> word == 0 ? DataType.BIGINT : DataType.DOUBLE)
        .toList();
  }

  static int widthFor(int variables) {
    return 1 + (variables == 1 ? SQUARES : PRODUCTS);
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    prefetch(slots, count);
    long[] words = words();
    long[] first = AsDoubles.of(types.get(0), arguments[0], count);
    long[] second = paired ? AsDoubles.of(types.get(1), arguments[1], count) : first;
    boolean[] nulls = Count.anyNull(arguments, count);
    for (int i = 0; i < count; i++) {
      if (nulls == null || !nulls[i]) {
        add(words, slots[i] * width(), first[i], second[i]);
      }
    }
  }

  private void add(long[] words, int at, long first, long second) {
    if (words[at] == 0) {
      words[at + ORIGIN] = first;
      if (paired) {
        words[at + SECOND + ORIGIN] = second;
      }
    }
    double share = 1 / (double) ++words[at];
    double gap = longBitsToDouble(first) - get(words, at + ORIGIN) - get(words, at + MEAN);
    // Written so that an infinite gap gives NaN.
    double weighted = gap - gap * share;
    move(words, at, gap * share, gap * weighted);
    if (paired) {
      int other = at + SECOND;
      gap = longBitsToDouble(second) - get(words, other + ORIGIN) - get(words, other + MEAN);
      move(words, other, gap * share, gap * (gap - gap * share));
      increase(words, at + PRODUCTS, Double.isFinite(gap) ? gap * weighted : Double.NaN);
    }
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * width();
      int from = sourceSlots[i] * width();
      if (words[at] == 0) {
        System.arraycopy(source, from, words, at, width());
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
    if (paired) {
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
    move(words, at, gap * share, get(source, from + SQUARES) + gap * weight * gap);
    return gap;
  }

  private static void move(long[] words, int at, double mean, double squares) {
    increase(words, at + MEAN, mean);
    increase(words, at + SQUARES, squares);
  }

  static double get(long[] words, int at) {
    return longBitsToDouble(words[at]);
  }

  static void increase(long[] words, int at, double amount) {
    words[at] = doubleToRawLongBits(get(words, at) + amount);
  }
}
