package io.rangefold.lowering;

import static io.rangefold.lowering.BranchLowering.placeOf;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.fold.Folding;
import io.rangefold.planner.fold.PartialFunction;
import io.rangefold.planner.fold.RangeAggregateJoin;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.aggregate.SumOfPowers;
import io.rangefold.runtime.aggregate.SumOfProducts;
import io.rangefold.runtime.description.FoldDescription;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.fold.DistinctFold;
import io.rangefold.runtime.fold.FoldPlan;
import io.rangefold.runtime.fold.RangeAggregateJoinOperator;
import io.rangefold.runtime.join.JoinKind;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Describes an aggregate that is folded into its join. */
final class FoldLowering {
  private final RangeAggregateJoin node;
  private final ExpressionHost host;
  private final Folding folding;
  private final BranchLowering branches;
  private final Side kept;
  private final List<RexNode> keptTerms = new ArrayList<>();

  /** The keys and then the arguments of the measures, over a pair or an unmatched row. */
  private final List<RexNode> aloneTerms;

  FoldLowering(RangeAggregateJoin node, ExpressionHost host) {
    this.node = node;
    this.host = host;
    folding = node.folding();
    branches = new BranchLowering(node, host);
    kept = BranchLowering.side(folding.kept());
    aloneTerms = Expressions.concat(grouped(folding.keptKeys()), grouped(folding.foldedKeys()));
  }

  FoldDescription lower() {
    JoinKind kind = PairLowering.kind(node.join().getJoinType());
    List<FoldPlan.Fold> folds = folding.pairSets().stream().map(this::fold).toList();
    List<FoldPlan.Measure> measures = folding.measures().stream().map(this::measure).toList();

    FoldPlan plan =
        new FoldPlan(
            kind,
            BranchLowering.side(node.join().method().build()),
            kept,
            folds,
            Sides.of(
                kept,
                branches.projection(kept, grouped(folding.keptKeys())),
                branches.projection(kept.other(), grouped(folding.foldedKeys()))),
            keptTerms(),
            measures,
            folding.needsFoldedRow(),
            folding.countedAlone().stream().map(BranchLowering::side).toList(),
            Sides.of(
                side ->
                    branches.projection(side, kind.keepsUnmatched(side) ? aloneTerms : List.of())),
            bySide(folding.split().doubles().stream().map(this::orNull).toList()),
            folding.split().dates().isEmpty() ? null : bySide(folding.split().dates()));
    RelMetadataQuery metadata = node.getCluster().getMetadataQuery();
    double smaller =
        Math.min(metadata.getRowCount(node.getLeft()), metadata.getRowCount(node.getRight()));
    boolean needsPairs = RangeAggregateJoinOperator.needsAlternative(plan, smaller);
    return new FoldDescription(
        branches.columns(), plan, needsPairs ? pairs() : null, swapped(), split());
  }

  /** A value, or NULL where it fails. The fold itself raises that error, if the row has a match. */
  private RexNode orNull(RexNode value) {
    JoinScope scope = branches.scope();
    RexNode missing = host.unlessFails(scope.call(SqlStdOperatorTable.IS_NULL, value));
    return Risk.isSafe(value)
        ? value
        : scope.onlyIf(List.of(scope.call(SqlStdOperatorTable.NOT, missing)), value);
  }

  private FoldDescription.@Nullable Variant swapped() {
    RangeAggregateJoin other = node.variants().swapped();
    return other == null ? null : variant(other);
  }

  private FoldDescription.@Nullable Split split() {
    List<RangeAggregateJoin> parts = node.variants().split();
    return parts.isEmpty()
        ? null
        : new FoldDescription.Split(variant(parts.get(0)), variant(parts.get(1)));
  }

  /** Another fold with this one's columns, which are NULL for the calls that it lacks. */
  private FoldDescription.Variant variant(RangeAggregateJoin other) {
    List<RexNode> keys = other.folding().keys();
    List<AggregateCall> calls =
        other.folding().measures().stream().map(Folding.Measure::call).toList();
    List<RexNode> outputs = new ArrayList<>();
    for (RexNode key : folding.keys()) {
      outputs.add(RexInputRef.of(keys.indexOf(key), other.getRowType()));
    }
    for (Folding.Measure measure : folding.measures()) {
      int call = calls.indexOf(measure.call());
      outputs.add(
          call < 0
              ? branches.scope().rex().makeNullLiteral(measure.call().getType())
              : RexInputRef.of(keys.size() + call, other.getRowType()));
    }
    return new FoldDescription.Variant(
        new FoldLowering(other, host).lower(), host.projection(outputs));
  }

  private Sides<Projection> bySide(List<RexNode> terms) {
    return Sides.of(
        side ->
            branches.projection(
                side,
                terms.stream()
                    .filter(term -> BranchLowering.side(branches.scope().sideOf(term)) == side)
                    .toList()));
  }

