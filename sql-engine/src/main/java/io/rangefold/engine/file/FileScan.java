package io.rangefold.engine.file;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.FilteredScan;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file as a part of a table: it widens the file's columns to the table's types, and adds
 * those that are the same in all its rows.
 *
 * @param input the file's own scan of the stored columns
 */
record FileScan(Operator input, List<Origin> origins) implements Operator {
  private static final int[] FIRST_ROW = new int[Batch.MAX_ROWS];

  /** Where one of the table's columns comes from. */
  sealed interface Origin {
    DataType type();
  }

  /** A boxed value, such as that of a partition, or the NULL of a column that the file lacks. */
  record Constant(DataType type, @Nullable Object value) implements Origin {}

  /** A column of the file, with the way to explain a value that cannot be widened. */
  record Decoded(
      DataType type, MatchedColumns.Stored stored, UnaryOperator<RangefoldException> explain)
      implements Origin {
    boolean isAsStored() {
      return Widening.hasSameWords(stored.type(), type);
    }
  }

  /** A value that is computed from a whole nested one. */
  record Computed(Origin whole, Extraction extraction) implements Origin {
    @Override
    public DataType type() {
      return extraction.type();
    }
  }

  /**
   * Leaves to a file the extractions that it can make, and has the others computed above it.
   *
   * @param first the table's column of the first extraction
   * @param origins has for each extraction the origin of its nested column, which is replaced
   * @return the file to scan
   */
  static Dataset extract(
      Query query,
      Dataset file,
      List<Extraction> extractions,
      int first,
      Map<Integer, Origin> origins) {
    Map<Integer, Extraction> own = new LinkedHashMap<>();
    for (int i = 0; i < extractions.size(); i++) {
      Extraction extraction = extractions.get(i);
      Origin whole = Objects.requireNonNull(origins.get(first + i));
      if (whole instanceof Decoded column
          && column.isAsStored()
          && file.extracts(extraction.from(column.stored.place()))) {
        own.put(first + i, extraction.from(column.stored.place()));
      } else {
        origins.put(first + i, new Computed(whole, extraction));
      }
    }
    if (own.isEmpty()) {
      return file;
    }
    query.counters().note("parts of nested values");
    Dataset extended = file.with(List.copyOf(own.values()));
    int place = file.paths().size();
    for (int column : own.keySet()) {
      MatchedColumns.Stored stored = new MatchedColumns.Stored(extended, place++);
      origins.put(column, new Decoded(stored.type(), stored, UnaryOperator.identity()));
    }
    return extended;
  }

  /**
   * Leaves to the file the filters that it can test on its own columns, and tests the rest above
   * it.
   *
   * @param origins by the table's column, for each that is read or has a hint
   */
  static Operator of(
      Dataset file,
      Map<Integer, Origin> origins,
      List<Integer> columns,
      List<ColumnBound> hints,
      List<ScanFilter> filters) {
    List<ScanFilter> pushed = new ArrayList<>();
    List<ScanFilter> kept = new ArrayList<>();
    for (ScanFilter filter : filters) {
      List<Origin> inputs = filter.columns().stream().map(origins::get).toList();
      if (inputs.stream().allMatch(FileScan::isAsStored) && (kept.isEmpty() || filter.movable())) {
        pushed.add(new ScanFilter(places(inputs), filter.condition(), filter.movable()));
      } else {
        kept.add(filter);
      }
    }
    List<Integer> read = kept.isEmpty() ? columns : ScanFilter.columnsRead(columns, kept);
    List<Origin> outputs = read.stream().map(origins::get).toList();
    Operator stored = file.scan(places(outputs), narrow(hints, origins), pushed);
    Operator widened =
        outputs.stream().allMatch(FileScan::isAsStored) ? stored : new FileScan(stored, outputs);
    return kept.isEmpty() ? widened : new FilteredScan(widened, read, columns, kept);
  }

  @Override
  public List<DataType> types() {
    return origins.stream().map(Origin::type).toList();
  }

  @Override
  public Source open(Query query) {
    return new Widened(query, input.open(query));
  }

  private static boolean isAsStored(Origin origin) {
    return origin instanceof Decoded decoded && decoded.isAsStored();
  }

