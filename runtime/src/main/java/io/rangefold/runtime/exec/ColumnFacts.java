package io.rangefold.runtime.exec;

import io.rangefold.runtime.column.Dictionary;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is known for certain about a column in one execution. Plans are cached while the data
 * changes, so these facts are passed along with the rows at run time and are never stored in a
 * plan.
 *
 * @param min a lower bound on the values' words. It is useful only if the words are integers, or
 *     are codes in a dictionary that is small compared with its table.
 * @param max an upper bound on the values' words
 * @param nullable whether there may be a NULL
 * @param unique whether no value occurs twice, counting NULL as a value
 * @param domain a dictionary of distinct strings that includes every value. Batches use this same
 *     dictionary, unless their text was copied on the way.
 * @param longestText an upper bound on the length of a string, in bytes
 * @param uniqueInLeft whether the values were unique in the left input of the top-k join that gave
 *     these rows. Only an operator that reads that join, perhaps through projections, may rely on
 *     it.
 */
public record ColumnFacts(
    long min,
    long max,
    boolean nullable,
    boolean unique,
    @Nullable Dictionary domain,
    int longestText,
    boolean uniqueInLeft) {
  public static final ColumnFacts UNKNOWN =
      new ColumnFacts(Long.MIN_VALUE, Long.MAX_VALUE, true, false);

  public ColumnFacts(long min, long max, boolean nullable, boolean unique) {
    this(min, max, nullable, unique, null);
  }

  public ColumnFacts(
      long min, long max, boolean nullable, boolean unique, @Nullable Dictionary domain) {
    this(min, max, nullable, unique, domain, Integer.MAX_VALUE);
  }

  public ColumnFacts(
      long min,
      long max,
      boolean nullable,
      boolean unique,
      @Nullable Dictionary domain,
      int longestText) {
    this(min, max, nullable, unique, domain, longestText, false);
  }

  /** Those of a source's first columns. */
  public static List<ColumnFacts> of(Source source, int width) {
    return IntStream.range(0, width).mapToObj(source::facts).toList();
  }

  /** What still holds when rows may be repeated. */
  public ColumnFacts repeated() {
    return new ColumnFacts(min, max, nullable, false, domain, longestText);
  }

  /** What holds when a top-k join gives each row with its first matches, or with only one. */
  public ColumnFacts withFirstMatches(boolean onlyOne) {
    return new ColumnFacts(min, max, nullable, unique && onlyOne, domain, longestText, unique);
  }

  /** What still holds when NULLs may be added. */
  public ColumnFacts padded() {
    return new ColumnFacts(min, max, true, false, domain, longestText);
  }

  /** What holds when each value is kept once. */
  public ColumnFacts deduplicated() {
    return new ColumnFacts(min, max, nullable, true, domain, longestText);
  }
}
