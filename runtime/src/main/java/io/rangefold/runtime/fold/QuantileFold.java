package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeSelection;
import io.rangefold.runtime.range.Selections;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Quantiles of a value of the folded side. The layers become {@link GroupRanges}, from which one
 * {@link RangeSelection} answers all the quantiles of that value.
 *
 * <p>Where the folded side spills, its parts are ranges of values. One pass counts each group's
 * values, and a second finds each wanted index in the part that holds it.
 */
public record QuantileFold(QuantileCall call) implements HolisticFold {
  /** The keys of the values, their sort and their ranks. */
  private static final int BYTES_PER_VALUE = 52;

  /** A position's row, in its layer and in the sequence, its code twice, and the matrix. */
  private static final int BYTES_PER_POSITION = 28;

  private static final int BYTES_PER_RANGE = 24;
  private static final int BYTES_PER_GROUP = 32;

  /** A fraction, and the index, row and value of two selections. */
  private static final int BYTES_PER_QUANTILE = 64;

  /** In how many layers of a range tree a row has a pair, about. */
  private static final int TREE_LAYERS = 10;

  @Override
  public List<Integer> sharedColumns() {
    return call.shift() == null ? List.of() : call.shift().columns();
  }

  @Override
  public WorkingSet workingSet(FoldPlan.Fold fold, Side side, Side kept) {
    long copies = fold.branches().stream().mapToLong(match -> copies(match, kept)).sum();
    if (side != kept) {
      return WorkingSet.of(BYTES_PER_VALUE + copies * BYTES_PER_POSITION);
    }
    long quantiles =
        fold.partials().stream().filter(each -> each.holistic() instanceof QuantileFold).count();
    return WorkingSet.of(
        BYTES_PER_GROUP + copies * BYTES_PER_RANGE + quantiles * BYTES_PER_QUANTILE);
  }

  /** How many positions a folded row may have, and how many ranges a kept row. */
  private static long copies(Match match, Side kept) {
    int dimensions = match.dimensions().size();
    return dimensions > 1
        ? (long) Math.pow(TREE_LAYERS, dimensions - 1)
        : match.isOneLayerOrderedOn(kept.other()) ? 1 : 2;
  }

  @Override
  public void fold(HolisticInput input) {
    if (input.parts().size() == 1) {
      input.parts().get(0).visit(pairs -> foldWhole(input, pairs));
    } else {
      foldParts(input);
    }
  }

  private static void foldWhole(HolisticInput input, FoldPairs pairs) {
    GroupRanges ranges = GroupRanges.of(pairs, input.groups(), input.memory());
    RangeSelection selection = selection(input, pairs, ranges, input.memory());
    List<QuantileResults> results =
        results(input, ranges.sets().count(), selection.sizes(), ranges.owners());
    selection.select(wanted(results));
    for (int i = 0; i < results.size(); i++) {
      results.get(i).write(input.arguments(pairs).column(0), input.targets().get(i).slots());
    }
  }

  private static void foldParts(HolisticInput input) {
    int[] owners = input.memory().zeroedInts(input.groupCount());
    long[] sizes = sizes(input, input.groups(), input.groupCount(), owners);
    List<QuantileResults> results = results(input, input.groupCount(), sizes, owners);
    List<Selections> wanted = wanted(results);
    List<FoundValues> found =
        wanted.stream()
            .map(each -> new FoundValues(each, input.type(), input.groupCount(), input.memory()))
            .toList();
    forEachPart(
        input,
        input.groups(),
        owners,
        (values, selection) -> {
          selection.select(wanted);
          found.forEach(each -> each.keep(values));
          wanted.forEach(each -> add(selection.sizes(), -1, input.groupCount(), each.indexes()));
        });
    for (int i = 0, next = 0; i < results.size(); i++) {
      List<FoundValues> own = found.subList(next, next += results.get(i).wanted().size());
      results
          .get(i)
          .write(own.stream().map(FoundValues::finish).toList(), input.targets().get(i).slots());
    }
  }

  /** The number of values of each of so many groups, in all the parts. */
  static long[] sizes(HolisticInput input, @Nullable Labels groups, int count, int[] owners) {
    long[] sizes = input.memory().zeroedLongs(count);
    forEachPart(
        input, groups, owners, (values, selection) -> add(selection.sizes(), 1, count, sizes));
    return sizes;
  }

  private static void forEachPart(
      HolisticInput input,
      @Nullable Labels groups,
      int[] owners,
      BiConsumer<Column, RangeSelection> action) {
    for (HolisticInput.Part part : input.parts()) {
      part.visit(
          pairs -> {
            GroupRanges ranges = GroupRanges.byGroup(pairs, groups, owners, pairs.memory());
            action.accept(
                input.arguments(pairs).column(0), selection(input, pairs, ranges, pairs.memory()));
          });
    }
  }

  private static void add(long[] terms, int sign, int count, long[] totals) {
    for (int i = 0; i < count; i++) {
      totals[i] += sign * terms[i];
    }
  }

  private static RangeSelection selection(
      HolisticInput input, FoldPairs pairs, GroupRanges ranges, Reservation memory) {
    return new RangeSelection(
        input.query(),
        input.arguments(pairs),
        input.type(),
        ranges.sequence(),
        ranges.length(),
        ranges.sets(),
        memory);
  }

  private static List<QuantileResults> results(
      HolisticInput input, int groups, long[] sizes, int[] owners) {
    return input.targets().stream()
        .map(target -> ((QuantileFold) target.partial().requireHolistic()).call)
        .map(call -> new QuantileResults(input, call, groups, sizes, owners))
        .toList();
  }

  private static List<Selections> wanted(List<QuantileResults> results) {
    return results.stream().flatMap(each -> each.wanted().stream()).toList();
  }

  /** Copies of the values that some selections have found, which outlive their parts. */
  private static final class FoundValues {
    private final int[] rows;
    private final int groups;
    private final int[] places;
    private final ColumnBuilder values;
    private final Reservation text;

    FoundValues(Selections selections, DataType type, int groups, Reservation memory) {
      this.groups = groups;
      rows = selections.rows();
      places = memory.ints(groups);
      Arrays.fill(places, 0, groups, -1);
      values = new ColumnBuilder(type.layout(), groups, memory);
      text = memory.child();
    }

    /** Takes the answers from one part, and clears them for the next. */
    void keep(Column part) {
      for (int group = 0; group < groups; group++) {
        if (rows[group] >= 0) {
          places[group] = values.rows();
          values.add(part, rows[group]);
          rows[group] = -1;
        }
      }
      text.resize(values.textBytes());
    }

    /** Returns the values, of which the selections' rows now are. */
    Column finish() {
      System.arraycopy(places, 0, rows, 0, groups);
      return values.build();
    }
  }
}
