package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The largest statements that are accepted. They bound the time and the stack that planning takes.
 */
public final class StatementLimits {
  private static final int CHARACTERS = 16_000_000;
  private static final int NESTING = 200;
  private static final int DEPTH = 2_000;
  private static final int EXPANSION = 1_000_000;
  private static final int VIEWS = 10_000;
  private static final int MACROS = 100_000;
  private static final int QUERIES = 50_000;
  public static final int COLUMNS = 10_000;
  private static final int NUMBER_CHARACTERS = 400;

  private StatementLimits() {}

  static void checkLength(String sql) {
    check(sql.length(), CHARACTERS, "characters in a statement", SqlParserPos.ZERO);
  }

  static void checkNumber(String literal, SqlParserPos place) {
    check(literal.length(), NUMBER_CHARACTERS, "characters in a number", place);
  }

  /** Checks how deeply parentheses, calls, CASEs, subqueries and views lie within one another. */
  public static void checkNesting(int levels, SqlParserPos place) {
    check(levels, NESTING, "levels of nesting", place);
  }

  /** Checks the height of a tree, to which each operator or join in a chain adds one. */
  public static void checkDepth(int depth, SqlParserPos place) {
    check(depth, DEPTH, "operators applied one to another", place);
  }

  /** Checks an expression's size, in which an operand counts each time that it is evaluated. */
  public static void checkExpansion(int nodes, SqlParserPos place) {
    check(nodes, EXPANSION, "operators in an expression", place);
  }

  /** Checks how often views are expanded, which doubles with each view that reads another twice. */
  public static void checkViews(int uses, SqlParserPos place) {
    check(uses, VIEWS, "uses of views", place);
  }

  /** Checks how often macros are expanded, which can double with each level as well. */
  public static void checkMacros(int uses, SqlParserPos place) {
    check(uses, MACROS, "calls of macros", place);
  }

  /** Checks how many queries are planned. A correlated WITH item is planned for each use. */
  public static void checkQueries(int queries) {
    check(queries, QUERIES, "queries in a statement", SqlParserPos.ZERO);
  }

  public static void checkColumns(int columns, SqlParserPos place) {
    check(columns, COLUMNS, "columns", place);
  }

  private static void check(int count, int limit, String what, SqlParserPos place) {
    if (count > limit) {
      throw SqlErrors.at(
          place, ErrorCode.LIMIT_EXCEEDED, "The limit of " + limit + " " + what + " is exceeded");
    }
  }
}
