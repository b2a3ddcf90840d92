package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.MacroDefinition.Parameter;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.GeneratorOperator;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLambdaRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Expands one call of a macro. No text is substituted, so no name can be captured: the arguments
 * are validated in the caller's scope, and the body in a scope of its own, where its parameters
 * stand for their values. The planner sees the same expression as if it had been written out.
 */
final class MacroCall {
  private final ExpressionValidator caller;
  private final Analysis analysis;
  private final FunctionCall call;
  private final Namespace.MacroBody macro;
  private final Environment outer;

  private MacroCall(ExpressionValidator caller, SqlNode written, Namespace.MacroBody macro) {
    this.caller = caller;
    this.macro = macro;
    analysis = caller.validator.analysis;
    call = FunctionCall.from(written);
    outer = analysis.environment();
  }

  /** The value of a call, or null if its function is no macro. */
  static @Nullable RexNode scalar(SqlCall written, ExpressionValidator caller) {
    Namespace.MacroBody macro =
        FunctionCall.from(written).builtIn()
            ? null
            : caller.validator.analysis.macro(written, false);
    return macro == null ? null : new MacroCall(caller, written, macro).scalar();
  }

  /**
   * A query that stands for a call in FROM until {@link #table} validates it, or null if the
   * function is no macro. It is LATERAL if an argument needs the tables before it.
   */
  static @Nullable SqlNode inFrom(SqlNode written, Analysis analysis) {
    Namespace.MacroBody macro =
        Construct.CALL.matches(written) ? analysis.macro(written, true) : null;
    if (macro == null) {
      return null;
    }
    SqlParserPos place = written.getParserPosition();
    SqlNode query =
        Queries.select(place, List.of(Construct.TABLE_MACRO.call(place, written)), null);
    return macro.definition().match(FunctionCall.from(written)).stream()
            .anyMatch(argument -> argument != null && needsScope(argument, analysis))
        ? SqlStdOperatorTable.LATERAL.createCall(place, query)
        : query;
  }

  static Validated table(SqlNode written, ExpressionValidator caller) {
    Analysis analysis = caller.validator.analysis;
    Namespace.MacroBody macro = Objects.requireNonNull(analysis.macro(written, true));
    return new MacroCall(caller, written, macro)
        .expand(body -> new Validator(analysis).validateStatement(body));
  }

  private static boolean needsScope(SqlNode argument, Analysis analysis) {
    try {
      new Validator(analysis).validateExpression(argument);
      return false;
    } catch (RangefoldException e) {
      // Any error that does not come from the missing scope is raised again within it.
      return true;
    }
  }

  private RexNode scalar() {
    if (call.distinct()
        || call.ignoreNulls()
        || call.filter() != null
        || call.window() != null
        || !call.order().isEmpty()) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          '"' + call.name() + "\" is a macro, so it takes no DISTINCT, ORDER BY, FILTER or OVER");
    }
    return expand(body -> caller.validateApart(body));
  }

  private <T> T expand(Function<SqlNode, T> validate) {
    if (outer.macros().contains(macro.key())) {
      throw new RangefoldException(
          ErrorCode.SYNTAX, "The macro \"" + call.name() + "\" calls itself");
    }
    StatementLimits.checkNesting(outer.macros().size() + 1, call.place());
    Map<String, Environment.Argument> arguments = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Environment inner =
        new Environment(
            macro.names(),
            arguments,
            Expressions.concat(outer.macros(), List.of(macro.key())),
            outer.inStatement(call.place()),
            analysis.newExpansion(call.place()));
    List<@Nullable SqlNode> written = macro.definition().match(call);
    for (int i = 0; i < written.size(); i++) {
      Parameter parameter = macro.definition().parameters().get(i);
      arguments.put(parameter.name().getSimple(), new Bound(parameter, written.get(i), inner));
    }
    return inBody(inner, () -> validate.apply(macro.definition().body()));
  }

  /** A macro's errors are placed where it is called, since its text is not the statement's. */
  private <T> T inBody(Environment inner, Supplier<T> work) {
    try {
      return analysis.within(inner, work);
    } catch (RangefoldException e) {
      String reason =
          outer.macros().isEmpty() ? "In macro \"" + call.name() + "\": " + e.reason() : e.reason();
      throw SqlErrors.at(call.place(), e.code(), reason);
    }
  }

  /** Whether a value would mean something else, or nothing, within a subquery. */
  private static boolean staysInItsQuery(RexNode value) {
    return value instanceof RexLambdaRef
        || (value instanceof RexCall call
            && (call instanceof RexOver
                || call.op instanceof GeneratorOperator
                || call.operands.stream().anyMatch(MacroCall::staysInItsQuery)));
  }

  /** An argument, which is validated again if the body aggregates it, as names differ there. */
  private final class Bound implements Environment.Argument {
    private final Parameter parameter;
    private final @Nullable SqlNode written;
    private final RexNode value;
    private @Nullable RexNode aggregated;
    private int uses;

    Bound(Parameter parameter, @Nullable SqlNode written, Environment inner) {
      this.parameter = parameter;
      this.written = written;
      value =
          written != null
              ? typed(caller.validate(written))
              : inBody(
                  inner.ofText(macro.names()),
                  () -> typed(caller.validateApart(Objects.requireNonNull(parameter.byDefault()))));
      aggregated = written == null || caller.isInAggregate() ? value : null;
    }

    @Override
    public boolean hasFields() {
      return Types.of(value).isNested() || Types.of(value).equals(DataType.JSON);
    }

    @Override
    public RexNode use(ExpressionValidator user) {
      if (++uses > 1 && Draws.occurIn(value)) {
        throw new RangefoldException(
            ErrorCode.UNSUPPORTED,
            "The argument for \"%s\" is random and would be drawn again; select it in a subquery"
                .formatted(parameter.name()));
      } else if (user.select != caller.select && staysInItsQuery(value)) {
        throw new RangefoldException(
            ErrorCode.UNSUPPORTED,
            "A subquery cannot use \"%s\", whose argument has a window function, UNNEST or a lambda's parameter"
                .formatted(parameter.name()));
      } else if (!user.isInAggregate()) {
        return value;
      } else if (aggregated == null) {
        aggregated =
            analysis.within(
                outer, () -> typed(caller.validateInAggregate(Objects.requireNonNull(written))));
      }
      return aggregated;
    }

    private RexNode typed(RexNode argument) {
      DataType type = parameter.type();
      return type == null ? argument : analysis.functions.cast(argument, type, false);
    }
  }
}
