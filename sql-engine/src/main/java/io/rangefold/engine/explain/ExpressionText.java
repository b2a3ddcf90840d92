package io.rangefold.engine.explain;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.rangefold.engine.function.Body;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.function.DeclaredAggregate;
import io.rangefold.engine.function.Intrinsic;
import io.rangefold.engine.function.Lambda;
import io.rangefold.engine.function.Once;
import io.rangefold.engine.function.ScalarOperator;
import io.rangefold.engine.type.Types;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.RowChoice;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.TextForm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Sarg;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Prints expressions much as SQL spells them, given the names of the input columns. */
record ExpressionText(List<String> names) {
  private static final int MAX_LISTED = 10;

  /** Any value that a node gives as one of its terms. */
  String term(@Nullable Object value) {
    if (value instanceof RexNode expression) {
      return operand(expression);
    } else if (value instanceof AggregateCall call) {
      return aggregate(call);
    } else if (value instanceof RelCollation order) {
      return term(order.getFieldCollations());
    } else if (value instanceof RelFieldCollation key) {
      return sortKey(column(key.getFieldIndex()), key.direction, key.nullDirection);
    } else if (value instanceof TopK.Key key) {
      return sortKey(
          of(key.value()),
          key.descending()
              ? RelFieldCollation.Direction.DESCENDING
              : RelFieldCollation.Direction.ASCENDING,
          key.nullsFirst()
              ? RelFieldCollation.NullDirection.FIRST
              : RelFieldCollation.NullDirection.LAST);
    } else if (value instanceof ImmutableBitSet columns) {
      return "(" + columns(columns.asList()) + ")";
    } else if (value instanceof Collection<?> items) {
      return items.stream()
          .map(item -> item instanceof RexNode expression ? of(expression) : term(item))
          .collect(joining(", ", "[", "]"));
    }
    return String.valueOf(value);
  }

  String column(int index) {
    return index < names.size() ? names.get(index) : "column " + index;
  }

  String of(RexNode expression) {
    if (expression instanceof RexInputRef ref) {
      return column(ref.getIndex());
    } else if (expression instanceof RexDynamicParam parameter) {
      return "?" + (parameter.getIndex() + 1);
    } else if (Constants.isConstant(expression)) {
      return constant(Types.of(expression), Constants.value(expression));
    } else if (expression instanceof RexCall call && Once.placeOf(call) >= 0) {
      return "#" + (Once.placeOf(call) + 1);
    } else if (expression instanceof RexOver over) {
      return function(over) + " OVER (" + window(over.getWindow()) + ")";
    }
    return expression instanceof RexCall call ? call(call) : expression.toString();
  }

  /** An expression in parentheses, if it would otherwise run into its neighbours. */
  String operand(RexNode expression) {
    boolean loose =
        expression instanceof RexCall call
            && (call.isA(SqlKind.SEARCH)
                || call.op.getSyntax() == SqlSyntax.BINARY
                || call.op.getSyntax() == SqlSyntax.POSTFIX);
    return loose ? "(" + of(expression) + ")" : of(expression);
  }

  private String call(RexCall call) {
    List<RexNode> operands = call.getOperands();
    String name = call.op.getName();
    Body body = call.op instanceof ScalarOperator operator ? operator.body() : null;
    if (body == Intrinsic.FIELD) {
      int index = RexLiteral.intValue(operands.get(1));
      return operand(operands.get(0)) + "." + Types.of(operands.get(0)).fields().get(index).name();
    } else if (body instanceof Lambda lambda) {
      return lambda(lambda, operands);
    }
    return switch (call.getKind()) {
      case CAST -> "CAST(%s AS %s)".formatted(of(operands.get(0)), Types.of(call));
      case SAFE_CAST -> "TRY_CAST(%s AS %s)".formatted(of(operands.get(0)), Types.of(call));
      case CASE -> choice(operands);
      case SEARCH -> search(operands.get(0), (RexLiteral) operands.get(1));
      case AND, OR ->
          operands.stream()
              .map(each -> each.isA(Set.of(SqlKind.AND, SqlKind.OR)) ? operand(each) : of(each))
              .collect(joining(" " + name + " "));
      default ->
          switch (call.op.getSyntax()) {
            case BINARY -> operands.stream().map(this::operand).collect(joining(" " + name + " "));
            case PREFIX -> name + (name.length() > 1 ? " " : "") + operand(operands.get(0));
            case POSTFIX -> operand(operands.get(0)) + " " + name;
            default -> function(call);
          };
    };
  }

  private String lambda(Lambda lambda, List<RexNode> operands) {
    List<String> inputs = new ArrayList<>(List.of("element", "position", "result"));
    Util.skip(operands, lambda.kind().lists()).forEach(value -> inputs.add(operand(value)));
    return "list_%s(%s, %s)"
        .formatted(
            lambda.kind().name().toLowerCase(Locale.ROOT),
            list(operands.subList(0, lambda.kind().lists())),
            new ExpressionText(inputs).of(lambda.body()));
  }

  private String function(RexCall call) {
    List<String> operands = call.getOperands().stream().map(this::of).toList();
    return call.op.getName().toLowerCase(Locale.ROOT) + "(" + operands(call.op, operands) + ")";
  }

