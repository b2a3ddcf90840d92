package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Rewrites a sample of a FROM item as a subquery that draws a random number for each row. */
final class Samples {
  private Samples() {}

  /**
   * The sample, under the item's name.
   *
   * @param unit {@code %}, PERCENT or ROWS. Without one, PostgreSQL's two methods take a percentage
   *     and anything else counts rows.
   */
  static SqlNode of(SqlNode item, @Nullable String method, SqlNode size, @Nullable String unit) {
    SqlParserPos place = size.getParserPosition();
    SqlNode draw = FunctionCall.of(place, "random", List.of());
    SqlSelect sample = Queries.selectAll(item);
    boolean percentByDefault = takesPercentage(method, place);
    if (unit == null ? percentByDefault : !unit.equalsIgnoreCase("rows")) {
      SqlNode hundred = SqlLiteral.createExactNumeric("100", place);
      SqlNode percent = Expressions.call(SqlStdOperatorTable.MULTIPLY, draw, hundred);
      sample.setWhere(Expressions.call(SqlStdOperatorTable.LESS_THAN, percent, size));
    } else {
      sample.setOrderBy(SqlNodeList.of(new OrderItem(draw, false, false).toNode()));
      sample.setFetch(size);
    }
    String name = SqlValidatorUtil.alias(item);
    return name == null ? sample : Queries.as(sample, name);
  }

  /** The item whose rows a sample takes, under the same name. Any other item is its own source. */
  static SqlNode source(SqlNode item) {
    String name = SqlValidatorUtil.alias(item);
    return name != null
            && SqlUtil.stripAs(item) instanceof SqlSelect sample
            && sample.getFrom() != null
            && name.equals(SqlValidatorUtil.alias(sample.getFrom()))
            && Construct.STAR.matches(sample.getSelectList().get(0))
        ? source(sample.getFrom())
        : item;
  }

  private static boolean takesPercentage(@Nullable String method, SqlParserPos place) {
    return switch (method == null ? "reservoir" : method.toLowerCase(Locale.ROOT)) {
      case "bernoulli", "system" -> true;
      case "reservoir" -> false;
      default ->
          throw SqlErrors.at(
              place, ErrorCode.SYNTAX, "A sample's method is BERNOULLI, SYSTEM or RESERVOIR");
    };
  }
}
