package io.rangefold.engine.validate;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.engine.function.Once;
import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.typing.ListSearchFunctions;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/**
 * Validates the expressions that compare one subject with several values: BETWEEN, OVERLAPS, IN,
 * ANY, ALL and CASE. The subject is evaluated once.
 */
record ComparisonValidator(ExpressionValidator expressions, Casts casts, Predicates predicates) {
  RexNode between(SqlCall call) {
    List<RexNode> value = expressions.row(call.operand(0));
    List<RexNode> lower = expressions.row(call.operand(1));
    List<RexNode> upper = expressions.row(call.operand(2));
    if (((SqlBetweenOperator) call.getOperator()).flag != SqlBetweenOperator.Flag.SYMMETRIC) {
      return once(value, subject -> between(subject, lower, upper));
    }
    int first = value.size();
    int second = first + lower.size();
    return once(
        Stream.of(value, lower, upper).flatMap(List::stream).toList(),
        all -> {
          List<RexNode> subject = all.subList(0, first);
          List<RexNode> one = all.subList(first, second);
          List<RexNode> other = all.subList(second, all.size());
          return predicates.combine(
              OR, List.of(between(subject, one, other), between(subject, other, one)));
        });
  }

  private RexNode between(List<RexNode> value, List<RexNode> lower, List<RexNode> upper) {
    return predicates.combine(
        AND,
        List.of(
            predicates.compareRows(GREATER_THAN_OR_EQUAL, value, lower),
            predicates.compareRows(LESS_THAN_OR_EQUAL, value, upper)));
  }

  /** Periods are half open, take their ends in either order, and may be a single instant. */
  RexNode overlaps(SqlCall call) {
    List<RexNode> ends = new ArrayList<>(expressions.row(call.operand(0)));
    ends.addAll(expressions.row(call.operand(1)));
    return once(ends, all -> overlaps(all.subList(0, 2), all.subList(2, 4)));
  }

  private RexNode overlaps(List<RexNode> one, List<RexNode> other) {
    Functions functions = Functions.builtIn(expressions.validator.analysis.casts);
    RexNode oneStart = functions.call("least", one);
    RexNode otherStart = functions.call("least", other);
    RexNode crossing =
        predicates.combine(
            AND,
            List.of(
                predicates.compare(LESS_THAN, oneStart, functions.call("greatest", other)),
                predicates.compare(LESS_THAN, otherStart, functions.call("greatest", one))));
    return predicates.combine(
        OR, List.of(predicates.compare(EQUALS, oneStart, otherStart), crossing));
  }

  /** IN is {@code = SOME}, and {@code < ALL} is {@code NOT >= SOME}. */
  RexNode quantified(SqlCall call) {
    boolean all = call.getKind() == SqlKind.ALL;
    SqlKind written =
        call.getOperator() instanceof SqlQuantifyOperator quantifier
            ? quantifier.comparisonKind
            : SqlKind.EQUALS;
    SqlKind comparison = all ? written.negateNullSafe() : written;
    List<RexNode> value = expressions.row(call.operand(0));
    SqlNode candidates = call.operand(1);
    RexNode some =
        candidates instanceof SqlNodeList list
            ? someOf(call.getKind(), comparison, value, list)
            : new Subquery(expressions, candidates).some(comparison, value);
    return all ? casts.builder().makeCall(NOT, some) : some;
  }

  private RexNode someOf(
      SqlKind syntax, SqlKind comparison, List<RexNode> value, SqlNodeList written) {
    if (written.size() != 1 || written.get(0).getKind() == SqlKind.ROW) {
      return once(value, subject -> someOf(comparison, subject, written));
    }
    SqlNode lone = written.get(0);
    boolean comparesLists = syntax == SqlKind.IN && Types.of(value.get(0)).kind() == TypeKind.LIST;
    if (!comparesLists
        && Construct.CALL.matches(lone)
        && FunctionCall.from(lone).name().equals("list_value")) {
      return once(
          value, subject -> someOf(comparison, subject, FunctionCall.from(lone).arguments()));
    }
    RexNode candidate = expressions.validate(lone);
    SqlOperator operator = RelOptUtil.op(comparison, EQUALS);
    if (!comparesLists && standsForElements(syntax, candidate)) {
      NestedCalls calls = new NestedCalls(casts);
      RexNode subject = value.size() == 1 ? value.get(0) : calls.tuple(value);
      return new ListSearchFunctions(calls).some(operator, subject, candidate);
    }
    return comparison == SqlKind.EQUALS && value.size() == 1
        ? predicates.in(value.get(0), List.of(candidate))
        : predicates.compareRows(operator, value, List.of(candidate));
  }

  /** After ANY or ALL, a lone parameter or text such as {@code '{1,2}'} is a list too. */
  private static boolean standsForElements(SqlKind syntax, RexNode candidate) {
    return Types.of(candidate).kind() == TypeKind.LIST
        || (syntax != SqlKind.IN && Casts.isUntyped(candidate));
  }

  private RexNode someOf(SqlKind comparison, List<RexNode> value, List<SqlNode> list) {
    if (comparison == SqlKind.EQUALS && value.size() == 1) {
      return predicates.in(value.get(0), expressions.validateAll(list));
    }
    SqlOperator operator = RelOptUtil.op(comparison, EQUALS);
    return predicates.combine(
        OR,
        list.stream()
            .map(each -> predicates.compareRows(operator, value, expressions.row(each)))
            .toList());
  }

  RexNode choice(SqlCase choice) {
    SqlNode written = choice.getValueOperand();
    return written == null
        ? choice(choice, null)
        : once(expressions.row(written), subject -> choice(choice, subject));
  }

  private RexNode choice(SqlCase choice, @Nullable List<RexNode> subject) {
    List<RexNode> conditions = new ArrayList<>();
    for (SqlNode test : choice.getWhenOperands()) {
      conditions.add(
          subject == null
              ? expressions.condition(test, "WHEN")
              : predicates.compareRows(EQUALS, subject, expressions.row(test)));
    }
    List<RexNode> results = expressions.validateAll(choice.getThenOperands());
    SqlNode otherwise = choice.getElseOperand();
    results.add(otherwise == null ? casts.untypedNull() : expressions.validate(otherwise));
    return predicates.choose(conditions, results, "CASE");
  }

  private RexNode once(List<RexNode> values, Function<List<RexNode>, RexNode> body) {
    return Once.evaluate(casts.builder(), values, body);
  }
}
