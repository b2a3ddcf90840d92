package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.sort.LeastPrefixes;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the picks of one left piece into rows to be ranked: it evaluates their order, and drops
 * most of those that cannot be among their left row's first. A candidate has the number of its left
 * row, the number and the place of its right row, and the keys of the order.
 */
final class Candidates {
  static final int LEFT_ROW = 0;
  static final int RIGHT_ROW = 1;

  /** The partner that holds the right row in the high half, and the row there in the low. */
  static final int PLACE = 2;

  private static final int FIRST_KEY = 3;
  static final List<SortKey> BY_LEFT_ROW = List.of(SortKey.ascending(LEFT_ROW, DataType.BIGINT));

  /** A join in pieces leaves room for so many prefixes for each left row. */
  private static final int EXPECTED_PREFIXES = 8;

  private final Query query;
  private final TopKPlan plan;

  private final List<DataType> types;
  private final List<SortKey> keys = new ArrayList<>();
  private final Reservation memory;

  /** Threads share it, since no two have picks of the same left row at one time. */
  private final @Nullable LeastPrefixes least;

  Candidates(Query query, TopKPlan plan, int leftRows, Reservation memory) {
    this.query = query;
    this.plan = plan;
    this.memory = memory;

    types =
        Stream.of(Collections.nCopies(FIRST_KEY, DataType.BIGINT), plan.order().values().types())
            .flatMap(List::stream)
            .toList();
    plan.order().keys().forEach(key -> keys.add(key.withColumn(FIRST_KEY + key.column())));
    if (!plan.cutoff().withTies()) {
      keys.add(new SortKey(RIGHT_ROW, DataType.BIGINT, true, false));
    }
    int count = plan.cutoff().count();
    long prefixes = (long) leftRows * count;
    long room = query.grant().offer(Share.OPTIONAL) / Long.BYTES;
    boolean fits =
        count <= query.threshold(Threshold.RANK_FILTER_LIMIT)
            && prefixes <= Math.min(room, Integer.MAX_VALUE / 2);
    least = fits && !keys.isEmpty() ? new LeastPrefixes(count, memory) : null;
    if (least != null) {
      least.reserve(leftRows);
    }
  }

  static long expectedBytesPerRow(Cutoff cutoff) {
    return (long) Long.BYTES * Math.min(cutoff.count(), EXPECTED_PREFIXES);
  }

  List<DataType> types() {
    return types;
  }

  /** The order of a left row's candidates. */
  List<SortKey> keys() {
    return keys;
  }

  /**
   * Takes picks that have the first columns of a candidate, and then those that the order reads.
   *
   * @param few whether a layer gives no left row more than it keeps
   */
  Source of(Source picks, boolean few) {
    Source evaluated =
        new StreamingSource(query, picks) {
          @Override
          protected Stage newStage() {
            return new Evaluation();
          }
        };
    return few ? evaluated : new Shortlists(query, evaluated, types, keys, plan.cutoff(), memory);
  }

  private final class Evaluation implements Stage {
    private final Projection.Evaluator evaluator = plan.order().values().newEvaluator(query);
    private final RowOrder order = new RowOrder(keys);
    private final BatchBuffer buffer = new BatchBuffer(types.size());
    private final int[] leftRows = new int[Batch.MAX_ROWS];
    private final long[] prefixes = new long[Batch.MAX_ROWS];
    private final int[] kept = new int[Batch.MAX_ROWS];

    @Override
    public @Nullable Batch first(Batch picks) {
      int count = picks.rows();
      Column[] read = Arrays.copyOfRange(picks.columns(), FIRST_KEY, picks.width());
      Batch values = evaluator.evaluate(new Batch(count, read));
      Column[] columns = Arrays.copyOf(picks.columns(), types.size());
      System.arraycopy(values.columns(), 0, columns, FIRST_KEY, values.width());
      LeastPrefixes filter = least;
      if (filter == null) {
        return new Batch(count, columns);
      }
      readRows(columns[LEFT_ROW], count, leftRows);
      NoInline.run(() -> order.writePrefixes(columns, count, prefixes));
      int left = NoInline.count(() -> filter.select(leftRows, prefixes, count, kept));
      return left == 0 ? null : buffer.gather(columns, kept, left);
    }
  }

  static void readRows(Column numbers, int count, int[] rows) {
    long[] words = numbers.words();
    for (int i = 0; i < count; i++) {
      rows[i] = (int) words[i];
    }
  }
}
