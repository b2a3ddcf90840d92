package io.rangefold.engine.syntax;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.TextParser;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.NlsString;

/**
 * CAST, {@code ::}, or a literal with a type's name before it.
 *
 * @param safe whether this is TRY_CAST
 */
public record Cast(SqlNode value, DataType type, boolean safe) {
  public static Cast from(SqlNode node) {
    SqlCall call = (SqlCall) node;
    DataType type = ((TypeName) call.operand(1)).type;
    return new Cast(call.operand(0), type, call.<SqlLiteral>operand(2).booleanValue());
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
        place, value, new TypeName(type, place), SqlLiteral.createBoolean(safe, place));
  }

  /** A leaf of the tree that holds a type. Calcite sees only its name. */
  private static final class TypeName extends SqlLiteral {
    private final DataType type;

    TypeName(DataType type, SqlParserPos place) {
      super(new NlsString(type.toString(), null, null), SqlTypeName.CHAR, place);
      this.type = type;
    }

    @Override
    public SqlLiteral clone(SqlParserPos place) {
      return new TypeName(type, place);
    }
  }
}
