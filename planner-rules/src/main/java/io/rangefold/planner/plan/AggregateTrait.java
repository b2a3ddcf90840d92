package io.rangefold.planner.plan;

import java.util.Set;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlOperator;

/**
 * A property of an aggregate or window function. Rules ask for these and never for names. An
 * operator states its own as a {@link Carrier}; those of Calcite's operators follow from their
 * kind.
 */
public enum AggregateTrait {
  /**
   * Partial results merge in any order, and rows with a NULL argument are skipped. For a {@link
   * RowChoice}, that means a required argument.
   */
  MERGES,
  /** The partial result of some rows can be taken out of that of more. */
  SUBTRACTS,
  /** The partial result of {@code a * x + b} follows from that of {@code x}. */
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
  /** Ordinary values can make it fail. */
  FALLIBLE,
  /** It depends on a row's place in a window, so GROUP BY cannot compute it. */
  POSITIONAL;

  /** An operator that states its traits. */
  public interface Carrier {
    Set<AggregateTrait> traits();
  }

  public boolean holdsFor(AggregateCall call) {
    return holdsFor(call.getAggregation());
  }

  public boolean holdsFor(SqlOperator function) {
    return of(function).contains(this);
  }

  /** An operator that is neither a carrier nor one of Calcite's has none. */
  public static Set<AggregateTrait> of(SqlOperator function) {
    if (function instanceof Carrier carrier) {
      return carrier.traits();
    }
    return switch (function.getKind()) {
      case COUNT, REGR_COUNT -> Set.of(MERGES, SUBTRACTS, LINEAR, COUNTS);
      case SUM, SUM0, AVG -> Set.of(MERGES, SUBTRACTS, LINEAR);
      case MIN -> Set.of(MERGES, IDEMPOTENT, MINIMUM);
      case MAX -> Set.of(MERGES, IDEMPOTENT, MAXIMUM);
      case ANY_VALUE, BIT_AND, BIT_OR -> Set.of(MERGES, IDEMPOTENT);
      case BIT_XOR -> Set.of(MERGES);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> Set.of(MERGES, MOMENTS);
      case COVAR_POP, COVAR_SAMP, REGR_SXX, REGR_SYY -> Set.of(MERGES, MOMENTS);
      case LISTAGG, STRING_AGG -> Set.of(ORDER_SENSITIVE);
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> Set.of(POSITIONAL);
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE -> Set.of(POSITIONAL);
      case NTILE, NTH_VALUE -> Set.of(POSITIONAL, FALLIBLE);
      default -> Set.of();
    };
  }
}