  private static List<Integer> places(List<Origin> origins) {
    return origins.stream()
        .map(FileScan::read)
        .filter(Decoded.class::isInstance)
        .map(origin -> ((Decoded) origin).stored.place())
        .toList();
  }

  /** What has to be read for a column. */
  private static Origin read(Origin origin) {
    return origin instanceof Computed computed ? computed.whole : origin;
  }

  /** The hints in the file's own terms. A bound that its type does not have is left out. */
  private static List<ColumnBound> narrow(List<ColumnBound> hints, Map<Integer, Origin> origins) {
    List<ColumnBound> narrowed = new ArrayList<>();
    for (ColumnBound hint : hints) {
      if (origins.get(hint.column()) instanceof Decoded column) {
        narrowed.add(
            new ColumnBound(
                column.stored.place(), narrow(hint.lower(), column), narrow(hint.upper(), column)));
      }
    }
    return narrowed;
  }

  private static @Nullable Object narrow(@Nullable Object bound, Decoded column) {
    DataType own = column.stored.type();
    if (bound == null || own.equals(column.type)) {
      return bound;
    }
    return own.hasDictionary() || column.type.hasDictionary() || !Widening.fits(own, column.type)
        ? null
        : Widening.exactly(bound, column.type, own);
  }

  private final class Widened extends StreamingSource {
    /** The place of each stored column in the input. */
    private final int[] inputs = new int[origins.size()];

    private boolean ruledOut;

    Widened(Query query, Source input) {
      super(query, input);
      for (int i = 1; i < inputs.length; i++) {
        inputs[i] = inputs[i - 1] + (read(origins.get(i - 1)) instanceof Decoded ? 1 : 0);
      }
    }

    @Override
    public Cursor newCursor() {
      return ruledOut ? ConstantRows.empty(types()).open(query).newCursor() : super.newCursor();
    }

    @Override
    public ColumnFacts facts(int column) {
      Origin origin = origins.get(column);
      if (origin instanceof Constant constant
          && constant.value != null
          && constant.type.isIntegerWord()) {
        long word = Values.word(constant.type, constant.value);
        return new ColumnFacts(word, word, false, false);
      }
      return isAsStored(origin) ? input.facts(inputs[column]) : ColumnFacts.UNKNOWN;
    }

    @Override
    public void addDynamicFilter(int column, DynamicFilter filter) {
      ColumnFacts known = facts(column);
      if (isAsStored(origins.get(column))) {
        input.addDynamicFilter(inputs[column], filter);
      } else if (known.min() == known.max()) {
        ruledOut |= filter.select(new long[] {known.min()}, 1, new int[2]) == 0;
      }
    }

    @Override
    protected Stage newStage() {
      List<Function<Batch, Column>> makers =
          IntStream.range(0, inputs.length)
              .mapToObj(i -> maker(origins.get(i), inputs[i]))
              .toList();
      return batch -> {
        Column[] columns = new Column[makers.size()];
        Arrays.setAll(columns, i -> makers.get(i).apply(batch));
        return new Batch(batch.rows(), columns);
      };
    }

    private Function<Batch, Column> maker(Origin origin, int place) {
      if (origin instanceof Computed computed) {
        Function<Batch, Column> whole = maker(computed.whole, place);
        Projection.Evaluator evaluator = computed.extraction.fromWhole().newEvaluator(query);
        return batch ->
            evaluator
                .evaluate(new Batch(batch.rows(), new Column[] {whole.apply(batch)}))
                .column(0);
      } else if (origin instanceof Constant constant) {
        Column value = Values.column(constant.type, constant.value);
        Column repeated = new ColumnBuffer().gather(value, FIRST_ROW, Batch.MAX_ROWS);
        return batch -> repeated;
      }
      Decoded decoded = (Decoded) origin;
      Widening.Converter converter = Widening.converter(decoded.stored.type(), decoded.type);
      return batch -> {
        try {
          return converter.convert(batch.column(place), batch.rows());
        } catch (RangefoldException e) {
          throw e.code().isDataError() ? decoded.explain.apply(e) : e;
        }
      };
    }
  }
}
