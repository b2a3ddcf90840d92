package io.rangefold.engine.codegen;

import static io.rangefold.engine.codegen.CastTerms.cast;
import static io.rangefold.engine.codegen.TermFactory.not;
import static java.util.Objects.requireNonNull;

import io.rangefold.engine.codegen.Operation.Control;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.Intrinsic;
import io.rangefold.engine.function.Lambda;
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
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Turns Calcite's expressions into terms. */
final class Lowering {
  private Lowering() {}

  /**
   * What the leaves of an expression mean.
   *
   * @param inputs within a lambda, its inputs; elsewhere they are the batch's columns
   * @param runs that of the loop whose invariants are looked for, if any
   */
  private record Scope(
      List<Term> standIns, @Nullable List<Term> inputs, Operation.@Nullable Variable runs) {}

  static Term lower(RexNode expression) {
    return lower(expression, new Scope(List.of(), null, null));
  }

  private static Term lower(RexNode expression, Scope scope) {
    DataType type = Types.of(expression);
    if (Constants.isConstant(expression)) {
      return TermFactory.literal(type, Constants.value(expression));
    } else if (expression instanceof RexInputRef input) {
      return scope.inputs != null
          ? scope.inputs.get(input.getIndex())
          : Term.of(new Operation.Input(input.getIndex()), type);
    } else if (expression instanceof RexDynamicParam parameter) {
      return Term.of(new Operation.Parameter(parameter.getIndex()), type);
    }
    if (!(expression instanceof RexCall call)) {
      throw unsupported(expression.getKind().name());
    }
    if (scope.runs != null && Lambda.isInvariant(call)) {
      return NestedTerms.invariant(
          lower(call, new Scope(scope.standIns, scope.inputs, null)), scope.runs);
    } else if (call.isA(SqlKind.SEARCH)) {
      return TermFactory.once(
          List.of(lower(call.operands.get(0), scope)),
          value -> SearchTerms.search(value.get(0), (RexLiteral) call.operands.get(1)));
    } else if (Once.placeOf(call) >= 0) {
      return scope.standIns.get(Once.placeOf(call));
    } else if (call.op instanceof ScalarOperator operator && operator.body() == Intrinsic.ONCE) {
      return once(call, scope);
    } else if (ScalarTrait.UNLESS_FAILS.holdsFor(call)) {
      return Term.of(Control.TRY, type, lower(call.operands.get(0), scope), TermFactory.TRUE);
    }
    List<Term> operands = new ArrayList<>();
    for (RexNode operand : call.operands) {
      operands.add(lower(operand, scope));
    }
    if (call.op instanceof ScalarOperator operator) {
      return NestedTerms.withinGuards(operands, bare -> function(operator, bare, type));
    }
    return call.isA(SqlKind.CAST)
        ? NestedTerms.withinGuards(operands, bare -> cast(bare.get(0), type))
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
      converted.add(anyDecimal || parameter.isNested() ? operand : cast(operand, parameter));
    }
    DataType declared = routine.resultType();
    if (declared.isNested() || result.isNested()) {
      declared = result;
    }
    if (declared.kind() == TypeKind.DECIMAL) {
      boolean decimal = result.kind() == TypeKind.DECIMAL;
      declared = decimal ? result : DataType.decimal(DataType.MAX_DIGITS, 0);
    }
    Term call = TermFactory.call(routine, declared, converted);
    return cast(LikeTerms.specialise(call), result);
  }

  private static Term once(RexCall call, Scope outer) {
    List<Term> values =
        Util.skipLast(call.operands).stream().map(value -> lower(value, outer)).toList();
    // What was a subquery may be a mere column by now, and work on it is then shared between rows.
    return TermFactory.once(
        values,
        standIns -> lower(Util.last(call.operands), new Scope(standIns, outer.inputs, outer.runs)));
  }

  private static Term function(ScalarOperator operator, List<Term> operands, DataType type) {
    if (operator.body() instanceof Routine routine) {
      return invoke(routine, operands, type);
    } else if (operator.body() instanceof UserFunction user) {
      return Term.of(
          new Operation.Apply(user), type, castAll(operands, user.signature().parameters()::get));
    }
    if (operator.body() instanceof Lambda lambda) {
      return loop(lambda, operands, type);
    }
    Intrinsic intrinsic = (Intrinsic) operator.body();
    return switch (intrinsic) {
      case PACK -> NestedTerms.pack(type, operands);
      case FIELD ->
          NestedTerms.field(
              operands.get(0), ((Number) requireNonNull(operands.get(1).literal())).intValue());
      case FIRST_PART -> NestedTerms.firstPart(operands.get(0), type);
      case GREATEST, LEAST ->
          ComparisonTerms.extreme(
              intrinsic == Intrinsic.GREATEST, type, castAll(operands, i -> type));
      case CONSTANT, ONCE, STAND_IN -> throw new IllegalArgumentException(operator.getName());
    };
  }

  /** What the body takes from the row is computed before the loop. */
  private static Term loop(Lambda lambda, List<Term> operands, DataType type) {
    List<Term> lists = operands.subList(0, lambda.kind().lists());
    Operation.Variable runs = new Operation.Variable();
    return TermFactory.let(
        Util.skip(operands, lists.size()),
        value -> value.has(Term.Trait.VOLATILE) || !value.operands().isEmpty(),
        captured ->
            NestedTerms.loop(
                lambda.kind(),
                type,
                lists,
                runs,
                parameters ->
                    lower(
                        lambda.body(),
                        new Scope(
                            List.of(),
                            Stream.concat(parameters.stream(), captured.stream()).toList(),
                            runs))));
  }

  private static Term operator(RexCall call, List<Term> operands, DataType type) {
    IntFunction<DataType> caseType =
        i -> i % 2 == 1 || i == operands.size() - 1 ? type : DataType.BOOLEAN;
    return switch (call.getKind()) {
      case AND -> TermFactory.and(castAll(operands, i -> type));
      case OR -> TermFactory.or(castAll(operands, i -> type));
      case CASE -> TermFactory.choice(type, castAll(operands, caseType));
      case COALESCE -> TermFactory.coalesce(type, castAll(operands, i -> type));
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
