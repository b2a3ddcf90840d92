package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.error.SqlPosition;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes errors that point at a place in the SQL. */
public final class SqlErrors {
  private SqlErrors() {}

  public static RangefoldException at(SqlNode node, ErrorCode code, String reason) {
    return at(node.getParserPosition(), code, reason);
  }

  public static RangefoldException at(SqlParserPos place, ErrorCode code, String reason) {
    return locate(new RangefoldException(code, reason), place);
  }

  public static RangefoldException unsupported(SqlParserPos place, String feature) {
    return at(place, ErrorCode.UNSUPPORTED, feature + " is not supported");
  }

  /** Gives the error this place, unless it already has a more exact one. */
  public static RangefoldException locate(RangefoldException error, SqlParserPos place) {
    return error.position() != null || place.getLineNum() == 0
        ? error
        : error.at(new SqlPosition(place.getLineNum(), place.getColumnNum()));
  }
}
