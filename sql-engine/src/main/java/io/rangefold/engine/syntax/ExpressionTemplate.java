package io.rangefold.engine.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The text of an expression over a table's columns. It refers to them by their places, so it stays
 * right when a column or the table is renamed.
 *
 * @param texts what comes before each reference to a column, and then what follows the last
 */
public record ExpressionTemplate(List<String> texts, List<Integer> columns) {
  /** The name of a column in an expression's text. */
  public record Reference(SqlParserPos place, int column) {
    private boolean covers(Token token) {
      return place.overlaps(Expressions.position(token));
    }
  }

  public static ExpressionTemplate of(String text, List<Reference> references) {
    List<String> texts = new ArrayList<>();
    List<Integer> columns = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    Token last = null;
    for (Token token : Parser.tokens(text)) {
      Reference reference =
          references.stream().filter(each -> each.covers(token)).findFirst().orElse(null);
      if (reference == null || last == null || !reference.covers(last)) {
        piece.append(last == null || Expressions.touch(last, token) ? "" : " ");
        if (reference == null) {
          piece.append(token.image);
        } else {
          texts.add(piece.toString());
          columns.add(reference.column);
          piece.setLength(0);
        }
      }
      last = token;
    }
    texts.add(piece.toString());
    return new ExpressionTemplate(List.copyOf(texts), List.copyOf(columns));
  }

  /** The expression for a table whose columns have these names. */
  public String text(List<String> names) {
    StringBuilder text = new StringBuilder(texts.get(0));
    for (int i = 0; i < columns.size(); i++) {
      appendApart(text, Parser.quoteIfNeeded(names.get(columns.get(i))));
      appendApart(text, texts.get(i + 1));
    }
    return text.toString();
  }

  public ExpressionTemplate renumber(UnaryOperator<Integer> places) {
    return new ExpressionTemplate(texts, columns.stream().map(places).toList());
  }

  /** A name that was written in quotes may have touched a word, as in {@code NOT"a"}. */
  private static void appendApart(StringBuilder text, String next) {
    boolean joins =
        !text.isEmpty()
            && !next.isEmpty()
            && Character.isJavaIdentifierPart(text.charAt(text.length() - 1))
            && Character.isJavaIdentifierPart(next.charAt(0));
    text.append(joins ? " " : "").append(next);
  }
}
