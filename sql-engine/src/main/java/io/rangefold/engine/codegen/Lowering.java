package io.rangefold.engine.codegen;

import static io.rangefold.engine.codegen.CastTerms.cast;
import static io.rangefold.engine.codegen.TermFactory.not;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Intrinsic;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.function.Overloads;
import io.rangefold.engine.function.Routine;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.function.UserFunction;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/** Turns Calcite's expressions into terms. */
final class Lowering {
  private Lowering() {}

  static Term lower(RexNode expression) {
    return lower(expression, List.of());
  }

  private static Term lower(RexNode expression, List<Term> standIns) {
    DataType type = Types.of(expression);
    if (Constants.isConstant(expression)) {
      return TermFactory.literal(type, Constants.value(expression));
    } else if (expression instanceof RexInputRef input) {
      return Term.of(new Operation.Input(input.getIndex()), type);
    } else if (expression instanceof RexDynamicParam parameter) {
      return Term.of(new Operation.Parameter(parameter.getIndex()), type);
    }
    if (!(expression instanceof RexCall call)) {
      throw unsupported(expression.getKind().name());
    }
    if (call.isA(SqlKind.SEARCH)) {
      return TermFactory.once(
          List.of(lower(call.operands.get(0), standIns)),
          value -> SearchTerms.search(value.get(0), (RexLiteral) call.operands.get(1)));
    } else if (Once.placeOf(call) >= 0) {
      return standIns.get(Once.placeOf(call));
    } else if (call.op instanceof ScalarOperator operator && operator.body() == Intrinsic.ONCE) {
      return once(call, standIns);
    } else if (ScalarTrait.UNLESS_FAILS.holdsFor(call)) {
      return Term.of(Control.TRY, type, lower(call.operands.get(0), standIns), TermFactory.TRUE);
    }
    List<Term> operands = new ArrayList<>();
    for (RexNode operand : call.operands) {
      operands.add(lower(operand, standIns));
    }
    return call.op instanceof ScalarOperator operator
        ? function(operator, operands, type)
        : operator(call, operands, type);
  }

  /** Calls a routine, converting the operands to its types and its result to the type wanted. */
  static Term invoke(Routine routine, List<Term> operands, DataType result) {
    List<DataType> parameters = routine.operandTypes();
    if (parameters.stream().anyMatch(parameter -> parameter.kind().isDated())) {
      return DateTerms.invoke(routine, operands, result);
    }
    List<Term> converted = new ArrayList<>();
    for (Term operand : operands) {
      DataType parameter = parameters.get(converted.size());
      boolean anyDecimal = parameter.kind() == TypeKind.DECIMAL && Coercion.isExact(operand.type());
      converted.add(anyDecimal ? operand : cast(operand, parameter));
    }
    DataType declared = routine.resultType();
    if (declared.kind() == TypeKind.DECIMAL) {
      boolean decimal = result.kind() == TypeKind.DECIMAL;
      declared = decimal ? result : DataType.decimal(DataType.MAX_DIGITS, 0);
    }
    Term call = TermFactory.call(routine, declared, converted);
    return cast(LikeTerms.specialise(call), result);
  }

  private static Term once(RexCall call, List<Term> outerStandIns) {
    List<Term> values =
        Util.skipLast(call.operands).stream().map(value -> lower(value, outerStandIns)).toList();
    return TermFactory.let(
        values, value -> true, standIns -> lower(Util.last(call.operands), standIns));
  }

  private static Term function(ScalarOperator operator, List<Term> operands, DataType type) {
    if (operator.body() instanceof Routine routine) {
      return invoke(routine, operands, type);
    } else if (operator.body() instanceof UserFunction user) {
      return Term.of(
          new Operation.Apply(user), type, castAll(operands, user.signature().parameters()::get));
    }
    boolean greatest = operator.body() == Intrinsic.GREATEST;
    return ComparisonTerms.extreme(greatest, type, castAll(operands, i -> type));
  }

  private static Term operator(RexCall call, List<Term> operands, DataType type) {
    IntFunction<DataType> caseType =
        i -> i % 2 == 1 || i == operands.size() - 1 ? type : DataType.BOOLEAN;
    return switch (call.getKind()) {
      case AND -> TermFactory.and(castAll(operands, i -> type));
      case OR -> TermFactory.or(castAll(operands, i -> type));
      case CASE -> TermFactory.choice(type, castAll(operands, caseType));
      case COALESCE -> TermFactory.coalesce(type, castAll(operands, i -> type));
      case CAST -> cast(operands.get(0), type);
      case SAFE_CAST -> TermFactory.once(operands, value -> CastTerms.tryCast(value.get(0), type));
      case PLUS_PREFIX -> operands.get(0);
      case PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX ->
          ArithmeticTerms.apply(call, operands, type);
      case NOT, IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          test(call.getKind(), operands.get(0));
      default ->
          call.isA(SqlKind.BINARY_COMPARISON)
              ? compare(call.getKind(), operands.get(0), operands.get(1))
              : byName(call, operands, type);
    };
  }

  private static Term test(SqlKind kind, Term operand) {
    return switch (kind) {
      case NOT -> not(operand);
      case IS_NULL -> TermFactory.isNull(operand);
      case IS_TRUE -> TermFactory.isTrue(operand);
      case IS_FALSE -> TermFactory.isTrue(not(operand));
      default -> not(test(kind.negate(), operand));
    };
  }

  private static Term compare(SqlKind kind, Term one, Term other) {
    return switch (kind) {
      case EQUALS -> ComparisonTerms.equal(one, other);
      case NOT_EQUALS -> not(ComparisonTerms.equal(one, other));
      case LESS_THAN -> ComparisonTerms.less(one, other);
      case GREATER_THAN -> ComparisonTerms.less(other, one);
      case LESS_THAN_OR_EQUAL -> ComparisonTerms.atMost(one, other);
      case GREATER_THAN_OR_EQUAL -> ComparisonTerms.atMost(other, one);
      case IS_NOT_DISTINCT_FROM -> ComparisonTerms.notDistinct(one, other);
      default -> not(ComparisonTerms.notDistinct(one, other));
    };
  }

  /** One of Calcite's own functions, which a rule may have introduced. */
  private static Term byName(RexCall call, List<Term> operands, DataType type) {
    Routine routine = Overloads.best(call.op.getName().toLowerCase(Locale.ROOT), call.operands);
    if (routine == null) {
      throw unsupported(call.op.getName());
    }
    return invoke(routine, operands, type);
  }

  private static List<Term> castAll(List<Term> terms, IntFunction<DataType> types) {
    List<Term> converted = new ArrayList<>();
    terms.forEach(term -> converted.add(cast(term, types.apply(converted.size()))));
    return converted;
  }

  static RangefoldException unsupported(String what) {
    return new RangefoldException(ErrorCode.UNSUPPORTED, what + " is not supported here");
  }
}
