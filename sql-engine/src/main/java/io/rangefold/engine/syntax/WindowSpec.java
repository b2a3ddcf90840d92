package io.rangefold.engine.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A window as written. Unlike Calcite's node for one, it can count in groups of peers.
 *
 * @param base the named window that this one adds to
 * @param unit null where no frame is written
 * @param lower as {@link org.apache.calcite.sql.SqlWindow} makes bounds; so too upper and exclusion
 */
public record WindowSpec(
    SqlParserPos place,
    @Nullable SqlIdentifier base,
    List<SqlNode> partition,
    List<SqlNode> order,
    @Nullable Unit unit,
    @Nullable SqlNode lower,
    @Nullable SqlNode upper,
    @Nullable SqlLiteral exclusion) {

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public static WindowSpec from(SqlNode node) {
    SqlCall call = (SqlCall) node;
    SqlLiteral unit = call.operand(3);
    return new WindowSpec(
        call.getParserPosition(),
        call.operand(0),
        call.<SqlNodeList>operand(1),
        call.<SqlNodeList>operand(2),
        unit == null ? null : unit.symbolValue(Unit.class),
        call.operand(4),
        call.operand(5),
        call.operand(6));
  }

  SqlNode toNode() {
    return Construct.WINDOW.call(
        place,
        base,
        new SqlNodeList(partition, place),
        new SqlNodeList(order, place),
        unit == null ? null : SqlLiteral.createSymbol(unit, place),
        lower,
        upper,
        exclusion);
  }
}
