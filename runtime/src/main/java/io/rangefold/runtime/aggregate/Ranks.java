package io.rangefold.runtime.aggregate;

/**
 * Maps the values of a one-word {@link Extreme} to integers of which the best is the greatest.
 * Doubles are ordered as comparisons do, but -0.0 is kept apart so that it can be given back. Masks
 * take the place of branches, so that one compiled loop serves every type and direction.
 */
public final class Ranks {
  private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
  private static final long NAN = Double.doubleToLongBits(Double.NaN);

  private final long flippedIfNegative;
  private final long greatestMagnitude;
  private final long inversion;

  public Ranks(AggregateFunction extreme) {
    boolean floating = extreme.resultType().kind().isFloating();
    flippedIfNegative = floating ? Long.MAX_VALUE : 0;
    greatestMagnitude = floating ? INFINITY : Long.MAX_VALUE;
    inversion = extreme.is(Trait.MAXIMUM) ? 0 : -1;
  }

  public long rank(long word) {
    return flipNegative((word & Long.MAX_VALUE) > greatestMagnitude ? NAN : word) ^ inversion;
  }

  /** The same, but -0.0 has the rank of 0.0. */
  long rankAsCompared(long word) {
    return rank(word == Long.MIN_VALUE && flippedIfNegative != 0 ? 0 : word);
  }

  public long word(long rank) {
    return flipNegative(rank ^ inversion);
  }

  private long flipNegative(long word) {
    return word ^ (word >> 63 & flippedIfNegative);
  }
}
