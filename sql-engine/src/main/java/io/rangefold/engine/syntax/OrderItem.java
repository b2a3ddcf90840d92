package io.rangefold.engine.syntax;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** One key of an ORDER BY. */
public record OrderItem(SqlNode key, boolean descending, boolean nullsFirst) {
  public static OrderItem from(SqlNode node) {
    SqlCall call = (SqlCall) node;
    return new OrderItem(
        call.operand(0),
        call.<SqlLiteral>operand(1).booleanValue(),
        call.<SqlLiteral>operand(2).booleanValue());
  }

  SqlNode toNode() {
    SqlParserPos place = key.getParserPosition();
    return Construct.ORDER_ITEM.call(
        place,
        key,
        SqlLiteral.createBoolean(descending, place),
        SqlLiteral.createBoolean(nullsFirst, place));
  }
}
