package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.Generators;
import io.rangefold.engine.syntax.JsonAggregates;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.translate.SubqueryOperator;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.AggregateSyntax;
import io.rangefold.engine.typing.Aggregation;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.typing.RowChoices;
import io.rangefold.engine.typing.Window;
import io.rangefold.engine.typing.WindowFunction;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Validates calls of scalar, aggregate and window functions. */
final class CallValidator {
  /** The functions that take a STRUCT and then named fields. */
  private static final Set<String> STRUCT_CHANGES = Set.of("struct_insert", "struct_update");

  private final ExpressionValidator expressions;
  private boolean inAggregate;

  CallValidator(ExpressionValidator expressions) {
    this.expressions = expressions;
  }

  boolean isInAggregate() {
    return inAggregate;
  }

  /** Does some work as if it were, or were not, within an aggregate's arguments. */
  <T> T asIfInAggregate(boolean within, Supplier<T> work) {
    boolean was = inAggregate;
    inAggregate = within;
    T result = work.get();
    inAggregate = was;
    return result;
  }

  RexNode validate(FunctionCall written) {
    FunctionCall json = isUsers(written) ? null : JsonAggregates.expand(written);
    FunctionCall call = json == null ? written : json;
    Analysis analysis = expressions.validator.analysis;
    boolean aggregate = functions(call).catalog().isAggregate(call.name()) || builtIn(call) != null;
    WindowFunction function = isUsers(call) ? null : WindowFunction.named(call.name());
    SqlNode over = call.window();
    if (!aggregate && function == null) {
      RexNode scalar = scalar(call);
      refuse(over != null || call.ignoreNulls(), call, "is no window function");
      refuseAggregateClauses(call);
      return expressions.select == null
          ? scalar
          : Draws.distinguish(scalar, call.place(), analysis);
    }
    RexNode result;
    if (over == null) {
      refuse(!aggregate, call, "needs an OVER clause");
      result = aggregate(call);
    } else {
      Window window = new WindowValidator(expressions).validate(over);
      if (aggregate) {
        result = window.call(aggregation(call), analysis.casts);
      } else {
        refuseAggregateClauses(call);
        List<RexNode> arguments = expressions.validateAll(call.arguments());
        result =
            window.call(
                Objects.requireNonNull(function), arguments, call.ignoreNulls(), analysis.casts);
      }
    }
    return analysis.origins.note(
        result, call.name(), analysis.environment().inStatement(call.place()));
  }

  private RexNode scalar(FunctionCall call) {
    expressions.validator.analysis.mayHaveNestedParameter |=
        (LambdaValidator.suits(call) || Functions.takesNested(call.name()))
            && call.arguments().stream().anyMatch(each -> each.getKind() == SqlKind.DYNAMIC_PARAM);
    if (!isUsers(call) && LambdaValidator.suits(call)) {
      return expressions.lambdas.validate(call);
    } else if (!isUsers(call) && call.name().equals("struct_pack")) {
      return struct(call.arguments());
    } else if (!isUsers(call) && Generators.NAMES.contains(call.name())) {
      return new GeneratorValidator(expressions).validate(call);
    } else if (!isUsers(call)
        && STRUCT_CHANGES.contains(call.name())
        && call.arguments().size() > 1) {
      RexNode original = expressions.validate(call.arguments().get(0));
      return functions(call)
          .call(call.name(), List.of(original, struct(Util.skip(call.arguments()))));
    }
    return functions(call).call(call.name(), expressions.validateAll(call.arguments()));
  }

  /** The STRUCT of arguments that are each {@code name := value}, or a column. */
  private RexNode struct(List<SqlNode> arguments) {
    List<String> names = new ArrayList<>();
    List<RexNode> values = new ArrayList<>();
    for (SqlNode argument : arguments) {
      List<SqlNode> valueAndName =
          argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
              ? ((SqlCall) argument).getOperandList()
              : List.of(argument, argument);
      if (!(valueAndName.get(1) instanceof SqlIdentifier name)) {
        throw SqlErrors.at(argument, ErrorCode.SYNTAX, "A field needs a name, as in a := 1");
      }
      names.add(Util.last(name.names));
      values.add(expressions.validate(valueAndName.get(0)));
    }
    return new NestedCalls(expressions.casts).struct(names, values);
  }

  private Functions functions(FunctionCall call) {
    Analysis analysis = expressions.validator.analysis;
    return call.builtIn() ? Functions.builtIn(analysis.casts) : analysis.functions;
  }

  private boolean isUsers(FunctionCall call) {
    return functions(call).catalog().isRegistered(call.name());
  }

  /** Null for an application's aggregate, whose overload depends on the arguments. */
  private @Nullable AggregateDeclaration builtIn(FunctionCall call) {
    AggregateDeclaration named = isUsers(call) ? null : AggregateSyntax.named(call.name());
    return named == null ? null : AggregateSyntax.overload(named, call.arguments().size());
  }

