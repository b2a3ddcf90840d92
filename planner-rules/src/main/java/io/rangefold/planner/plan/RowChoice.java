package io.rangefold.planner.plan;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that returns one argument of the row that comes first or last in an order. The keys
 * are arguments too, so its partial results merge and its calls have no collation.
 *
 * <pre>
 * ARG_MAX(x, y)                   x, y        both required, by y DESC
 * ANY_VALUE(x ORDER BY k)         x, k        x required, by k
 * FIRST(x ORDER BY k)             TRUE, x, k  TRUE required, by k
 * </pre>
 *
 * Only a NULL in a required argument makes it skip a row. The first argument always is one, so that
 * a filter or an outer join can take a row out in the same way as for any other aggregate.
 */
public final class RowChoice extends SqlAggFunction implements AggregateTrait.Carrier {
  private final int required;
  private final int result;
  private final List<RelFieldCollation> keys;
  private final Pick pick;

  /** Which row is chosen, if the rows are sorted by the keys and ties stay in the input's order. */
  public enum Pick {
    FIRST,
    LAST,
    /** The first, or any that ties with it. */
    ANY_FIRST
  }

  /**
   * Makes an operator.
   *
   * @param required how many leading arguments are required
   * @param result the argument that is returned
   * @param keys refer to arguments by their place
   */
  public RowChoice(String name, int required, int result, List<RelFieldCollation> keys, Pick pick) {
    super(
        name,
        null,
        SqlKind.OTHER_FUNCTION,
        call -> call.getTypeFactory().createTypeWithNullability(call.getOperandType(result), true),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        /* requiresOrder= */ false,
        /* requiresOver= */ false,
        Optionality.FORBIDDEN);
    this.required = required;
    this.result = result;
    this.keys = List.copyOf(keys);
    this.pick = pick;
  }

  public int required() {
    return required;
  }

  public int result() {
    return result;
  }

  public List<RelFieldCollation> keys() {
    return keys;
  }

  public Pick pick() {
    return pick;
  }

  @Override
  public Set<AggregateTrait> traits() {
    return Set.of(AggregateTrait.MERGES, AggregateTrait.IDEMPOTENT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowChoice choice
        && super.equals(choice)
        && required == choice.required
        && result == choice.result
        && keys.equals(choice.keys)
        && pick == choice.pick;
  }

  @Override
  public int hashCode() {
    return Objects.hash(getName(), keys);
  }
}
