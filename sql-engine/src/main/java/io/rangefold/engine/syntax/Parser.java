package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import java.io.StringReader;
import java.util.Locale;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl.LexicalState;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Parses one statement. */
public final class Parser {
  private static final int LONGEST_QUOTATION = 40;

  private Parser() {}

  private static Grammar grammar(String sql, Cancellation cancellation) {
    Limits.checkLength(sql);
    String text = sql + "\n";
    StringReader reader = new StringReader(text);
    Grammar grammar =
        new Grammar(reader) {
          @Override
          void descend() throws ParseException {
            cancellation.check();
            super.descend();
          }
        };
    grammar.setOriginalSql(text);
    // One buffer for the whole text, since it would grow in small steps through a long literal.
    grammar.jj_input_stream.ReInit(reader, 1, 1, text.length());
    grammar.setTabSize(1);
    grammar.setQuotedCasing(Casing.UNCHANGED);
    grammar.setUnquotedCasing(Casing.UNCHANGED);
    grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
    grammar.setConformance(SqlConformanceEnum.LENIENT);
    grammar.switchTo(LexicalState.DQID);
    return grammar;
  }

  /** The number of parameters in a statement that parses. */
  public static int countParameters(String sql) {
    Grammar grammar = grammar(sql, new Cancellation());
    int count = 0;
    for (Token token = grammar.getNextToken();
        token.kind != GrammarConstants.EOF;
        token = grammar.getNextToken()) {
      if (token.kind == GrammarConstants.HOOK) {
        count++;
      } else if (token.kind == GrammarConstants.NUMBERED_HOOK) {
        count = Math.max(count, Integer.parseInt(token.image.substring(1)));
      }
    }
    return count;
  }

  public static Statement parse(String sql) {
    return parse(sql, new Cancellation());
  }

  public static Statement parse(String sql, Cancellation cancellation) {
    Grammar grammar = grammar(sql, cancellation);
    try {
      Statement statement = grammar.WholeStatement();
      if ((statement instanceof Statement.CreateTable || statement instanceof Statement.AddColumn)
          && countParameters(sql) > 0) {
        throw new RangefoldException(ErrorCode.SYNTAX, "A column's DEFAULT cannot have parameters");
      }
      return statement;
    } catch (ParseException e) {
      throw unexpected(grammar.token, grammar.getToken(1));
    } catch (CalciteException | NumberFormatException e) {
      throw syntaxError(grammar.token, "at " + quote(grammar.token));
    } catch (TokenMgrError e) {
      throw unreadable(grammar.jj_input_stream);
    }
  }

  private static RangefoldException unexpected(Token last, Token token) {
    return switch (token.kind) {
      case GrammarConstants.EOF ->
          last.image == null
              ? new RangefoldException(ErrorCode.SYNTAX, "The statement is empty")
              : syntaxError(last, "after " + quote(last) + ": the statement is incomplete");
      case GrammarConstants.QUOTE -> syntaxError(token, "in a string that is never closed");
      case GrammarConstants.DOUBLE_QUOTE ->
          syntaxError(token, "in a quoted name that is empty or never closed");
      default ->
          last.kind == GrammarConstants.SEMICOLON
              ? syntaxError(token, "at " + quote(token) + ": only one statement is allowed here")
              : syntaxError(token, "at " + quote(token) + quotingHint(token));
    };
  }

  /** These are the reserved words that people most often use as names. */
  private static String quotingHint(Token token) {
    return switch (token.image.toLowerCase(Locale.ROOT)) {
      case "end", "order", "group", "desc", "to", "table", "offset", "window", "check", "primary" ->
          "; if this is a name, write it in double quotes";
      default -> "";
    };
  }

  private static RangefoldException unreadable(SimpleCharStream text) {
    int line = text.getBeginLine();
    int column = text.getBeginColumn();
    String read = text.GetImage();
    return SqlErrors.at(
        new SqlParserPos(line, column),
        ErrorCode.SYNTAX,
        read.startsWith("/*")
            ? "Syntax error in a comment that is never closed"
            : "Syntax error at a character that SQL does not use");
  }

  private static RangefoldException syntaxError(Token token, String where) {
    return SqlErrors.at(Expressions.position(token), ErrorCode.SYNTAX, "Syntax error " + where);
  }

  private static String quote(Token token) {
    return '"' + token.image.substring(0, Math.min(token.image.length(), LONGEST_QUOTATION)) + '"';
  }
}
