package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;
import java.util.List;

/** The ranks of rows whose partition key is unique. Each is the first, so the rows stream. */
final class SingleRowPartitions extends StreamingSource {
  private static final ColumnFacts FIRST = new ColumnFacts(1, 1, false, false);

  private final List<Integer> keptColumns;
  private final int ranks;

  SingleRowPartitions(Query query, Source input, List<Integer> keptColumns, int ranks) {
    super(query, input);
    this.keptColumns = keptColumns;
    this.ranks = ranks;
  }

  static boolean suit(Query query, Source rows, List<SortKey> partitionKeys) {
    return rows.estimatedRows() >= query.threshold(Threshold.STREAMED_RANK_ROWS)
        && partitionKeys.stream().anyMatch(key -> rows.facts(key.column()).unique());
  }

  @Override
  protected Stage newStage() {
    long[] ones = new long[Batch.MAX_ROWS];
    Arrays.fill(ones, 1);
    Column first = Column.ofWords(ones, null);
    return batch -> {
      int kept = keptColumns.size();
      Column[] columns = Arrays.copyOf(batch.select(keptColumns).columns(), kept + ranks);
      Arrays.fill(columns, kept, columns.length, first);
      return new Batch(batch.rows(), columns);
    };
  }

  @Override
  public ColumnFacts facts(int column) {
    return column < keptColumns.size() ? input.facts(keptColumns.get(column)) : FIRST;
  }
}
