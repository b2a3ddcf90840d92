package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Builds the syntax trees of queries. ORDER BY, LIMIT and lists of column names are always attached
 * to a SELECT.
 */
public final class Queries {

  private Queries() {}

  /** {@code SELECT items FROM from}, or {@code SELECT *} where there are no items. */
  public static SqlSelect select(SqlParserPos place, List<SqlNode> items, @Nullable SqlNode from) {
    SqlNodeList none = SqlNodeList.EMPTY;
    SqlNodeList list =
        items.isEmpty()
            ? SqlNodeList.of(
                Construct.STAR.call(place, SqlIdentifier.star(place), none, none, none))
            : new SqlNodeList(items, place);
    SqlNodeList windows = new SqlNodeList(place);
    return new SqlSelect(
        place, null, list, from, null, null, null, windows, null, null, null, null, null);
  }

  public static SqlSelect selectAll(SqlNode from) {
    return select(from.getParserPosition(), List.of(), from);
  }

  public static SqlNode renameColumns(SqlNode query, SqlNodeList names) {
    SqlParserPos place = names.getParserPosition();
    return names.isEmpty()
        ? query
        : select(place, List.of(Construct.RENAME.call(place, names)), query);
  }

  public static SqlNode with(List<SqlNode> items, SqlNode query) {
    SqlParserPos place = query.getParserPosition();
    return items.isEmpty() ? query : new SqlWith(place, new SqlNodeList(items, place), query);
  }

  public static SqlNode as(SqlNode node, String name) {
    SqlIdentifier alias = new SqlIdentifier(name, node.getParserPosition());
    return Expressions.call(SqlStdOperatorTable.AS, node, alias);
  }

  /** A join, whose condition is a list of names for USING. */
  public static SqlNode join(
      SqlParserPos place,
      SqlNode left,
      boolean natural,
      boolean asof,
      JoinType type,
      SqlNode right,
      @Nullable SqlNode condition) {
    if (condition == null && !natural && type != JoinType.CROSS && type != JoinType.COMMA) {
      throw SqlErrors.at(place, ErrorCode.SYNTAX, "This JOIN needs ON or USING");
    }
    JoinConditionType conditionType =
        condition == null
            ? JoinConditionType.NONE
            : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    SqlLiteral isNatural = SqlLiteral.createBoolean(natural, place);
    SqlLiteral kind = type.symbol(place);
    SqlLiteral how = conditionType.symbol(place);
    if (!asof) {
      return new SqlJoin(place, left, isNatural, kind, right, how, condition);
    }
    // Calcite keeps the inequality apart. Ours stays in the condition until it is validated.
    SqlNode noMatchCondition = SqlLiteral.createBoolean(true, place);
    return new SqlAsofJoin(place, left, isNatural, kind, right, how, condition, noMatchCondition);
  }

  /**
   * A comma binds more loosely than JOIN. But Calcite shows a LATERAL item only the tables of its
   * own join, so the comma is moved into a join that has one, where that means the same.
   */
  static SqlNode comma(SqlNode left, SqlNode right) {
    if (right instanceof SqlJoin top && needsNeighbours(top)) {
      SqlJoin first = top;
      while (first.getLeft() instanceof SqlJoin inner) {
        first = inner;
      }
      SqlNode item = first.getLeft();
      first.setLeft(join(item.getParserPosition(), left, false, false, JoinType.COMMA, item, null));
      return top;
    }
    return join(right.getParserPosition(), left, false, false, JoinType.CROSS, right, null);
  }

  private static boolean needsNeighbours(SqlNode joins) {
    boolean lateral = false;
    SqlNode rest = joins;
    for (; rest instanceof SqlJoin join; rest = join.getLeft()) {
      if (join.getJoinType().generatesNullsOnLeft()) {
        return false;
      }
      lateral |= isLateral(join.getRight());
    }
    return lateral || isLateral(rest);
  }