  /** Spells the keys that follow the arguments of some aggregates as their ORDER BY. */
  private static String operands(SqlOperator function, List<String> operands) {
    int first = 0;
    List<RelFieldCollation> keys = List.of();
    if (function instanceof RowChoice choice) {
      first = choice.result();
      keys =
          choice.keys().stream().filter(key -> key.getFieldIndex() >= choice.required()).toList();
    } else if (function instanceof DeclaredAggregate declared) {
      keys = declared.keys();
    }
    // The operand before the result of FIRST or LAST is TRUE, unless a filter makes it NULL.
    return String.join(", ", operands.subList(first, operands.size() - keys.size()))
        + keys.stream()
            .map(
                key -> sortKey(operands.get(key.getFieldIndex()), key.direction, key.nullDirection))
            .collect(joining(", ", keys.isEmpty() ? "" : " ORDER BY ", ""));
  }

  private String choice(List<RexNode> operands) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ").append(of(operands.get(i)));
      text.append(" THEN ").append(of(operands.get(i + 1)));
    }
    return text + " ELSE " + of(operands.get(operands.size() - 1)) + " END";
  }

  private String search(RexNode value, RexLiteral ranges) {
    Sarg<?> sarg = requireNonNull(ranges.getValueAs(Sarg.class));
    Set<? extends Range<?>> all = sarg.rangeSet.asRanges();
    List<String> items = new ArrayList<>();
    all.stream().limit(MAX_LISTED).forEach(range -> items.add(range(range, ranges.getType())));
    if (all.size() > MAX_LISTED) {
      items.add("and " + (all.size() - MAX_LISTED) + " more");
    }
    if (sarg.nullAs == RexUnknownAs.TRUE) {
      items.add("NULL");
    }
    return operand(value) + " IN {" + String.join(", ", items) + "}";
  }

  /** A value, or an interval with a square bracket at an end that it includes. */
  private static String range(Range<?> range, RelDataType type) {
    String lower = range.hasLowerBound() ? endpoint(range.lowerEndpoint(), type) : "";
    String upper = range.hasUpperBound() ? endpoint(range.upperEndpoint(), type) : "";
    if (lower.equals(upper) && !lower.isEmpty()) {
      return lower;
    }
    boolean hasLower = range.hasLowerBound() && range.lowerBoundType() == BoundType.CLOSED;
    boolean hasUpper = range.hasUpperBound() && range.upperBoundType() == BoundType.CLOSED;
    return (hasLower ? "[" : "(") + lower + ".." + upper + (hasUpper ? "]" : ")");
  }

  private static String endpoint(Object held, RelDataType type) {
    return constant(Types.toDataType(type), Constants.fromLiteralValue(held, type));
  }

  private static String constant(DataType type, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = TextForm.format(type, value, UTC);
    if (value instanceof Number || value instanceof Boolean) {
      return text;
    }
    String quoted = "'" + text.replace("'", "''").replace("\n", "\\n") + "'";
    return value instanceof String ? quoted : type.kind() + " " + quoted;
  }

  private String window(RexWindow window) {
    List<String> parts = new ArrayList<>();
    if (!window.partitionKeys.isEmpty()) {
      parts.add("PARTITION BY " + list(window.partitionKeys));
    }
    if (!window.orderKeys.isEmpty()) {
      parts.add("ORDER BY " + window.orderKeys.stream().map(this::sortKey).collect(joining(", ")));
    }
    parts.add(window.isRows() ? "ROWS BETWEEN" : "RANGE BETWEEN");
    parts.add(bound(window.getLowerBound()) + " AND " + bound(window.getUpperBound()));
    return String.join(" ", parts);
  }

  private String bound(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    return offset == null
        ? bound.toString()
        : operand(offset) + (bound.isPreceding() ? " PRECEDING" : " FOLLOWING");
  }

  private String aggregate(AggregateCall call) {
    String arguments =
        call.getArgList().isEmpty()
            ? "*"
            : operands(
                call.getAggregation(), call.getArgList().stream().map(this::column).toList());
    List<RelFieldCollation> order = call.getCollation().getFieldCollations();
    return "%s(%s%s%s)%s"
        .formatted(
            call.getAggregation().getName().toLowerCase(Locale.ROOT),
            call.isDistinct() ? "DISTINCT " : "",
            arguments,
            order.isEmpty()
                ? ""
                : order.stream().map(this::term).collect(joining(", ", " ORDER BY ", "")),
            call.hasFilter() ? " FILTER " + column(call.filterArg) : "");
  }

  private String sortKey(RexFieldCollation key) {
    return sortKey(of(key.left), key.getDirection(), key.getNullDirection());
  }

  private static String sortKey(
      String key, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    return key
        + (direction.isDescending() ? " DESC" : "")
        + (nulls == direction.defaultNullDirection() ? "" : " NULLS " + nulls);
  }

  private String columns(List<Integer> indexes) {
    return indexes.stream().map(this::column).collect(joining(", "));
  }

  private String list(List<RexNode> expressions) {
    return expressions.stream().map(this::of).collect(joining(", "));
  }
}