  private FoldPlan.Fold fold(Folding.PairSet fold) {
    List<RexNode> arguments = new ArrayList<>();
    List<FoldPlan.Partial> partials = new ArrayList<>();
    for (Folding.Partial partial : fold.partials()) {
      List<RexNode> own = partial.distinct() ? grouped(partial.arguments()) : partial.arguments();
      if (partial.quantile() != null) {
        partials.add(
            new QuantileLowering(host, branches, kept)
                .partial(partial.quantile(), own, placesOf(own, arguments)));
        continue;
      }
      AggregateFunction function = function(partial.function(), own, partial.type());
      partials.add(
          new FoldPlan.Partial(
              function, placesOf(own, arguments), partial.distinct() ? new DistinctFold() : null));
    }
    return new FoldPlan.Fold(
        fold.branches().stream().map(branch -> branches.match(branch, true)).toList(),
        branches.projection(kept.other(), arguments),
        partials);
  }

  private FoldPlan.Measure measure(Folding.Measure measure) {
    List<FoldPlan.Part> parts = measure.parts().stream().map(this::part).toList();
    AggregateCall call = measure.call();
    boolean distinct = call.isDistinct() && !AggregateTrait.IDEMPOTENT.holdsFor(call);
    List<RexNode> arguments = distinct ? grouped(measure.arguments()) : measure.arguments();
    OrderStatistic quantile =
        AggregateTrait.QUANTILE.holdsFor(call)
            ? host.quantile(
                call, arguments.stream().map(each -> host.type(each.getType())).toList())
            : null;
    AggregateFunction function =
        quantile != null
            ? Choice.anyValue(quantile.resultType())
            : function(call.getAggregation(), arguments, call.getType());
    return new FoldPlan.Measure(function, parts, placesOf(arguments, aloneTerms), quantile);
  }

  private FoldPlan.Part part(Folding.Part part) {
    if (part instanceof Folding.Product product) {
      return product(product);
    } else if (part instanceof Folding.Polynomial sum) {
      return polynomial(sum);
    } else if (part instanceof Folding.Duration duration) {
      return new FoldPlan.Duration(polynomial(duration.days()), polynomial(duration.micros()));
    } else if (part instanceof Folding.Shifted shifted) {
      return new FoldPlan.Shifted(
          shifted.pairSet(), shifted.partial(), placesOf(shifted.terms(), keptTerms));
    } else if (part instanceof Folding.Decayed decayed) {
      return new FoldPlan.Decayed(
          decayed.pairSet(), decayed.partial(), placesOf(decayed.power(), keptTerms));
    }
    Folding.Repetition repetition = (Folding.Repetition) part;
    return new FoldPlan.Repetition(
        repetition.pairSet(), repetition.count(), placesOf(repetition.arguments(), keptTerms));
  }

  private FoldPlan.Polynomial polynomial(Folding.Polynomial sum) {
    return new FoldPlan.Polynomial(
        sum.pairSet(),
        sum.count(),
        sum.products().stream().map(this::product).toList(),
        placesOf(sum.factors(), keptTerms));
  }

  private FoldPlan.Product product(Folding.Product product) {
    return new FoldPlan.Product(
        product.pairSet(), product.partial(), placesOf(product.factors(), keptTerms));
  }

  /** The terms run over the kept row's own fields, followed by the exposed partials. */
  private FoldPlan.KeptTerms keptTerms() {
    int first = kept == Side.LEFT ? 0 : branches.scope().leftWidth();
    int pairWidth =
        branches.row(Side.LEFT).getFieldCount() + branches.row(Side.RIGHT).getFieldCount();
    int width = branches.row(kept).getFieldCount();
    IntUnaryOperator newIndex = index -> index - (index < pairWidth ? first : pairWidth - width);
    List<Integer> read =
        Expressions.columns(
                Expressions.renumber(Expressions.concat(folding.keptKeys(), keptTerms), newIndex))
            .asList();
    return new FoldPlan.KeptTerms(
        host.projection(Expressions.renumber(keptTerms, newIndex)),
        width,
        read.stream().filter(column -> column < width).toList(),
        folding.exposed().stream()
            .map(
                exposed ->
                    new FoldPlan.Exposed(exposed.pairSet(), exposed.partial(), exposed.column()))
            .toList());
  }

  private FoldDescription.Pairs pairs() {
    Narrowed terms = Narrowed.of(aloneTerms);
    return new FoldDescription.Pairs(
        new PairLowering(node.join(), host).lower(terms.fields()),
        host.projection(terms.expressions()));
  }

  private List<RexNode> grouped(List<RexNode> keys) {
    return keys.stream().map(host::grouped).toList();
  }

  private static List<Integer> placesOf(List<RexNode> wanted, List<RexNode> expressions) {
    return wanted.stream().map(expression -> placeOf(expression, expressions)).toList();
  }

  private AggregateFunction function(
      SqlAggFunction operator, List<RexNode> arguments, RelDataType type) {
    List<DataType> types =
        arguments.stream().map(argument -> host.type(argument.getType())).toList();
    if (operator.equals(PartialFunction.SUM_OF_PRODUCTS)) {
      return new SumOfProducts(types.size() > 1 ? types.get(1) : null);
    } else if (operator.equals(PartialFunction.SUM_OF_POWERS)) {
      return new SumOfPowers(types.get(1));
    }
    return host.aggregate(operator, types, type);
  }
}
