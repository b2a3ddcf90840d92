package io.rangefold.engine.validate;

import io.rangefold.engine.function.Once;
import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.LambdaSyntax;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Arithmetic;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Validates the calls that take a lambda, and knows the parameters that are in scope. */
final class LambdaValidator {
  private final ExpressionValidator expressions;
  private final NestedCalls calls;
  private Map<String, RexNode> inScope = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  LambdaValidator(ExpressionValidator expressions) {
    this.expressions = expressions;
    calls = new NestedCalls(expressions.casts);
  }

  static boolean suits(FunctionCall call) {
    return call.arguments().size() >= 2
        && Construct.LAMBDA.matches(call.arguments().get(1))
        && LambdaSyntax.isTakenBy(call.name());
  }

  /** The parameter of the nearest lambda that has this name. */
  @Nullable RexNode parameter(String name) {
    return inScope.get(name);
  }

  RexNode validate(FunctionCall call) {
    boolean reduces = LambdaSyntax.REDUCTIONS.contains(call.name());
    LambdaSyntax lambda = LambdaSyntax.from(call.arguments().get(1));
    int indexed = reduces ? 3 : 2;
    if (call.arguments().size() > indexed
        || lambda.parameters().size() > indexed
        || lambda.parameters().size() < indexed - 1) {
      throw new RangefoldException(
          ErrorCode.SYNTAX,
          call.name()
              + (reduces
                  ? " takes a list, a lambda of two or three parameters, and perhaps a first value"
                  : " takes a list, and a lambda of one or two parameters"));
    }
    RexNode list = expressions.validate(call.arguments().get(0));
    if (list.equals(expressions.casts.untypedNull())) {
      return list;
    } else if (Types.of(list).kind() != TypeKind.LIST) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH, call.name() + " needs a list, not " + Casts.describe(list));
    } else if (reduces) {
      return reduce(list, lambda, Util.skip(call.arguments(), 2));
    }
    NestedCalls.LoopBody body = (element, position, none) -> body(lambda, element, position);
    return LambdaSyntax.FILTERS.contains(call.name())
        ? calls.filter(list, body)
        : calls.transform(list, body);
  }

  /** Without a first value, the first element is one, and the positions begin at 2. */
  private RexNode reduce(RexNode list, LambdaSyntax lambda, List<SqlNode> first) {
    if (!first.isEmpty()) {
      return calls.reduce(
          list,
          expressions.validate(first.get(0)),
          (element, position, result) -> body(lambda, result, element, position));
    }
    Casts casts = expressions.casts;
    RexNode one = casts.constant(DataType.BIGINT, 1L);
    UnaryOperator<RexNode> next =
        position -> new Arithmetic(casts).apply(SqlStdOperatorTable.PLUS, position, one);
    return Once.evaluate(
        casts.builder(),
        List.of(casts.typed(list)),
        once ->
            calls.reduce(
                calls.slice(once.get(0), next.apply(one), casts.constant(DataType.BIGINT, -1L)),
                calls.subscript(once.get(0), one),
                (element, position, result) ->
                    body(lambda, result, element, next.apply(position))));
  }

  private RexNode body(LambdaSyntax lambda, RexNode... values) {
    Map<String, RexNode> outer = inScope;
    inScope = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    inScope.putAll(outer);
    for (int i = 0; i < lambda.parameters().size(); i++) {
      inScope.put(lambda.parameters().get(i), values[i]);
    }
    RexNode body = expressions.validate(lambda.body());
    inScope = outer;
    return body;
  }
}
