package io.rangefold.engine.syntax;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.TextParser;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * CAST, {@code ::}, or a literal with a type's name before it.
 *
 * @param safe whether this is TRY_CAST
 */
public record Cast(SqlNode value, DataType type, boolean safe) {
  public static Cast from(SqlNode node) {
    SqlCall call = (SqlCall) node;
    DataType type =
        new DataType(
            call.<SqlLiteral>operand(1).getValueAs(TypeKind.class),
            call.<SqlLiteral>operand(2).intValue(true),
            call.<SqlLiteral>operand(3).intValue(true));
    return new Cast(call.operand(0), type, call.<SqlLiteral>operand(4).booleanValue());
  }

  /** A type's name before text. A timestamp keeps all its digits, which only a CAST drops. */
  static SqlNode literal(DataType type, SqlNode text) {
    DataType exact =
        type.kind().isTimestamp() && !type.kind().hasNanos()
            ? TextParser.timestampType(Expressions.text(text), type.kind().isZoned())
            : type;
    return new Cast(text, exact, false).toNode();
  }

  SqlNode toNode() {
    SqlParserPos place = value.getParserPosition();
    return Construct.CAST.call(
        place,
        value,
        SqlLiteral.createSymbol(type.kind(), place),
        SqlLiteral.createExactNumeric(Integer.toString(type.precision()), place),
        SqlLiteral.createExactNumeric(Integer.toString(type.scale()), place),
        SqlLiteral.createBoolean(safe, place));
  }
}
