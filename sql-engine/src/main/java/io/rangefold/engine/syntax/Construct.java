package io.rangefold.engine.syntax;

import java.util.Arrays;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The kinds of node that we add to Calcite's syntax tree, each with its operands. */
@SuppressWarnings("ImmutableEnumChecker") // An operator is never changed.
public enum Construct {
  /** See {@link FunctionCall}. */
  CALL,
  /** See {@link WindowSpec}. */
  WINDOW,
  /** See {@link OrderItem}. */
  ORDER_ITEM,
  /** See {@link Cast}. */
  CAST,
  /** See {@link LambdaSyntax}. */
  LAMBDA,
  /** {@code ARRAY(query)}. */
  LIST_OF_QUERY,
  /** In FROM: a call WITH ORDINALITY. As a select item, with no operand: that column. */
  ORDINALITY,
  /** Two rows, each the ends of a period. */
  OVERLAPS,
  /**
   * In a select list: {@code *} or {@code t.*}, and the lists after EXCLUDE, REPLACE and RENAME.
   */
  STAR,
  /** As a whole select list: every column, with a list of new names for the first ones. */
  RENAME,
  /** As a whole select list: the rows of a call of a table macro. */
  TABLE_MACRO,
  /** As a whole select list: the rows that SUMMARIZE gives for a query. */
  SUMMARY,
  /**
   * As a whole select list: the keys, each with its values or their query; the aggregates; whether
   * their labels are part of the columns' names; and the groups.
   */
  PIVOT,
  /** As a whole select list: the entries, the name column's name, and the value columns' names. */
  UNPIVOT,
  /** Before a SELECT's first item: the list after DISTINCT ON, empty for plain DISTINCT. */
  DISTINCT,
  /** In place of a LIMIT: the count of {@code FETCH FIRST count ROWS WITH TIES}. */
  WITH_TIES,
  /** The word in GROUP BY ALL and ORDER BY ALL. */
  ALL;

  private final SqlOperator operator = new SqlSpecialOperator(name(), SqlKind.OTHER);

  public SqlCall call(SqlParserPos place, @Nullable SqlNode... operands) {
    return new SqlBasicCall(operator, Arrays.asList(operands), place);
  }

  public boolean matches(@Nullable SqlNode node) {
    return node instanceof SqlCall call && call.getOperator().equals(operator);
  }
}
