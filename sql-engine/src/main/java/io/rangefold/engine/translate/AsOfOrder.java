package io.rangefold.engine.translate;

import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.MixedPrecision;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The conditions of an ASOF join, and the match that it keeps: the nearest by the first of them
 * that is an inequality between a value of each side.
 */
record AsOfOrder(List<RexNode> conditions, TopK nearest) {
  static AsOfOrder of(
      List<RexNode> terms, int leftWidth, int rightWidth, SqlParserPos place, Casts casts) {
    ImmutableBitSet right = ImmutableBitSet.range(leftWidth, leftWidth + rightWidth);
    for (RexNode term : terms) {
      Comparison bound = Comparison.of(term, right);
      if (bound != null
          && bound.isBound()
          && !Expressions.columns(bound.outside()).isEmpty()
          && RexUtil.SubQueryFinder.find(term) == null) {
        RexCall written = (RexCall) term;
        RexNode exact =
            new MixedPrecision(casts)
                .withExactKey(written, written.operands.indexOf(bound.inside()));

        List<RexNode> conditions = new ArrayList<>(terms);
        conditions.set(terms.indexOf(term), exact);
        return new AsOfOrder(
            conditions, Objects.requireNonNull(Comparison.of(exact, right)).nearest());
      }
    }
    throw SqlErrors.at(
        place,
        ErrorCode.SYNTAX,
        "An ASOF join needs an inequality between its two sides, such as a.time >= b.time");
  }
}
