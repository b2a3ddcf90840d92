package io.rangefold.engine.validate;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.syntax.Cast;
import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.translate.AggregateOperator;
import io.rangefold.engine.translate.SubqueryOperator;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Arithmetic;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Functions;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.BitString;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Resolves the names and derives the types of the expressions in one scope. */
final class ExpressionValidator {
  /** Functions that are written without parentheses. */
  private static final Set<String> NILADIC =
      Set.of(
          "current_date",
          "current_schema",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp");

  final Validator validator;
  final SqlValidatorScope scope;
  final @Nullable SelectValidator select;
  final Casts casts;
  private final Predicates predicates;
  final LambdaValidator lambdas;
  private final CallValidator calls;
  private final ComparisonValidator comparisons;

  ExpressionValidator(
      Validator validator, SqlValidatorScope scope, @Nullable SelectValidator select) {
    this.validator = validator;
    this.scope = scope;
    this.select = select;
    casts = validator.analysis.casts;
    predicates = new Predicates(casts);
    lambdas = new LambdaValidator(this);
    calls = new CallValidator(this);
    comparisons = new ComparisonValidator(this, casts, predicates);
  }

  RexNode validate(SqlNode node) {
    validator.analysis.cancellation.check();
    try {
      RexNode value = node instanceof SqlCall call ? call(call) : leaf(node);
      StatementLimits.checkExpansion(value.nodeCount(), node.getParserPosition());
      return value;
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, node.getParserPosition());
    }
  }

  /** Validates a macro's text. It sees no name of this scope, but its aggregates belong here. */
  RexNode validateApart(SqlNode text) {
    Validator apart = new Validator(validator.analysis);
    ExpressionValidator inner = new ExpressionValidator(apart, apart.getEmptyScope(), select);
    return inner.calls.asIfInAggregate(
        isInAggregate(), () -> inner.validate(apart.tables.resolve(text)));
  }

  RexNode validateInAggregate(SqlNode node) {
    return calls.asIfInAggregate(true, () -> validate(node));
  }

  boolean isInAggregate() {
    return calls.isInAggregate();
  }

  /**
   * The query whose labels and windows may be named here. A macro's text cannot see its caller's.
   */
  @Nullable SelectValidator ownSelect() {
    return select != null && select.validator == validator ? select : null;
  }

  List<RexNode> validateAll(List<SqlNode> nodes) {
    List<RexNode> values = new ArrayList<>();
    for (SqlNode node : nodes) {
      values.add(validate(node));
    }
    return values;
  }

