package io.rangefold.engine.syntax;

import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A call of a function of any kind, with all that may be written around it.
 *
 * @param name in lower case
 * @param builtIn whether it stands for an operator or a keyword, as {@code power} does for {@code
 *     ^}, so that no function of an application can hide it
 * @param order the {@link OrderItem}s inside the parentheses or after WITHIN GROUP
 * @param window a name or a {@link WindowSpec}
 */
public record FunctionCall(
    SqlParserPos place,
    String name,
    boolean builtIn,
    List<SqlNode> arguments,
    boolean distinct,
    boolean ignoreNulls,
    boolean withinGroup,
    List<SqlNode> order,
    @Nullable SqlNode filter,
    @Nullable SqlNode window) {

  static SqlNode of(String name, SqlNode... arguments) {
    return of(arguments[0].getParserPosition(), name, List.of(arguments));
  }

  static SqlNode of(SqlParserPos place, String name, List<SqlNode> arguments) {
    String lower = name.toLowerCase(Locale.ROOT);
    return new FunctionCall(
            place, lower, true, arguments, false, false, false, List.of(), null, null)
        .toNode();
  }

  public static FunctionCall from(SqlNode node) {
    SqlCall call = (SqlCall) node;
    return new FunctionCall(
        call.getParserPosition(),
        Util.last(call.<SqlIdentifier>operand(0).names),
        call.<SqlLiteral>operand(8).booleanValue(),
        call.<SqlNodeList>operand(1),
        call.<SqlLiteral>operand(2).booleanValue(),
        call.<SqlLiteral>operand(3).booleanValue(),
        call.<SqlLiteral>operand(4).booleanValue(),
        call.<SqlNodeList>operand(5),
        call.operand(6),
        call.operand(7));
  }

  /** Gives a call the schema with which its name was written. Only a macro's matters. */
  static SqlNode named(SqlIdentifier written, SqlNode call) {
    if (!written.isSimple()
        && Construct.CALL.matches(call)
        && from(call).name.equalsIgnoreCase(Util.last(written.names))) {
      ((SqlCall) call).setOperand(0, written.setName(written.names.size() - 1, from(call).name));
    }
    return call;
  }

  public static TableName writtenName(SqlNode call) {
    return TableName.of(((SqlCall) call).<SqlIdentifier>operand(0).names);
  }

  SqlNode toNode() {
    return Construct.CALL.call(
        place,
        new SqlIdentifier(name, place),
        new SqlNodeList(arguments, place),
        SqlLiteral.createBoolean(distinct, place),
        SqlLiteral.createBoolean(ignoreNulls, place),
        SqlLiteral.createBoolean(withinGroup, place),
        new SqlNodeList(order, place),
        filter,
        window,
        SqlLiteral.createBoolean(builtIn, place));
  }
}
