package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.OrderItem;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.syntax.WindowSpec;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Arithmetic;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.engine.typing.Window;
import io.rangefold.engine.typing.WindowFunction;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Validates what follows OVER. */
record WindowValidator(ExpressionValidator expressions) {
  private static final String OFFSET = "A frame's offset";

  Window validate(SqlNode written) {
    WindowSpec spec = resolve(written, 0);
    Casts casts = expressions.casts;
    List<RexNode> partition =
        expressions.validateAll(spec.partition()).stream().map(casts::typed).toList();
    Window unframed = new Window(partition, sortKeys(spec.order(), expressions));
    SqlNode lower = spec.lower();
    if (lower == null) {
      return unframed;
    }
    SqlNode upper =
        Objects.requireNonNullElse(spec.upper(), SqlWindow.createCurrentRow(spec.place()));
    List<SqlNode> offsets =
        Stream.of(lower, upper)
            .filter(SqlCall.class::isInstance)
            .map(bound -> ((SqlCall) bound).<SqlNode>operand(0))
            .toList();
    List<SortKey> order = offsets.isEmpty() ? unframed.order() : measured(spec, unframed, offsets);
    Window window =
        new Window(
            partition,
            order,
            spec.unit() == WindowSpec.Unit.ROWS,
            bound(lower, spec, order),
            bound(upper, spec, order),
            RexWindowExclusion.create(spec.exclusion()));
    if (window.lower().isUnboundedFollowing()
        || window.upper().isUnboundedPreceding()
        || side(window.lower()) > side(window.upper())) {
      throw SqlErrors.at(spec.place(), ErrorCode.SYNTAX, "This frame ends before it starts");
    }
    return window;
  }

  static List<SortKey> sortKeys(List<SqlNode> items, ExpressionValidator expressions) {
    List<SortKey> keys = new ArrayList<>();
    for (SqlNode node : items) {
      OrderItem item = OrderItem.from(node);
      RexNode value = expressions.casts.typed(expressions.validate(item.key()));
      keys.add(new SortKey(value, item.descending(), item.nullsFirst()));
    }
    return keys;
  }

  /** The window with all that it takes from named ones filled in. */
  private WindowSpec resolve(SqlNode written, int depth) {
    StatementLimits.checkNesting(depth, written.getParserPosition());
    if (written instanceof SqlIdentifier name) {
      SelectValidator select = expressions.ownSelect();
      if (select == null) {
        throw SqlErrors.at(name, ErrorCode.SYNTAX, "A window is not allowed here");
      }
      return resolve(select.window(name), depth + 1);
    }
    WindowSpec own = WindowSpec.from(written);
    if (own.base() == null) {
      return own;
    }
    WindowSpec base = resolve(own.base(), depth);
    if (!own.partition().isEmpty() || !(own.order().isEmpty() || base.order().isEmpty())) {
      throw SqlErrors.at(
          own.place(),
          ErrorCode.SYNTAX,
          "A window cannot replace the PARTITION BY or ORDER BY of the one that it names");
    }
    WindowSpec frame = own.unit() == null ? base : own;
    return new WindowSpec(
        own.place(),
        null,
        base.partition(),
        own.order().isEmpty() ? base.order() : own.order(),
        frame.unit(),
        frame.lower(),
        frame.upper(),
        frame.exclusion());
  }

  /** The order along which a frame's offsets are measured. GROUPS is RANGE along DENSE_RANK. */
  private List<SortKey> measured(WindowSpec spec, Window window, List<SqlNode> offsets) {
    Casts casts = expressions.casts;
    if (spec.unit() == WindowSpec.Unit.ROWS) {
      return window.order();
    }
    if (spec.unit() == WindowSpec.Unit.GROUPS) {
      RexNode group = window.call(WindowFunction.DENSE_RANK, List.of(), false, casts);
      return List.of(new SortKey(group, false, false));
    }
    SortKey key = window.order().size() == 1 ? window.order().get(0) : null;
    if (key == null || !isMeasurable(Types.of(key.value()))) {
      throw SqlErrors.at(
          spec.place(),
          ErrorCode.SYNTAX,
          "RANGE with an offset needs ORDER BY of one number, date, time or interval");
    }
    if (!Coercion.isNumber(Types.of(key.value()))) {
      return window.order();
    }
    List<RexNode> values = new ArrayList<>(List.of(key.value()));
    values.addAll(expressions.validateAll(offsets));
    return List.of(key.with(casts.to(key.value(), Predicates.comparisonType(values))));
  }

  private static boolean isMeasurable(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, VARCHAR, VARBINARY, UUID, JSON, LIST, STRUCT, MAP -> false;
      case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL, INTERVAL -> true;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> true;
    };
  }

  private RexWindowBound bound(SqlNode bound, WindowSpec spec, List<SortKey> order) {
    if (!(bound instanceof SqlCall call)) {
      return RexWindowBounds.create(bound, null);
    }
    RexNode offset =
        expressions.distance(
            call.operand(0),
            OFFSET,
            value ->
                spec.unit() == WindowSpec.Unit.RANGE
                    ? along(Types.of(order.get(0).value()), value)
                    : expressions.casts.toCount(value, OFFSET));
    if (RexLiteral.isNullLiteral(offset)) {
      throw SqlErrors.at(call, ErrorCode.INVALID_ARGUMENT, OFFSET + " must not be NULL");
    }
    return bound.getKind() == SqlKind.PRECEDING
        ? RexWindowBounds.preceding(offset)
        : RexWindowBounds.following(offset);
  }

  /** An offset as a distance between keys of this type. A number of days will do for a DATE. */
  private RexNode along(DataType key, RexNode offset) {
    Casts casts = expressions.casts;
    if (key.equals(DataType.DATE)
        && !Casts.isUntyped(offset)
        && Types.of(offset).kind().isInteger()) {
      RexNode day = casts.constant(DataType.INTERVAL, new Interval(0, 1, 0));
      return new Arithmetic(casts).apply(SqlStdOperatorTable.MULTIPLY, day, offset);
    }
    return casts.to(offset, Coercion.isNumber(key) ? key : DataType.INTERVAL);
  }

  private static int side(RexWindowBound bound) {
    return bound.isCurrentRow() ? 0 : bound.isPreceding() ? -1 : 1;
  }
}
