package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** A {@link Quantile} at each of a list of fractions. A NULL fraction gives a NULL element. */
record QuantileList(Quantile quantile) implements OrderStatistic {
  private static final NestedCodec FRACTIONS = new NestedCodec(Quantile.FRACTIONS);

  @Override
  public DataType resultType() {
    return DataType.list(quantile.resultType());
  }

  @Override
  public List<DataType> valueTypes() {
    return quantile.valueTypes();
  }

  @Override
  public Supplier<Evaluator> bind(Query query, Relation arguments, Reservation memory) {
    Supplier<RankedRun> runs = RankedRun.over(query, arguments, valueTypes(), memory);
    NestedCodec element = new NestedCodec(quantile.resultType());
    Column values = arguments.column(0);
    Column parameters = arguments.column(1);
    return () -> {
      RankedRun run = runs.get();
      Text fractions = new Text();
      Text list = new Text(memory);
      return (rows, from, to, results) -> {
        int size = run.load(rows, from, to);
        if (size == 0 || parameters.isNull(rows[from])) {
          results.addNull();
          return;
        }
        double[] places = new double[view(parameters, rows[from], fractions)];
        for (int i = 0; i < places.length; i++) {
          places[i] = quantile.place(Quantile.check(fraction(fractions, i)), size);
        }
        int[] indexes = neighbours(places);
        Column found =
            read(values, fractions, places, indexes, run.rowsAt(indexes, rows, from, to));
        list.clear();
        for (int i = 0; i < places.length; i++) {
          element.append(found, i, list);
        }
        results.addBytes(list.bytes(), list.start(), list.end());
      };
    };
  }

  /** The indexes on either side of some places, ascending and without repetitions. */
  private static int[] neighbours(double[] places) {
    int[] indexes = new int[2 * places.length];
    for (int i = 0; i < places.length; i++) {
      indexes[2 * i] = (int) places[i];
      indexes[2 * i + 1] = (int) Math.ceil(places[i]);
    }
    Arrays.sort(indexes);
    int count = 0;
    for (int index : indexes) {
      if (count == 0 || index != indexes[count - 1]) {
        indexes[count++] = index;
      }
    }
    return Arrays.copyOf(indexes, count);
  }

  /** The result at each place, given the row at each of its neighbours. */
  private Column read(Column values, Text fractions, double[] places, int[] indexes, int[] rows) {
    ColumnBuilder found = new ColumnBuilder(quantile.resultType().layout(), places.length);
    for (int i = 0; i < places.length; i++) {
      if (isNull(fractions, i)) {
        found.addNull();
      } else {
        int lower = Arrays.binarySearch(indexes, (int) places[i]);
        int upper = places[i] > indexes[lower] ? lower + 1 : lower;
        quantile.add(values, rows[lower], rows[upper], places[i], found);
      }
    }
    return found.build();
  }

  @Override
  public Places places(Query query, Sets sets, Reservation memory) {
    return new ListPlaces(query, sets, memory);
  }

  /** Views one row's list of fractions, which is empty for a NULL, and returns its length. */
  private static int view(Column parameters, int row, Text fractions) {
    return FRACTIONS.count(
        parameters.isNull(row)
            ? fractions.clear()
            : fractions.view(parameters.dictionary(), parameters.words()[row]));
  }

  private static boolean isNull(Text fractions, int index) {
    int at = FRACTIONS.locate(fractions, index);
    return at == fractions.end() || NestedCodec.isNull(fractions.bytes(), at);
  }

  /** It is 0 where the list has none. */
  private static double fraction(Text fractions, int index) {
    return isNull(fractions, index)
        ? 0
        : Double.longBitsToDouble(
            FRACTIONS.part(0).word(fractions.bytes(), FRACTIONS.locate(fractions, index)));
  }

  /** The places of one quantile for each element. The first also tells which sets have a value. */
  private final class ListPlaces implements Places {
    private final Column parameters;
    private final List<Places> elements = new ArrayList<>();

    ListPlaces(Query query, Sets sets, Reservation memory) {
      parameters = Objects.requireNonNull(sets.parameters());
      Text fractions = new Text();
      int longest = 1;
      for (int set = 0; set < sets.count(); set++) {
        longest = Math.max(longest, view(parameters, set, fractions));
      }
      for (int i = 0; i < longest; i++) {
        long[] words = memory.longs(sets.count());
        int index = i;
        query.parallelRanges(sets.count(), (from, to) -> extract(index, from, to, words));
        Sets own =
            new Sets(sets.count(), sets.sizes(), Column.ofWords(words, null), sets.reversed());
        elements.add(quantile.places(query, own, memory));
      }
    }

    private void extract(int index, int from, int to, long[] words) {
      Text fractions = new Text();
      for (int set = from; set < to; set++) {
        view(parameters, set, fractions);
        words[set] = Double.doubleToRawLongBits(fraction(fractions, index));
      }
    }

    @Override
    public List<Selections> wanted() {
      return elements.stream().flatMap(element -> element.wanted().stream()).toList();
    }

    @Override
    public Column results(Values values, int[] sets, int count, Reservation lists) {
      Column[] found = new Column[elements.size()];
      for (int i = 0; i < found.length; i++) {
        int first = i * elements.get(i).wanted().size();
        Values own = (selection, rows, of, n) -> values.read(first + selection, rows, of, n);
        found[i] = elements.get(i).results(own, sets, count, lists);
      }
      return assemble(found, sets, count, lists);
    }

    private Column assemble(Column[] found, int[] sets, int count, Reservation lists) {
      NestedCodec element = new NestedCodec(quantile.resultType());
      ColumnBuilder results = new ColumnBuilder(resultType().layout(), count);
      Text fractions = new Text();
      Text list = new Text();
      for (int row = 0; row < count; row++) {
        if (found[0].isNull(row) || parameters.isNull(sets[row])) {
          results.addNull();
          continue;
        }
        list.clear();
        for (int i = 0, length = view(parameters, sets[row], fractions); i < length; i++) {
          if (isNull(fractions, i)) {
            element.appendNull(list);
          } else {
            element.append(found[i], row, list);
          }
        }
        results.addBytes(list.bytes(), list.start(), list.end());
        lists.resize(results.textBytes());
      }
      return results.build();
    }
  }
}
