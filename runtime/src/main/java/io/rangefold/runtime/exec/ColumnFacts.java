package io.rangefold.runtime.exec;

import io.rangefold.runtime.column.Dictionary;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is certain of a column in this execution. Plans are cached and data changes, so facts that
 * come from statistics travel with the rows and never enter a plan.
 *
 * @param min no value's word is smaller; tells something only where words are integers, or are
 *     codes of a dictionary that is small beside its table
 * @param max no value's word is greater
 * @param nullable whether there may be a NULL
 * @param unique whether no value, NULL included, occurs twice
 * @param domain distinct strings among which every value is. Batches have this very dictionary
 *     unless their text was copied on the way.
 * @param longestText no string has more bytes
 */
public record ColumnFacts(
    long min,
    long max,
    boolean nullable,
    boolean unique,
    @Nullable Dictionary domain,
    int longestText) {
  public static final ColumnFacts UNKNOWN =
      new ColumnFacts(Long.MIN_VALUE, Long.MAX_VALUE, true, false);

  public ColumnFacts(long min, long max, boolean nullable, boolean unique) {
    this(min, max, nullable, unique, null);
  }

  public ColumnFacts(
      long min, long max, boolean nullable, boolean unique, @Nullable Dictionary domain) {
    this(min, max, nullable, unique, domain, Integer.MAX_VALUE);
  }

  /** Those of a source's first columns. */
  public static List<ColumnFacts> of(Source source, int width) {
    return IntStream.range(0, width).mapToObj(source::facts).toList();
  }

  /** What still holds when rows may be repeated. */
  public ColumnFacts repeated() {
    return new ColumnFacts(min, max, nullable, false, domain, longestText);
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
