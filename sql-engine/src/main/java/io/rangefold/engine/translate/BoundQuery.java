package io.rangefold.engine.translate;

import io.rangefold.engine.typing.SortKey;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A validated query. In its expressions an input reference is a column of some FROM item, numbered
 * throughout the statement; aggregates are {@link AggregateOperator} calls, and subqueries {@link
 * SubqueryOperator} calls.
 */
public sealed interface BoundQuery {
  /** Rows that are planned already: a table's, a view's, or the last round's of a recursion. */
  record Planned(RelNode plan) implements BoundQuery {}

  /** One use of a WITH item. */
  record Reused(BoundQuery query, List<DataType> types, int id, boolean materialized)
      implements BoundQuery {}

  record Values(List<List<RexNode>> rows) implements BoundQuery {}

  record SetOperation(SqlKind kind, boolean all, List<BoundQuery> inputs, List<DataType> types)
      implements BoundQuery {}

  record Recursion(BoundQuery seed, BoundQuery step, boolean all, RelOptTable workTable)
      implements BoundQuery {}

  /**
   * SELECT.
   *
   * @param distinctOn the ROW_NUMBER that is 1 in the rows that DISTINCT ON keeps
   * @param items those that are untyped take the types that the reader of the rows wants
   */
  record Select(
      @Nullable From from,
      @Nullable RexNode where,
      @Nullable Grouping grouping,
      @Nullable RexNode qualify,
      @Nullable RexNode distinctOn,
      List<RexNode> items,
      List<String> labels,
      boolean distinct,
      Ordering ordering)
      implements BoundQuery {
    /** One with no clause but FROM. */
    public static Select of(From from, List<RexNode> items, List<String> labels) {
      return of(from, null, items, labels, List.of());
    }

    /** One with no clauses but FROM, WHERE and ORDER BY. */
    public static Select of(
        From from,
        @Nullable RexNode where,
        List<RexNode> items,
        List<String> labels,
        List<SortKey> order) {
      return new Select(
          from,
          where,
          null,
          null,
          null,
          items,
          labels,
          false,
          new Ordering(order, null, null, false));
    }

    public Select withItems(List<RexNode> others) {
      return new Select(
          from, where, grouping, qualify, distinctOn, others, labels, distinct, ordering);
    }
  }

  /**
   * The grouping sets are of positions among the keys, and may repeat.
   *
   * @param cells the parts of each group that are aggregated apart, if there are any
   */
  record Grouping(
      List<RexNode> keys,
      List<ImmutableBitSet> sets,
      List<RexNode> aggregates,
      @Nullable RexNode having,
      @Nullable PivotCells cells) {
    /** One by all the keys, without HAVING. */
    public static Grouping by(List<RexNode> keys, List<RexNode> aggregates) {
      return new Grouping(
          keys, List.of(ImmutableBitSet.range(keys.size())), aggregates, null, null);
    }
  }

  /**
   * ORDER BY, OFFSET and LIMIT.
   *
   * @param withTies whether the rows that tie with the last are kept too; the counts are then
   *     constants
   */
  record Ordering(
      List<SortKey> keys, @Nullable RexNode offset, @Nullable RexNode fetch, boolean withTies) {}

  /** A FROM clause, or a part of one. */
  sealed interface From {}

  /** A table or subquery whose columns have the numbers from {@code firstColumn} on. */
  record Item(BoundQuery query, List<DataType> types, int firstColumn) implements From {}

  /** The rows of an input with further columns, each of which is computed once for a row. */
  record Extended(From input, Map<RexInputRef, RexNode> columns) implements From {}

  record Join(
      JoinRelType type,
      From left,
      From right,
      boolean lateral,
      boolean asof,
      RexNode condition,
      SqlParserPos place)
      implements From {
    /** Another join on the same condition. */
    public Join with(JoinRelType otherType, From otherLeft, From otherRight) {
      return new Join(otherType, otherLeft, otherRight, lateral, asof, condition, place);
    }
  }
}
