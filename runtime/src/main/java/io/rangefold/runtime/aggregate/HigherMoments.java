package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.Moments.MEAN;
import static io.rangefold.runtime.aggregate.Moments.ORIGIN;
import static io.rangefold.runtime.aggregate.Moments.SQUARES;
import static io.rangefold.runtime.aggregate.Moments.get;
import static io.rangefold.runtime.aggregate.Moments.increase;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;

/**
 * The slots of a {@link Shape}: the {@link Moments} of one variable, and then the sums of the third
 * and fourth powers of its deviations. They merge by Pébay's formulas.
 */
final class HigherMoments extends LiftingSlots {
  static final int CUBES = 4;
  static final int FOURTHS = 5;
  static final int WIDTH = 6;

  private final DataType type;

  HigherMoments(DataType type, Reservation memory) {
    super(WIDTH, memory);
    this.type = type;
  }

  @Override
  void lift(Column[] arguments, int count, long[] slots) {
    long[] values = AsDoubles.of(type, arguments[0], count);
    for (int i = 0; i < count; i++) {
      slots[i * WIDTH] = 1;
      slots[i * WIDTH + ORIGIN] = values[i];
    }
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      int from = sourceSlots[i] * WIDTH;
      if (words[at] == 0) {
        System.arraycopy(source, from, words, at, WIDTH);
      } else if (source[from] != 0) {
        merge(words, at, source, from);
      }
    }
  }

  /** Moves both sets of powers to the common mean, and adds them. */
  private static void merge(long[] words, int at, long[] source, int from) {
    double own = (double) words[at];
    double other = (double) source[from];
    double gap =
        (get(source, from + ORIGIN) - get(words, at + ORIGIN) + get(source, from + MEAN))
            - get(words, at + MEAN);
    double step = gap / (own + other);
    double before = -step * other;
    double after = step * own;
    double fourths = fourths(words, at, before) + fourths(source, from, after);
    double cubes = cubes(words, at, before) + cubes(source, from, after);
    increase(words, at + SQUARES, get(source, from + SQUARES) + gap * after * other);
    increase(words, at + MEAN, -before);
    words[at + CUBES] = Double.doubleToRawLongBits(cubes);
    words[at + FOURTHS] = Double.doubleToRawLongBits(fourths);
    words[at] += source[from];
  }

  /** A slot's sum of cubes, if each of its deviations were greater by an offset. */
  private static double cubes(long[] words, int at, double offset) {
    return get(words, at + CUBES)
        + offset * (3 * get(words, at + SQUARES) + (double) words[at] * offset * offset);
  }

  private static double fourths(long[] words, int at, double offset) {
    double inner = 6 * get(words, at + SQUARES) + (double) words[at] * offset * offset;
    return get(words, at + FOURTHS) + offset * (4 * get(words, at + CUBES) + offset * inner);
  }
}
