package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.aggregate.SumOfPowers;
import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.JoinKind;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over a join, taken apart by side. For each row of the kept side, the rows of the
 * folded side that it matches are reduced to partials, from which its measures are put together.
 *
 * @param smaller the input that the planner expects to be smaller
 * @param folds the first has the join's own condition; the others add that of a FILTER or CASE
 * @param keys the group keys over a row of each side
 * @param needsFoldedRow whether an unmatched kept row adds nothing to any measure
 * @param countedAlone the preserved sides whose unmatched rows give a holistic measure a value
 * @param alone over an unmatched row of a preserved side: the kept keys, the folded keys, and the
 *     measures' arguments
 * @param splitDoubles over each side: the doubles that must be moderate for the plan to be right
 * @param splitDates over each side: the days since 1970 of dates that a sum subtracts, if any
 */
public record FoldPlan(
    JoinKind kind,
    Side smaller,
    Side kept,
    List<Fold> folds,
    Sides<Projection> keys,
    KeptTerms keptTerms,
    List<Measure> measures,
    boolean needsFoldedRow,
    List<Side> countedAlone,
    Sides<Projection> alone,
    Sides<Projection> splitDoubles,
    @Nullable Sides<Projection> splitDates)
    implements Serializable {

  /**
   * The factors and arguments that measures take from a kept row.
   *
   * @param projection over the row's first {@code width} columns, followed by the exposed partials
   * @param columns those of the row that the terms or the keys read
   */
  public record KeptTerms(
      Projection projection, int width, List<Integer> columns, List<Exposed> exposed)
      implements Serializable {}

  /** A column of a partial's state: a count, an extreme, or a value of a chosen row. */
  public record Exposed(int fold, int partial, int column) implements Serializable {}

  /**
   * Partials over the pairs that satisfy one of some disjoint matches.
   *
   * @param arguments over a folded row
   * @param partials in the first fold, the first counts the pairs
   */
  public record Fold(List<Match> branches, Projection arguments, List<Partial> partials)
      implements Serializable {
    List<AggregateFunction> functions() {
      return partials.stream().map(Partial::function).toList();
    }

    boolean isHolistic() {
      return !partials.stream().allMatch(Partial::merges);
    }

    /** The numbers of the holistic partials, in the sets that are computed together. */
    Collection<List<Integer>> holisticSets() {
      Map<List<Object>, List<Integer>> sets = new LinkedHashMap<>();
      for (int i = 0; i < partials.size(); i++) {
        Partial partial = partials.get(i);
        if (!partial.merges()) {
          List<Object> key = List.of(partial.requireHolistic().getClass(), partial.arguments);
          sets.computeIfAbsent(key, first -> new ArrayList<>()).add(i);
        }
      }
      return sets.values();
    }

    long slotBytes() {
      return functions().stream().mapToLong(AggregateFunction::slotBytes).sum();
    }

    List<DataType> stateTypes() {
      return partials.stream().flatMap(partial -> partial.function.stateTypes().stream()).toList();
    }
  }

  /**
   * An aggregate of some of a fold's arguments.
   *
   * @param holistic computes the function's states, if they cannot be folded layer by layer
   */
  public record Partial(
      AggregateFunction function, List<Integer> arguments, @Nullable HolisticFold holistic)
      implements Serializable {
    boolean merges() {
      return holistic == null;
    }

    HolisticFold requireHolistic() {
      return Objects.requireNonNull(holistic);
    }
  }

  /**
   * An aggregate of the query, whose state is the merge of its parts', which share no pair.
   *
   * @param aloneArguments outputs of {@link FoldPlan#alone}
   * @param quantile what the arguments are for, if the function merely picks a group's result
   */
  public record Measure(
      AggregateFunction function,
      List<Part> parts,
      List<Integer> aloneArguments,
      @Nullable OrderStatistic quantile)
      implements Serializable {
    /** Whether this is the very first partial, which counts all pairs. */
    boolean countsPairs() {
      return function.is(Trait.COUNTS) && parts.equals(List.of(new Product(0, 0, List.of())));
    }
  }

  /** A measure's state over some of the pairs. Factors and arguments are kept terms. */
  public sealed interface Part extends Serializable {}

  /** A partial, times some factors. */
  public record Product(int fold, int partial, List<Integer> factors) implements Part {}

  /**
   * The argument is a sum of products, times some factors.
   *
   * @param count the partial that counts the values
   * @param products of counts and sums, and of exact factors without their points
   */
  public record Polynomial(int fold, int count, List<Product> products, List<Integer> factors)
      implements Part {}

  /** The argument is an interval of so many days and microseconds. */
  public record Duration(Polynomial days, Polynomial micros) implements Part {}

  /** A partial of {@link SumOfPowers}, times the power that has this weight, key and rate. */
  public record Decayed(int fold, int partial, List<Integer> power) implements Part {}

  /** A partial of moments, with an offset and a slope for each of its arguments. */
  public record Shifted(int fold, int partial, List<Integer> terms) implements Part {}

  /** The arguments are kept terms, and count as many times as a partial says. */
  public record Repetition(int fold, int count, List<Integer> arguments) implements Part {}

  Side folded() {
    return kept.other();
  }

  /** The matches of all folds. */
  List<Match> matches() {
    return folds.stream().flatMap(fold -> fold.branches.stream()).toList();
  }

  /** Whether an unmatched kept row can leave like any other, with its empty partials. */
  boolean treatsUnmatchedAlike() {
    return needsFoldedRow && !hasFoldedKeys() && keptTerms.projection.types().isEmpty();
  }

  boolean hasFoldedKeys() {
    return !keys.get(folded()).types().isEmpty();
  }

  boolean isHolistic() {
    return folds.stream().anyMatch(Fold::isHolistic);
  }

  boolean hasQuantile() {
    return measures.stream().anyMatch(measure -> measure.quantile != null);
  }

  /** The {@linkplain HolisticFold#sharedColumns shared columns} of all the holistic partials. */
  List<Integer> sharedColumns() {
    return folds.stream()
        .flatMap(fold -> fold.partials.stream())
        .filter(partial -> !partial.merges())
        .flatMap(partial -> partial.requireHolistic().sharedColumns().stream())
        .distinct()
        .toList();
  }

  List<DataType> keyTypes() {
    List<DataType> types = new ArrayList<>(keys.get(kept).types());
    types.addAll(keys.get(folded()).types());
    return types;
  }
}
