package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the trees of expressions for the grammar. */
final class Expressions {
  private Expressions() {}

  static SqlNode call(SqlOperator operator, SqlNode... operands) {
    return call(operands[0].getParserPosition(), operator, List.of(operands));
  }

  static SqlNode call(SqlParserPos place, SqlOperator operator, List<SqlNode> operands) {
    return new SqlBasicCall(operator, operands, place);
  }

  /** One node for all the terms, so that a thousand of them are no deeper than two. */
  static SqlNode chain(SqlOperator operator, List<SqlNode> terms) {
    SqlNode first = terms.get(0);
    return terms.size() == 1 ? first : call(first.getParserPosition(), operator, terms);
  }

  /** A negative number is one literal, so that the least BIGINT can be written. */
  static SqlNode negative(SqlParserPos place, SqlNode value) {
    return value instanceof SqlNumericLiteral number && number.isExact()
        ? SqlLiteral.createNegative(number, place)
        : call(place, SqlStdOperatorTable.UNARY_MINUS, List.of(value));
  }

  static SqlNode infix(String symbol, SqlNode left, SqlNode right) {
    return switch (symbol) {
      case "~" -> FunctionCall.of("regexp_matches", left, right);
      case "~*" ->
          FunctionCall.of(
              "regexp_matches",
              left,
              right,
              SqlLiteral.createCharString("i", right.getParserPosition()));
      case "~~" -> FunctionCall.of("like", left, right);
      case "~~*" -> FunctionCall.of("ilike", left, right);
      case "!~", "!~*", "!~~", "!~~*" ->
          call(SqlStdOperatorTable.NOT, infix(symbol.substring(1), left, right));
      default -> FunctionCall.of(symbol, left, right);
    };
  }

  static SqlNode overlaps(SqlNode one, SqlNode other) {
    for (SqlNode period : List.of(one, other)) {
      if (period.getKind() != SqlKind.ROW || ((SqlCall) period).operandCount() != 2) {
        throw SqlErrors.at(period, ErrorCode.SYNTAX, "OVERLAPS compares two pairs (start, end)");
      }
    }
    return Construct.OVERLAPS.call(one.getParserPosition(), one, other);
  }

  /** Refuses such as {@code 1_} and {@code 0xFF}, which would read as a number and a label. */
  static void checkNumber(Token number, Token next) {
    StatementLimits.checkNumber(number.image, position(number));
    if (next.kind == GrammarConstants.IDENTIFIER && touch(number, next)) {
      throw SqlErrors.at(
          position(number),
          ErrorCode.SYNTAX,
          "Syntax error in the number \"" + number.image + next.image + '"');
    }
  }

  static String text(SqlNode literal) {
    if (!(SqlLiteral.unchain(literal) instanceof SqlCharStringLiteral text)) {
      throw SqlErrors.at(literal, ErrorCode.SYNTAX, "A string is needed here");
    }
    return text.getValueAs(String.class);
  }

  /** The text from one token to another, with one space wherever there was any. */
  static String text(Token first, Token last) {
    StringBuilder text = new StringBuilder(first.image);
    for (Token token = first; token != last; token = token.next) {
      text.append(touch(token, token.next) ? "" : " ").append(token.next.image);
    }
    return text.toString();
  }

  /** Whether a token is this word, which is no keyword. */
  static boolean isWord(Token token, String word) {
    return token.kind == GrammarConstants.IDENTIFIER && token.image.equalsIgnoreCase(word);
  }

  /** Whether two colons come before the step of a slice, as in {@code l[2::2]}, and not a type. */
  static boolean beginsStep(Token token, Token next) {
    return token.kind == GrammarConstants.DOUBLE_COLON
        && (next.kind == GrammarConstants.UNSIGNED_INTEGER_LITERAL
            || next.kind == GrammarConstants.MINUS);
  }

  static SqlParserPos position(Token token) {
    return new SqlParserPos(token.beginLine, token.beginColumn);
  }

  static boolean touch(Token token, Token next) {
    return token.endLine == next.beginLine && token.endColumn + 1 == next.beginColumn;
  }

  /**
   * {@code value[first:last:step]}. An end that is left out is the one that the step leads from or
   * to.
   */
  static SqlNode slice(
      SqlNode value, @Nullable SqlNode first, @Nullable SqlNode last, @Nullable SqlNode step) {
    SqlParserPos place = value.getParserPosition();
    SqlNode forward =
        step == null ? SqlLiteral.createExactNumeric("1", place) : FunctionCall.of("sign", step);
    SqlNode from = first != null ? first : forward;
    SqlNode to = last != null ? last : negative(place, forward);
    return step == null
        ? FunctionCall.of("[:]", value, from, to)
        : FunctionCall.of("[:]", value, from, to, step);
  }
}
