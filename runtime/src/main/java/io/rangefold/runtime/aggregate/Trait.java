package io.rangefold.runtime.aggregate;

/**
 * A property of an aggregate. Planner rules and kernels ask for traits and never for names, so a
 * new aggregate gains every optimisation that its traits allow.
 */
public enum Trait {
  /**
   * Partial results merge in any order, and rows with a NULL argument are skipped (a required one,
   * for a {@link Choice}). It is never declared: every aggregate that has an {@link
   * AggregateFunction} has it.
   */
  MERGES,
  /** The state is a count and a sum, so that of a range is the difference of two prefixes. */
  SUBTRACTS,
  /** The state can be rescaled without its inputs. See {@link Linear}. */
  LINEAR,
  /** The state is the means and central moments of one or two arguments. */
  MOMENTS,
  /** The result is the number of rows in which no argument is NULL. */
  COUNTS,
  /** Repeating a row changes nothing, so DISTINCT can be dropped. */
  IDEMPOTENT,
  /** The result is the least value of the only argument. */
  MINIMUM,
  /** The result is the greatest value of the only argument. */
  MAXIMUM,
  /**
   * The result is read from some places of the sorted values, as a quantile or the n greatest are.
   * Of several arguments, the last says which places, and the others are the values.
   */
  QUANTILE,
  /** Without an ORDER BY of its own, it sees rows in the order of a sorted input. */
  ORDER_SENSITIVE,
  /** A row of NULLs can change the result, so only a filter takes a row out. */
  KEEPS_NULLS,
  /** {@code f(p) WITHIN GROUP (ORDER BY x)} is another way to write {@code f(x, p)}. */
  ORDERED_SET,
  /** Ordinary values can make it fail, so it must not be computed for groups that nobody reads. */
  FALLIBLE
}
