package io.rangefold.engine.typing;

import io.rangefold.engine.function.Lambda;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Locale;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Stands for a function that gives several rows, within a validated expression and in {@link
 * ExpandRows}. The call's type is that of one value.
 */
public final class GeneratorOperator extends SqlFunction implements Lambda.OverRows {
  /** What gives the values. */
  public enum Kind {
    /** The elements of a list. */
    UNNEST,
    /** The terms from a start to a stop, by a step. */
    GENERATE_SERIES,
    /** The same without the stop. */
    RANGE,
    /** The position of the other generators' values. */
    ORDINALITY
  }

  private final Kind generator;
  private final SqlParserPos place;

  public GeneratorOperator(Kind generator, SqlParserPos place) {
    super(
        generator.name().toLowerCase(Locale.ROOT),
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.generator = generator;
    this.place = place;
  }

  public Kind generator() {
    return generator;
  }

  /** A series may have a step of 0, or practically no end. */
  @Override
  public Boolean isSafeOperator() {
    return generator == Kind.UNNEST;
  }

  public RangefoldException misplaced() {
    return SqlErrors.at(
        place,
        ErrorCode.SYNTAX,
        "\"%s\" gives several rows, so it is allowed only in FROM, the select list, GROUP BY and ORDER BY,"
                .formatted(getName())
            + " outside any aggregate or window function");
  }

  /** Checks an expression that must have one value for each row. */
  public static void refuseIn(RexNode node) {
    if (node instanceof RexCall call) {
      if (call.op instanceof GeneratorOperator generator) {
        throw generator.misplaced();
      }
      call.operands.forEach(GeneratorOperator::refuseIn);
    }
  }

  public static boolean occursIn(RexNode node) {
    return node instanceof RexCall call
        && (call.op instanceof GeneratorOperator
            || call.operands.stream().anyMatch(GeneratorOperator::occursIn));
  }
}
