package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Folding.Part;
import io.rangefold.planner.fold.Folding.Shifted;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart a variance, covariance or regression whose arguments read both sides. For one kept
 * row, each must be {@code (value + offset) * slope} of a folded value, so that its moments follow
 * from that value's. {@code STDDEV(b.x - a.x)} has the offset {@code -a.x}.
 */
record Statistics(CallScope call) {
  /** Below this, an integer is a double too. */
  private static final double EXACT_IN_DOUBLE = 0x1p53;

  /** The part of the call, or null if an argument has another form. */
  @Nullable Part of(List<RexNode> arguments) throws NotFoldable {
    List<@Nullable ScaledDifference> forms = new ArrayList<>();
    for (RexNode argument : arguments) {
      ScaledDifference form = scope().isMixed(argument) ? formOf(argument) : null;
      if (form == null && scope().isMixed(argument)) {
        return null;
      }
      forms.add(form);
    }
    Selection all = call.select();
    List<RexNode> values = new ArrayList<>();
    List<RexNode> terms = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      RexNode argument = arguments.get(i);
      ScaledDifference form = forms.get(i);
      if (form != null) {
        values.add(asDouble(form.folded().value()));
        terms.addAll(offsetAndSlope(form, argument, all));
      } else if (call.readsFolded(argument)) {
        values.add(argument);
        terms.addAll(List.of(scope().literal(0), scope().literal(1)));
      } else {
        call.requireModerateNumber(argument);
        values.add(scope().literal(0));
        terms.addAll(
            List.of(all.guarded(scope().like(scope().literal(0), argument)), scope().literal(1)));
      }
    }
    int partial = all.add(call.call().getAggregation(), values, call.call().getType());
    return new Shifted(all.pairSet(), partial, terms);
  }

  private @Nullable ScaledDifference formOf(RexNode argument) {
    boolean plain = JoinScope.nullSources(argument).stream().noneMatch(scope()::isMixed);
    ScaledDifference form =
        plain
            ? ScaledDifference.of(call, call.pieces(), scope().like(scope().literal(0), argument))
            : null;
    boolean keepsNulls =
        form != null
            && JoinScope.nullSources(form.folded().value()).containsAll(sources(argument, true));
    return keepsNulls ? form : null;
  }

  private List<RexNode> offsetAndSlope(ScaledDifference form, RexNode argument, Selection all) {
    List<RexNode> keptTests = scope().notNull(sources(argument, false));
    call.requireFactors(form.factors(), true);
    for (Addend key : List.of(form.kept(), form.folded())) {
      if (Factors.isDouble(key.value())) {
        call.requireModerateNumber(key.value());
      } else {
        call.requireBelow(key.value(), scope().literal(1), EXACT_IN_DOUBLE);
      }
    }
    if (Polynomials.readsTime(form.folded().value())) {
      call.requireFinite(form.folded().value(), keptTests);
    }
    RexNode key = asDouble(form.kept().value());
    SqlKind sign = form.kept().negated() == form.folded().negated() ? SqlKind.PLUS : SqlKind.MINUS;
    RexNode offset = scope().arithmetic(key.getType(), sign, scope().literal(0), key);
    Selection present = all.having(sources(argument, true));
    return List.of(
        present.guarded(scope().onlyIf(keptTests, offset)),
        present.guarded(form.slope(scope(), form.folded(), List.of())));
  }

  /** A decimal loses its point, and so no digits. */
  private RexNode asDouble(RexNode key) {
    int scale = Addend.scale(key.getType());
    RexNode digits = key;
    if (SqlTypeUtil.isDecimal(key.getType()) && scale > 0) {
      RexNode unit = scope().rex().makeExactLiteral(BigDecimal.TEN.pow(scale));
      digits =
          scope()
              .arithmetic(
                  scope().decimal(key.getType().getPrecision(), 0), SqlKind.TIMES, key, unit);
    }
    return scope().like(scope().literal(0), digits);
  }

  private List<RexNode> sources(RexNode argument, boolean folded) {
    return JoinScope.nullSources(argument).stream()
        .filter(source -> call.readsFolded(source) == folded && !call.pieces().isPresent(source))
        .toList();
  }

  private JoinScope scope() {
    return call.scope();
  }
}