  private RexNode aggregate(FunctionCall call) {
    Aggregation aggregation =
        asIfInAggregate(builtIn(call) != AggregateSyntax.GROUPING, () -> aggregation(call));
    SelectValidator owner = owner(aggregation.inputs());
    if (owner == null) {
      throw new RangefoldException(
          ErrorCode.UNGROUPED_COLUMN, "Aggregate \"" + call.name() + "\" is not allowed here");
    } else if (owner != expressions.select && owner.commonFilter != null) {
      throw SqlErrors.unsupported(call.place(), "A PIVOT's aggregate within a subquery");
    }
    RexNode result =
        expressions.casts.call(
            aggregation.type(expressions.casts),
            new AggregateOperator(aggregation, owner.number),
            aggregation.inputs());
    owner.addAggregate(result);
    return result;
  }

  /** An aggregate belongs to the nearest query whose columns it uses, or else to its own. */
  private @Nullable SelectValidator owner(List<RexNode> inputs) {
    if (inputs.stream().anyMatch(SubqueryOperator::occursIn)) {
      return expressions.select;
    }
    return RelOptUtil.InputFinder.bits(inputs, null).toList().stream()
        .map(expressions.validator.columns::owner)
        .max(Comparator.comparingInt(owner -> owner.number))
        .orElse(expressions.select);
  }

  private Aggregation aggregation(FunctionCall call) {
    AggregateDeclaration builtIn = builtIn(call);
    refuse(
        call.ignoreNulls() && !RowChoices.takesIgnoreNulls(builtIn),
        call,
        "takes no IGNORE NULLS; use FILTER");
    refuse(
        builtIn == null && !call.order().isEmpty(),
        call,
        "sees its rows in any order, so it takes no ORDER BY");
    RexNode filter = filter(call);
    List<SqlNode> written = call.arguments();
    boolean byRow =
        RowChoices.isRanked(builtIn)
            && written.size() == 2
            && written.get(1).getKind() == SqlKind.ROW;
    List<RexNode> arguments =
        builtIn != null && builtIn.is(Trait.COUNTS)
            ? counted(call, filter)
            : expressions.validateAll(byRow ? written.subList(0, 1) : written);
    Aggregation aggregation =
        new Aggregation(
            builtIn != null ? builtIn : functions(call).userAggregate(call.name(), arguments),
            call.distinct(),
            arguments,
            WindowValidator.sortKeys(call.order(), expressions),
            filter);
    Casts casts = expressions.casts;
    if (byRow) {
      aggregation = RowChoices.byRow(aggregation, expressions.row(written.get(1)), casts);
    } else if (call.withinGroup()) {
      aggregation = aggregation.withinGroup(call.name());
    }
    return RowChoices.treatingNulls(
        aggregation.checked(call.name(), casts), call.ignoreNulls(), casts);
  }

  private @Nullable RexNode filter(FunctionCall call) {
    RexNode commonFilter = expressions.select == null ? null : expressions.select.commonFilter;
    if (call.filter() == null) {
      return commonFilter;
    }
    RexNode own = expressions.condition(call.filter(), "FILTER");
    return commonFilter == null
        ? own
        : new Predicates(expressions.casts)
            .combine(SqlStdOperatorTable.AND, List.of(commonFilter, own));
  }

  /**
   * COUNT of a row counts it even where it holds NULLs, so each value becomes two that cannot be.
   */
  private List<RexNode> counted(FunctionCall call, @Nullable RexNode filter) {
    List<SqlNode> written = call.arguments();
    if (written.size() == 1
        && written.get(0) instanceof SqlIdentifier star
        && star.isStar()
        && star.names.size() == 1) {
      return List.of();
    }
    refuse(written.size() > 1, call, "takes one argument; put several in parentheses");
    if (written.isEmpty() || written.get(0).getKind() != SqlKind.ROW) {
      return expressions.validateAll(written);
    }
    Casts casts = expressions.casts;
    Predicates predicates = new Predicates(casts);
    List<RexNode> parts = new ArrayList<>();
    for (RexNode untyped : expressions.row(written.get(0))) {
      RexNode value = predicates.guarded(filter, casts.typed(untyped));
      DataType type = Types.of(value);
      RexNode present = casts.constant(type, anyValue(type));
      parts.add(casts.builder().makeCall(SqlStdOperatorTable.IS_NULL, value));
      parts.add(predicates.coalesce(List.of(value, present), "COUNT"));
    }
    return parts;
  }

  private static Object anyValue(DataType type) {
    if (type.isNested()) {
      int parts = type.kind() == TypeKind.STRUCT ? type.fields().size() : 0;
      return NestedValue.of(type, Collections.nCopies(parts, null));
    }
    return type.hasDictionary() ? Values.box(type, new byte[] {'0'}, 0, 1) : Values.box(type, 0, 0);
  }

  private static void refuseAggregateClauses(FunctionCall call) {
    refuse(
        call.distinct() || call.filter() != null || !call.order().isEmpty(),
        call,
        "is no aggregate, so it takes no DISTINCT, ORDER BY or FILTER");
  }

  private static void refuse(boolean wrong, FunctionCall call, String why) {
    if (wrong) {
      throw new RangefoldException(ErrorCode.SYNTAX, '"' + call.name() + "\" " + why);
    }
  }
}
