package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Says why the parser stopped where it did. */
final class SyntaxErrors {
  private static final int LONGEST_QUOTATION = 40;

  /** The reserved words that people most often use as names. */
  private static final Set<String> MISTAKEN_FOR_NAMES =
      words("CHECK DESC END GROUP OFFSET ORDER PRIMARY TABLE TO WINDOW");

  /** Words that begin a statement or a clause which other dialects have. */
  private static final Set<String> FEATURES =
      words("ATTACH CHECKPOINT COLLATE GENERATED GRANT INSTALL MERGE PRAGMA PREPARE SAVEPOINT");

  /** What other dialects can CREATE and DROP. */
  private static final Set<String> OBJECTS =
      words("DATABASE PROCEDURE SCHEMA SEQUENCE TRIGGER TYPE");

  private SyntaxErrors() {}

  /** The error for a token that cannot follow the last one that was accepted. */
  static RangefoldException unexpected(Token last, Token token) {
    return switch (token.kind) {
      case GrammarConstants.EOF ->
          last.image == null
              ? new RangefoldException(ErrorCode.SYNTAX, "The statement is empty")
              : error(last, "after " + quote(last) + ": the statement is incomplete");
      case GrammarConstants.QUOTE -> error(token, "in a string that is never closed");
      case GrammarConstants.DOUBLE_QUOTE ->
          error(token, "in a quoted name that is empty or never closed");
      default -> misplaced(last, token);
    };
  }

  static RangefoldException malformed(Token token) {
    return error(token, "at " + quote(token));
  }

  /** The error for text that is no token. */
  static RangefoldException unreadable(SimpleCharStream text) {
    return SqlErrors.at(
        new SqlParserPos(text.getBeginLine(), text.getBeginColumn()),
        ErrorCode.SYNTAX,
        text.GetImage().startsWith("/*")
            ? "Syntax error in a comment that is never closed"
            : "Syntax error at a character that SQL does not use");
  }

  private static RangefoldException misplaced(Token last, Token token) {
    String word = token.image.toUpperCase(Locale.ROOT);
    boolean namesKind = last.kind == GrammarConstants.CREATE || last.kind == GrammarConstants.DROP;
    if (last.kind == GrammarConstants.SEMICOLON) {
      return error(token, "at " + quote(token) + ": only one statement is allowed here");
    } else if (FEATURES.contains(word)) {
      return SqlErrors.unsupported(Expressions.position(token), word);
    } else if (namesKind && OBJECTS.contains(word)) {
      return SqlErrors.unsupported(Expressions.position(token), "A " + word);
    }
    return MISTAKEN_FOR_NAMES.contains(word)
        ? error(token, "at " + quote(token) + "; if this is a name, write it in double quotes")
        : malformed(token);
  }

  private static RangefoldException error(Token token, String where) {
    return SqlErrors.at(Expressions.position(token), ErrorCode.SYNTAX, "Syntax error " + where);
  }

  private static String quote(Token token) {
    return '"' + token.image.substring(0, Math.min(token.image.length(), LONGEST_QUOTATION)) + '"';
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" ", -1));
  }
}
