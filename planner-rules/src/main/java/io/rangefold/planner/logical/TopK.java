package io.rangefold.planner.logical;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Which of its matches a left row of a join keeps: the first {@code count} in some order. Of
 * matches that tie in that order, those later in the right input come first.
 *
 * @param order may be empty, and then all matches tie
 * @param count at least one
 * @param withTies whether the matches that tie with the last of those are kept as well
 * @param limit an integer that reads no column, such as a parameter. Each execution lowers the
 *     count to its value, but not below one.
 * @param optional whether the join may keep all the matches instead, as it does unless it finds a
 *     key that has many rows
 */
public record TopK(
    List<Key> order, long count, boolean withTies, @Nullable RexNode limit, boolean optional) {
  public TopK(List<Key> order, long count, boolean withTies) {
    this(order, count, withTies, null, false);
  }

  public TopK {
    if (count < 1) {
      throw new IllegalArgumentException("A top-k join keeps at least one match, not " + count);
    }
    order = List.copyOf(order);
  }

  /**
   * One key of the order.
   *
   * @param value reads the columns of a pair, as the join's condition does
   */
  public record Key(RexNode value, boolean descending, boolean nullsFirst) {
    public Key withValue(RexNode newValue) {
      return new Key(newValue, descending, nullsFirst);
    }

    @Override
    public String toString() {
      return value + (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : "");
    }
  }

  public List<RexNode> values() {
    return order.stream().map(Key::value).toList();
  }

  public TopK mapValues(UnaryOperator<RexNode> rewrite) {
    return withOrder(order.stream().map(key -> key.withValue(rewrite.apply(key.value))).toList());
  }

  public TopK withOrder(List<Key> newOrder) {
    return new TopK(newOrder, count, withTies, limit, optional);
  }

  public TopK asOptional() {
    return new TopK(order, count, withTies, limit, true);
  }

  /** The most matches that a left row keeps, ties aside. */
  public long maxMatches() {
    return optional ? Integer.MAX_VALUE : count;
  }

  public boolean keepsAtMostOne() {
    return maxMatches() == 1 && !withTies;
  }

  @Override
  public String toString() {
    return Objects.toString(limit, Long.toString(count))
        + (withTies ? " WITH TIES" : "")
        + (optional ? " OPTIONAL" : "")
        + order.stream().map(Key::toString).collect(Collectors.joining(", ", " BY (", ")"));
  }
}
