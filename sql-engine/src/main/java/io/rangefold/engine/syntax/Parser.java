package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl.LexicalState;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Parses one statement. */
public final class Parser {

  private Parser() {}

  private static Grammar grammar(String sql, Cancellation cancellation) {
    StatementLimits.checkLength(sql);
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

  /** Parses the name of a type. */
  public static DataType type(String name) {
    Grammar grammar = grammar(name, new Cancellation());
    RangefoldException invalid =
        new RangefoldException(ErrorCode.SYNTAX, "'" + name + "' is not a type");
    try {
      DataType type = grammar.Type();
      if (grammar.getNextToken().kind == GrammarConstants.EOF) {
        return type;
      }
    } catch (ParseException
        | CalciteException
        | RangefoldException
        | NumberFormatException
        | TokenMgrError e) {
      invalid.addSuppressed(e);
    }
    throw invalid;
  }

  /** Parses the text that CREATE MACRO has kept. */
  public static MacroDefinition macro(String definition) {
    return ((Statement.CreateMacro) parse("CREATE MACRO m" + definition)).definition();
  }

  public static Statement parse(String sql) {
    return parse(sql, new Cancellation());
  }

  public static Statement parse(String sql, Cancellation cancellation) {
    Statement statement = parse(grammar(sql, cancellation), Grammar::WholeStatement);
    if ((statement instanceof Statement.CreateTable
            || statement instanceof Statement.AddColumn
            || statement instanceof Statement.AddConstraint
            || statement instanceof Statement.AlterColumn)
        && countParameters(sql) > 0) {
      throw new RangefoldException(
          ErrorCode.SYNTAX, "A column's DEFAULT cannot have parameters, and nor can a CHECK");
    }
    return statement;
  }

  public static SqlNode parseExpression(String text, Cancellation cancellation) {
    return parse(grammar(text, cancellation), Grammar::WholeExpression);
  }

  /** The tokens of a text that parses. */
  static List<Token> tokens(String sql) {
    Grammar grammar = grammar(sql, new Cancellation());
    return Stream.generate(grammar::getNextToken)
        .takeWhile(token -> token.kind != GrammarConstants.EOF)
        .toList();
  }

  /** A name as it must be written: in quotes, unless it is a word that is no keyword. */
  public static String quoteIfNeeded(String name) {
    boolean plain =
        name.matches("[A-Za-z_]\\w*") && tokens(name).get(0).kind == GrammarConstants.IDENTIFIER;
    return plain ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private interface Production<T> {
    T read(Grammar grammar) throws ParseException;
  }

  private static <T> T parse(Grammar grammar, Production<T> production) {
    try {
      return production.read(grammar);
    } catch (ParseException e) {
      throw SyntaxErrors.unexpected(grammar.token, grammar.getToken(1));
    } catch (CalciteException | NumberFormatException e) {
      throw SyntaxErrors.malformed(grammar.token);
    } catch (TokenMgrError e) {
      throw SyntaxErrors.unreadable(grammar.jj_input_stream);
    }
  }
}