  private static boolean isLateral(SqlNode item) {
    SqlNode source = SqlUtil.stripAs(item);
    return source.getKind() == SqlKind.LATERAL
        || (Generators.isCall(source) && Generators.NAMES.contains(Generators.call(source).name()));
  }

  static SqlNode fromItem(
      SqlNode item, @Nullable SqlIdentifier alias, SqlNodeList columns, boolean lateral) {
    SqlNode table = renameColumns(item, columns);
    if (alias != null && (table instanceof SqlJoin || table.getKind() == SqlKind.AS)) {
      table = selectAll(table);
    }
    // A function's arguments may use the columns before it, whether or not LATERAL is written.
    if ((lateral || Generators.isCall(item)) && table.isA(SqlKind.QUERY)) {
      table = Expressions.call(SqlStdOperatorTable.LATERAL, table);
    }
    return alias == null ? table : Expressions.call(SqlStdOperatorTable.AS, table, alias);
  }

  /**
   * Two subqueries are never taken as equal later, so a key that repeats an item is its position.
   */
  static SqlNodeList keysByPosition(SqlNodeList keys, SqlSelect select) {
    List<SqlNode> items =
        select.getSelectList().stream().filter(item -> !Construct.DISTINCT.matches(item)).toList();
    keys.replaceAll(
        key -> {
          for (int i = 0; i < items.size() && !Construct.STAR.matches(items.get(i)); i++) {
            if (key instanceof SqlCall
                && key.equalsDeep(SqlUtil.stripAs(items.get(i)), Litmus.IGNORE)) {
              return SqlLiteral.createExactNumeric(
                  Integer.toString(i + 1), key.getParserPosition());
            }
          }
          return key;
        });
    return keys;
  }

  static boolean isStar(SqlNode item) {
    return item instanceof SqlIdentifier name && name.isStar();
  }

  /** An item that is no column and has no label is labelled with its own text. */
  static SqlNode labelled(SqlNode item, @Nullable SqlIdentifier label, Token first, Token last) {
    if (label != null) {
      return as(item, label.getSimple());
    }
    return item instanceof SqlIdentifier ? item : as(item, Expressions.text(first, last));
  }

  /** The node, which must be a query: the grammar takes an expression in the same places. */
  public static SqlNode require(SqlNode query) {
    if (!query.isA(SqlKind.QUERY)) {
      throw SqlErrors.at(query, ErrorCode.SYNTAX, "Syntax error: a query is needed here");
    }
    return query;
  }

  static SqlNode ordered(
      SqlNode query,
      @Nullable SqlNodeList order,
      @Nullable SqlNode offset,
      @Nullable SqlNode fetch) {
    if (order == null && offset == null && fetch == null) {
      return query;
    }
    if (require(query) instanceof SqlWith with) {
      with.body = ordered(with.body, order, offset, fetch);
      return with;
    }
    SqlSelect select =
        query instanceof SqlSelect own
                && !own.hasOrderBy()
                && own.getOffset() == null
                && own.getFetch() == null
            ? own
            : selectAll(query);
    select.setOrderBy(order);
    select.setOffset(offset);
    select.setFetch(fetch);
    return select;
  }

  public static SqlWithItem withItem(
      SqlIdentifier name,
      SqlNodeList columns,
      SqlNode query,
      SqlLiteral recursive,
      boolean materialized) {
    return materialized
        ? new MaterializedItem(name, columns, query, recursive)
        : new SqlWithItem(name.getParserPosition(), name, columns, query, recursive);
  }

  /** Whether an item was written with {@code AS MATERIALIZED}. */
  public static boolean isMaterialized(SqlWithItem item) {
    return item instanceof MaterializedItem;
  }

  private static final class MaterializedItem extends SqlWithItem {
    MaterializedItem(SqlIdentifier name, SqlNodeList columns, SqlNode query, SqlLiteral recursive) {
      super(name.getParserPosition(), name, columns, query, recursive);
    }
  }
}
