package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * A window of ROW_NUMBER, RANK and DENSE_RANK. If the data shows that a partition key is unique,
 * every rank is 1, and the rows stream through with no sort.
 *
 * @param limit the greatest RANK that the reader wants, if there is one
 * @param onesForFirstMatches whether the input is a top-k join, and the reader would do the same if
 *     all the matches of one left row had the rank 1. The key then need only have been unique in
 *     that join's left input.
 */
public record RankWindow(Window window, OptionalInt limit, boolean onesForFirstMatches)
    implements Operator {
  @Override
  public List<DataType> types() {
    return window.types();
  }

  @Override
  public Source open(Query query) {
    Source rows = window.input().open(query);
    List<SortKey> partitionKeys = window.partitionKeys();
    if (rows.estimatedRows() >= query.threshold(Threshold.STREAMED_RANK_ROWS)
        && partitionKeys.stream().map(key -> rows.facts(key.column())).anyMatch(this::isUnique)) {
      query.counters().note("unique key");
      return new Ones(query, rows);
    } else if (limit.isEmpty() || window.orderKeys().isEmpty()) {
      return window.over(query, rows);
    }
    RankFilter filter = new RankFilter(partitionKeys, window.orderKeys(), limit.getAsInt());
    return window.over(query, filter.over(query, rows, window.input().types().size()));
  }

  private boolean isUnique(ColumnFacts key) {
    return key.unique() || (onesForFirstMatches && key.uniqueInLeft());
  }

  private final class Ones extends StreamingSource {
    private final List<Integer> kept = window.keptColumns();

    Ones(Query query, Source rows) {
      super(query, rows);
    }

    @Override
    protected Stage newStage() {
      long[] ones = new long[Batch.MAX_ROWS];
      Arrays.fill(ones, 1);
      Column rank = Column.ofWords(ones, null);
      int width = kept.size() + window.functions().size();
      return batch -> {
        Column[] columns = Arrays.copyOf(batch.select(kept).columns(), width);
        Arrays.fill(columns, kept.size(), width, rank);
        return new Batch(batch.rows(), columns);
      };
    }

    @Override
    public ColumnFacts facts(int column) {
      return column < kept.size() ? input.facts(kept.get(column)) : ColumnFacts.UNKNOWN;
    }
  }
}
