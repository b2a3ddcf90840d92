package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.TableName;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * What names mean in the text that is being validated: a statement, or a view or macro within it.
 *
 * @param names gives the names of tables and macros their schemas
 * @param arguments the values of a macro's parameters
 * @param macros those that are being expanded, outermost first
 * @param call where the statement calls the outermost of them
 * @param number tells one expansion of a macro from another; 0 outside any
 */
record Environment(
    UnaryOperator<TableName> names,
    Map<String, Argument> arguments,
    List<TableName> macros,
    @Nullable SqlParserPos call,
    int number) {
  static final Environment STATEMENT =
      new Environment(UnaryOperator.identity(), Map.of(), List.of(), null, 0);

  /** The value of a parameter. */
  interface Argument {
    /** Whether a name such as {@code parameter.x} may mean a field of it. */
    boolean hasFields();

    /** The value for one more use. */
    RexNode use(ExpressionValidator user);
  }

  /** That of a view, or of other text without parameters, which is used here. */
  Environment ofText(UnaryOperator<TableName> ownNames) {
    return new Environment(ownNames, Map.of(), macros, call, number);
  }

  /** The place in the statement at which an error in this text is reported. */
  SqlParserPos inStatement(SqlParserPos place) {
    return call == null ? place : call;
  }
}
