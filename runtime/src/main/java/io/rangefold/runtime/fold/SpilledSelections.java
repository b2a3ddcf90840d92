package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/** The selections of some quantiles, from values that are read in parts, in ascending order. */
final class SpilledSelections {
  private final List<QuantileResults> results;
  private final List<Selections> wanted;
  private final List<FoundValues> found;
  private final int groups;

  SpilledSelections(
      List<QuantileResults> results, List<DataType> types, int groups, Reservation memory) {
    this.results = results;
    this.groups = groups;
    wanted = QuantileResults.wanted(results);
    found = wanted.stream().map(each -> new FoundValues(each, types, groups, memory)).toList();
  }

  /** Their indexes count from the start of the current part. */
  List<Selections> wanted() {
    return wanted;
  }

  /** Copies the values that have been found in the current part. */
  void keep(Relation values) {
    found.forEach(each -> each.keep(values));
  }

  /** Moves past a part, given how many values each group has in it. */
  void advance(long[] sizes) {
    for (Selections each : wanted) {
      for (int group = 0; group < groups; group++) {
        each.indexes()[group] -= sizes[group];
      }
    }
  }

  /** Gives each target its quantile, after the last part. */
  void write(List<HolisticInput.Target> targets) {
    int first = 0;
    for (int i = 0; i < results.size(); i++) {
      int end = first + results.get(i).wanted().size();
      List<Relation> values = found.subList(first, end).stream().map(FoundValues::finish).toList();
      results.get(i).write(values, targets.get(i).slots());
      first = end;
    }
  }

  /** Copies of the values that some selections have found, which outlive their parts. */
  private static final class FoundValues {
    private final int[] rows;
    private final int answers;
    private final int[] places;
    private final List<ColumnBuilder> values;
    private final Reservation text;

    FoundValues(Selections selections, List<DataType> types, int groups, Reservation memory) {
      answers = selections.first(groups);
      rows = selections.rows();
      places = memory.ints(answers);
      Arrays.fill(places, 0, answers, -1);
      values =
          types.stream().map(type -> new ColumnBuilder(type.layout(), answers, memory)).toList();
      text = memory.child();
    }

    /** Takes the answers from one part, and clears them for the next. */
    void keep(Relation part) {
      for (int answer = 0; answer < answers; answer++) {
        if (rows[answer] >= 0) {
          places[answer] = values.get(0).rows();
          for (int i = 0; i < values.size(); i++) {
            values.get(i).add(part.column(i), rows[answer]);
          }
          rows[answer] = -1;
        }
      }
      text.resize(values.stream().mapToLong(ColumnBuilder::textBytes).sum());
    }

    /** Returns the values, of which the selections' rows now are. */
    Relation finish() {
      System.arraycopy(places, 0, rows, 0, answers);
      return new Relation(
          values.get(0).rows(), values.stream().map(ColumnBuilder::build).toArray(Column[]::new));
    }
  }
}
