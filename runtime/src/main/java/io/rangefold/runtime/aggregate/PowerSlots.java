package io.rangefold.runtime.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;

/** The slots of {@link SumOfPowers}, laid out as its states are. */
final class PowerSlots extends WordSlots {
  static final int REFERENCE = 1;
  static final int SUM = 2;
  static final int ERROR = 3;
  static final int POSITIVE = 4;
  static final int NEGATIVE = 5;
  private static final int WIDTH = 6;

  /** Scaled by two to this power, any double but zero overflows. */
  private static final int MAX_SHIFT = 4096;

  private final DataType keyType;

  PowerSlots(DataType keyType, Reservation memory) {
    super(WIDTH, memory);
    this.keyType = keyType;
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    long[] words = words();
    long[] weights = arguments[0].words();
    boolean[] nulls = Count.anyNull(arguments, count);
    Exponent exponent = new Exponent(keyType, arguments[1], arguments[2]);
    for (int i = 0; i < count; i++) {
      if (nulls == null || !nulls[i]) {
        exponent.read(i);
        double weight = longBitsToDouble(weights[i]);
        merge(
            words,
            slots[i] * WIDTH,
            1,
            exponent.whole(),
            weight * exponent.powerOfRest(),
            0,
            weight >= 0 ? exponent.rest() : Double.NEGATIVE_INFINITY,
            weight <= 0 ? exponent.rest() : Double.NEGATIVE_INFINITY);
      }
    }
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int from = sourceSlots[i] * WIDTH;
      if (source[from] != 0) {
        merge(
            words,
            slots[i] * WIDTH,
            source[from],
            source[from + REFERENCE],
            get(source, from + SUM),
            get(source, from + ERROR),
            get(source, from + POSITIVE),
            get(source, from + NEGATIVE));
      }
    }
  }

  /** The greater reference stays, unless its sum is zero and so has no digits to keep. */
  private static void merge(
      long[] words,
      int at,
      long count,
      long reference,
      double sum,
      double error,
      double positive,
      double negative) {
    long gap = reference - words[at + REFERENCE];
    if (words[at] == 0) {
      words[at + REFERENCE] = reference;
      set(words, at, sum, error, positive, negative);
    } else if (gap == 0) {
      add(words, at, sum, error, positive, negative);
    } else if (get(words, at + SUM) + get(words, at + ERROR) == 0
        || (gap > 0 && sum + error != 0)) {
      words[at + REFERENCE] = reference;
      set(
          words,
          at,
          scale(get(words, at + SUM), -gap),
          scale(get(words, at + ERROR), -gap),
          get(words, at + POSITIVE) - (double) gap,
          get(words, at + NEGATIVE) - (double) gap);
      add(words, at, sum, error, positive, negative);
    } else {
      add(
          words,
          at,
          scale(sum, gap),
          scale(error, gap),
          positive + (double) gap,
          negative + (double) gap);
    }
    words[at] += count;
  }

  private static void add(
      long[] words, int at, double sum, double error, double positive, double negative) {
    double before = get(words, at + SUM);
    double total = before + sum;
    double ownPositive = get(words, at + POSITIVE);
    double ownNegative = get(words, at + NEGATIVE);
    double errors = get(words, at + ERROR) + error + DoubleSlots.roundingError(before, sum, total);
    // A sum of zero must have no error either, since it may be scaled up without limit.
    boolean cancelled = total + errors == 0;
    set(
        words,
        at,
        cancelled ? 0 : total,
        cancelled ? 0 : errors,
        positive > ownPositive ? positive : ownPositive,
        negative > ownNegative ? negative : ownNegative);
  }

  private static void set(
      long[] words, int at, double sum, double error, double positive, double negative) {
    words[at + SUM] = doubleToRawLongBits(sum);
    words[at + ERROR] = doubleToRawLongBits(error);
    words[at + POSITIVE] = doubleToRawLongBits(positive);
    words[at + NEGATIVE] = doubleToRawLongBits(negative);
  }

  /** A value times two to any power. */
  static double scale(double value, long exponent) {
    if (exponent >= Double.MIN_EXPONENT && exponent <= Double.MAX_EXPONENT) {
      return value * longBitsToDouble((exponent + Double.MAX_EXPONENT) << 52);
    }
    return exponent < -MAX_SHIFT ? 0 : Math.scalb(value, (int) Math.min(MAX_SHIFT, exponent));
  }

  private static double get(long[] words, int at) {
    return longBitsToDouble(words[at]);
  }
}
