package io.rangefold.engine.syntax;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Writes PIVOT and UNPIVOT as a SELECT of their source. Its one item stands for all the columns,
 * which are known only once the source has been validated.
 */
public final class Pivots {
  /** The label of the column that says whether UNPIVOT keeps a row. No written name is like it. */
  public static final String KEPT = "\nkept";

  private Pivots() {}

  /** The aggregates of a PIVOT, as they are parsed. */
  static final class Measures {
    private final List<SqlNode> items = new ArrayList<>();
    private boolean labelled;

    void add(SqlNode item, boolean hasLabel) {
      labelled |= hasLabel || !items.isEmpty();
      items.add(item);
    }
  }

  /** Whether two tokens begin a clause, which must not pass for an alias with column names. */
  static boolean beginClause(Token first, Token second) {
    boolean treatsNulls =
        second.kind == GrammarConstants.EXCLUDE || Expressions.isWord(second, "include");
    return isEitherWord(first) && (second.kind == GrammarConstants.LPAREN || treatsNulls);
  }

  /**
   * Whether a token begins a statement, and is not a column or table of that name. It does if ON,
   * USING or GROUP BY follows the next FROM item.
   */
  static boolean beginsStatement(Token first, GrammarTokenManager lexer) {
    int depth = 0;
    for (Token token = first; isEitherWord(first) && depth >= 0; token = token.next) {
      if (token.next == null) {
        token.next = lexer.getNextToken();
      }
      switch (token.next.kind) {
        case GrammarConstants.LPAREN -> depth++;
        case GrammarConstants.RPAREN -> depth--;
        case GrammarConstants.EOF -> depth = -1;
        case GrammarConstants.JOIN -> depth = depth == 0 ? -1 : depth;
        case GrammarConstants.ON, GrammarConstants.USING, GrammarConstants.GROUP -> {
          if (depth == 0) {
            return true;
          }
        }
        default -> {}
      }
    }
    return false;
  }

  static SqlNode pivot(
      Token word, SqlNode source, SqlNodeList keys, Measures measures, SqlNodeList groups) {
    SqlParserPos place = Expressions.position(word);
    if (measures.items.isEmpty()) {
      SqlNode count = FunctionCall.of(place, "count", List.of(SqlIdentifier.star(place)));
      measures.add(Queries.as(count, "count(*)"), false);
    }
    SqlNode item =
        Construct.PIVOT.call(
            place,
            keys,
            new SqlNodeList(measures.items, place),
            SqlLiteral.createBoolean(measures.labelled || keys.isEmpty(), place),
            groups);
    SqlSelect select = Queries.select(place, List.of(item), source);
    select.setGroupBy(SqlNodeList.of(Construct.ALL.call(place)));
    // An ORDER BY that follows sees the result's columns, and not the source's.
    return Queries.selectAll(select);
  }

  static SqlNode unpivot(
      Token word,
      SqlNode source,
      SqlNodeList columns,
      SqlIdentifier name,
      SqlNodeList values,
      boolean keepsNulls) {
    SqlParserPos place = Expressions.position(word);
    SqlNode item = Construct.UNPIVOT.call(place, columns, name, values);
    SqlIdentifier kept = new SqlIdentifier(KEPT, place);
    SqlNodeList none = SqlNodeList.EMPTY;
    SqlNode others =
        Construct.STAR.call(place, SqlIdentifier.star(place), SqlNodeList.of(kept), none, none);
    SqlSelect select =
        Queries.select(place, List.of(others), Queries.select(place, List.of(item), source));
    select.setWhere(keepsNulls ? null : kept);
    return select;
  }

  private static boolean isEitherWord(Token token) {
    return Expressions.isWord(token, "pivot") || Expressions.isWord(token, "unpivot");
  }
}
