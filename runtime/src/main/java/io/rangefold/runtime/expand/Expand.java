package io.rangefold.runtime.expand;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * Repeats each row once for each value of its generators. Several generators run side by side, and
 * those that end first give NULL.
 *
 * <pre>
 * a | [7, 8]   =>   a | 7 | 1
 * b | []            a | 8 | 2
 * </pre>
 *
 * Rows keep their order. However many values a row has, they are made a batch at a time. Threads
 * share the rows of a large input, and the values of a small one.
 *
 * @param padded whether a row without values is kept, with NULL for its values and their position
 */
public record Expand(
    Operator input, List<Generator> generators, boolean padded, List<Output> outputs)
    implements Operator {

  /** A guess at the values of a row, for as long as none has been seen. */
  private static final double VALUES_PER_ROW = 4;

  /** A column of the result. */
  public sealed interface Output {}

  /** A column of the input. */
  public record Repeated(int column) implements Output {}

  /**
   * A generator's values, or a field of them, which is then read without copying the others.
   *
   * @param path the places of the fields that lead to it; empty for the whole value
   */
  public record Generated(int generator, List<Integer> path) implements Output {}

  /** The position of the values within their row, from 1. */
  public record Position() implements Output {}

  @Override
  public List<DataType> types() {
    return outputs.stream().map(this::typeOf).toList();
  }

  private DataType typeOf(Output output) {
    if (output instanceof Generated values) {
      return generators.get(values.generator).typeAt(values.path);
    }
    return output instanceof Repeated kept ? input.types().get(kept.column) : DataType.BIGINT;
  }

  @Override
  public Source open(Query query) {
    Source rows = input.open(query);
    long few = (long) query.threads() * query.threshold(Threshold.SPLIT_EXPAND_ROWS);
    if (query.threads() > 1 && rows.estimatedRows() <= few) {
      query.counters().note("split by values");
      return new SplitExpansion(this, query, rows);
    }
    return new Streamed(query, rows);
  }

  /** What is known of each output. */
  List<ColumnFacts> facts(Source rows) {
    return outputs.stream()
        .map(
            output ->
                output instanceof Repeated kept
                    ? rows.facts(kept.column).repeated()
                    : ColumnFacts.UNKNOWN)
        .toList();
  }

  /** Each thread expands the morsels that it reads. */
  private final class Streamed extends StreamingSource {
    private final List<ColumnFacts> facts;
    private final Reservation memory;

    Streamed(Query query, Source rows) {
      super(query, rows);
      memory = query.memory().child();
      facts = Expand.this.facts(rows);
    }

    @Override
    protected Stage newStage() {
      return new ExpandStage(Expand.this, query, memory);
    }

    @Override
    public long estimatedRows() {
      return (long) (VALUES_PER_ROW * input.estimatedRows());
    }

    @Override
    public ColumnFacts facts(int column) {
      return facts.get(column);
    }

    @Override
    public void addDynamicFilter(int column, DynamicFilter filter) {
      if (outputs.get(column) instanceof Repeated kept) {
        input.addDynamicFilter(kept.column, filter);
      }
    }

    @Override
    public void close() {
      super.close();
      memory.close();
    }
  }
}
