package io.rangefold.runtime.expand;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Repeats each row once for each value of its generators. Several generators run side by side, and
 * those that end first give NULL. The input's columns are followed by one for each generator, and
 * then by the position of the values, from 1.
 *
 * <pre>
 * a | [7, 8]   =>   a | [7, 8] | 7 | 1
 * b | []            a | [7, 8] | 8 | 2
 * </pre>
 *
 * Rows keep their order. The operator holds one batch for each thread, however many values a row
 * has. Threads share the rows of a large input, and the values of a small one.
 *
 * @param padded whether a row without values is kept, with NULL in all the new columns
 * @param outputs the columns to give; no other is computed
 */
public record Expand(
    Operator input, List<Generator> generators, boolean padded, List<Integer> outputs)
    implements Operator {

  /** A guess at the values of a row, for as long as none has been seen. */
  private static final double VALUES_PER_ROW = 4;

  @Override
  public List<DataType> types() {
    List<DataType> all = new ArrayList<>(input.types());
    generators.forEach(generator -> all.add(generator.type()));
    all.add(DataType.BIGINT);
    return outputs.stream().map(all::get).toList();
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
    int width = input.types().size();
    return outputs.stream()
        .map(column -> column < width ? rows.facts(column).repeated() : ColumnFacts.UNKNOWN)
        .toList();
  }

  /** Each thread expands the morsels that it reads. */
  private final class Streamed extends StreamingSource {
    private final int width = Expand.this.input.types().size();
    private final List<ColumnFacts> facts;

    Streamed(Query query, Source rows) {
      super(query, rows);
      facts = Expand.this.facts(rows);
    }

    @Override
    protected Stage newStage() {
      return new Expander(Expand.this, query);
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
      if (outputs.get(column) < width) {
        input.addDynamicFilter(outputs.get(column), filter);
      }
    }
  }
}