  RexNode condition(SqlNode node, String place) {
    try {
      return casts.toBoolean(validate(node), place);
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, node.getParserPosition());
    }
  }

  /** A BIGINT that is the same for all rows and is not negative. */
  RexNode rowCount(SqlNode node, String place) {
    try {
      RexNode value = casts.toCount(validate(node), place);
      if (!RelOptUtil.InputFinder.bits(value).isEmpty()) {
        throw new RangefoldException(ErrorCode.SYNTAX, place + " cannot depend on a column");
      }
      return notNegative(value, place);
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, node.getParserPosition());
    }
  }

  /** A value that must not be negative. One that depends on the row is checked when it is used. */
  RexNode distance(SqlNode node, String place, UnaryOperator<RexNode> cast) {
    try {
      RexNode value = cast.apply(validate(node));
      boolean varies =
          !RelOptUtil.InputFinder.bits(value).isEmpty()
              || AggregateOperator.occursIn(value)
              || SubqueryOperator.occursIn(value);
      return varies ? value : notNegative(value, place);
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, node.getParserPosition());
    }
  }

  private RexNode notNegative(RexNode value, String place) {
    RexNode constant = validator.analysis.translator.constant(value, place);
    if (Constants.isConstant(constant)
        && Constants.value(constant) instanceof Number number
        && number.doubleValue() < 0) {
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, place + " must not be negative");
    }
    return constant;
  }

  /** The values of a row, or the one value of anything else. */
  List<RexNode> row(SqlNode node) {
    return validateAll(parts(node));
  }

  static List<SqlNode> parts(SqlNode row) {
    return row.getKind() == SqlKind.ROW ? ((SqlCall) row).getOperandList() : List.of(row);
  }

  private RexNode leaf(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      return name(name);
    } else if (node instanceof SqlDynamicParam parameter) {
      return casts.parameter(parameter.getIndex());
    }
    SqlLiteral literal = (SqlLiteral) node;
    return switch (literal.getTypeName()) {
      case NULL -> casts.untypedNull();
      case BOOLEAN -> casts.constant(DataType.BOOLEAN, literal.booleanValue());
      case DECIMAL -> casts.numberLiteral(literal.getValueAs(BigDecimal.class));
      case DOUBLE ->
          casts.constant(DataType.DOUBLE, literal.getValueAs(BigDecimal.class).doubleValue());
      case BINARY -> binary(literal);
      default -> casts.constant(DataType.VARCHAR, literal.getValueAs(String.class));
    };
  }

  private RexNode binary(SqlLiteral literal) {
    if (((BitString) Objects.requireNonNull(literal.getValue())).getBitCount() % Byte.SIZE != 0) {
      throw new RangefoldException(ErrorCode.SYNTAX, "A binary literal needs two digits a byte");
    }
    return casts.constant(DataType.VARBINARY, literal.getValueAs(byte[].class));
  }

  private RexNode name(SqlIdentifier name) {
    if (name.isStar()) {
      throw new RangefoldException(ErrorCode.SYNTAX, "* is not allowed here");
    }
    int length = rootLength(name);
    RexNode value = root(name.getComponent(0, length));
    for (String field : Util.skip(name.names, length)) {
      value =
          Functions.builtIn(casts)
              .call("[]", List.of(value, casts.constant(DataType.VARCHAR, field)));
    }
    return value;
  }

  /** The STRUCT that the name before {@code .*} means, unless that is a table's. */
  @Nullable RexNode struct(SqlIdentifier name) {
    if (validator.columns.isTable(name, scope) || nestedRootLength(name) == 0) {
      return null;
    }
    RexNode value = validate(name);
    return Types.of(value).kind() == TypeKind.STRUCT ? value : null;
  }

  /** How many parts of a dotted name come before the fields. */
  private int rootLength(SqlIdentifier name) {
    int length = name.isSimple() ? 1 : nestedRootLength(name);
    return length > 0 ? length : name.names.size();
  }

  /** A parameter comes before a table's column, and that before a value with the table's name. */
  private int nestedRootLength(SqlIdentifier name) {
    Environment.Argument argument = argument(name.names.get(0));
    if (lambdas.parameter(name.names.get(0)) != null
        || (argument != null && argument.hasFields())) {
      return 1;
    }
    int qualified = validator.columns.qualifiedLength(name, scope);
    if (qualified > 0) {
      return qualified;
    }
    SqlIdentifier first = name.getComponent(0);
    Column column = validator.columns.find(first, scope);
    SelectValidator own = ownSelect();
    RexNode value = column != null ? column.value() : own == null ? null : own.list.labelled(first);
    return value != null && (Types.of(value).isNested() || Types.of(value).equals(DataType.JSON))
        ? 1
        : 0;
  }

  private Environment.@Nullable Argument argument(String parameter) {
    return validator.analysis.environment().arguments().get(parameter);
  }

  private RexNode root(SqlIdentifier name) {
    RexNode parameter = name.isSimple() ? lambdas.parameter(name.getSimple()) : null;
    if (parameter != null) {
      return parameter;
    }
    Environment.Argument argument = name.isSimple() ? argument(name.getSimple()) : null;
    if (argument != null) {
      return argument.use(this);
    }
    SelectValidator own = ownSelect();
    Columns columns = validator.columns;
    Column column = columns.find(name, scope);
    if (own != null && (column == null || (!calls.isInAggregate() && own.isUngrouped(column)))) {
      RexNode item = own.list.labelled(name);
      if (item != null) {
        own.checkRepeatable(item, name);
        return item;
      }
    }
    RexNode value =
        column != null ? columns.use(column, name.getParserPosition()) : columns.row(name, scope);
    if (value != null) {
      return value;
    }
    String function = name.getSimple().toLowerCase(Locale.ROOT);
    if (NILADIC.contains(function)) {
      return validator.analysis.functions.call(function, List.of());
    }
    List<String> known = new ArrayList<>(columns.names(scope));
    known.addAll(own == null ? List.of() : own.list.labels);
    throw Columns.unknown(name, known);
  }

  private RexNode call(SqlCall call) {
    SqlOperator operator = call.getOperator();
    List<SqlNode> operands = call.getOperandList();
    return switch (call.getKind()) {
      case AND, OR -> predicates.combine(operator, conditions(call));
      case NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          casts.builder().makeCall(operator, conditions(call));
      case IS_NULL, IS_NOT_NULL -> nullTest(operator, operands.get(0));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          predicates.compareRows(operator, row(operands.get(0)), row(operands.get(1)));
      case BETWEEN -> comparisons.between(call);
      case IN, SOME, ALL -> comparisons.quantified(call);
      case PLUS, MINUS, TIMES, DIVIDE, MOD ->
          new Arithmetic(casts)
              .apply(operator, validate(operands.get(0)), validate(operands.get(1)));
      case PLUS_PREFIX, MINUS_PREFIX ->
          new Arithmetic(casts)
              .signed(call.getKind() == SqlKind.MINUS_PREFIX, validate(operands.get(0)));
      case CASE -> comparisons.choice((SqlCase) call);
      case EXISTS -> new Subquery(this, operands.get(0)).exists();
      case SCALAR_QUERY -> new Subquery(this, operands.get(0)).scalar();
      case LITERAL_CHAIN -> leaf(SqlLiteral.unchain(call));
      default -> other(call);
    };
  }

  private RexNode other(SqlCall call) {
    if (Construct.CALL.matches(call)) {
      RexNode expanded = MacroCall.scalar(call, this);
      return expanded != null ? expanded : calls.validate(FunctionCall.from(call));
    } else if (Construct.CAST.matches(call)) {
      Cast cast = Cast.from(call);
      RexNode value =
          cast.type().kind().isFloating()
                  && cast.value() instanceof SqlNumericLiteral number
                  && number.isExact()
              ? casts.number(number.getValueAs(BigDecimal.class))
              : validate(cast.value());
      return validator.analysis.functions.cast(value, cast.type(), cast.safe());
    } else if (Construct.ORDINALITY.matches(call)) {
      return new GeneratorValidator(this).ordinality(call.getParserPosition());
    } else if (Construct.LIST_OF_QUERY.matches(call)) {
      return new Subquery(this, call.operand(0)).list();
    } else if (Construct.OVERLAPS.matches(call)) {
      return comparisons.overlaps(call);
    } else if (call.isA(SqlKind.QUERY)) {
      return new Subquery(this, call).scalar();
    } else if (call.getKind() == SqlKind.ROW) {
      return new NestedCalls(casts).tuple(row(call));
    }
    throw new RangefoldException(
        ErrorCode.SYNTAX,
        (call.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
                ? "A named argument"
                : call.getOperator().getName())
            + " is not allowed here");
  }

  private List<RexNode> conditions(SqlCall call) {
    List<RexNode> conditions = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      conditions.add(condition(operand, call.getOperator().getName()));
    }
    return conditions;
  }

  private RexNode nullTest(SqlOperator test, SqlNode operand) {
    return predicates.combine(
        AND,
        row(operand).stream()
            .map(value -> value instanceof RexDynamicParam ? value : casts.typed(value))
            .map(value -> casts.builder().makeCall(test, value))
            .toList());
  }
}
