package io.rangefold.benchmark;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.exec.Tuning;
import io.rangefold.runtime.range.Runs;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Times the ways of building a join's output, for one probe column and two build columns. The
 * threshold in {@link Runs} comes from it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class TakeBenchmark {
  private static final int BUILD_ROWS = 1 << 18;
  private static final int PROBE_ROWS = 32 * Batch.MAX_ROWS;

  /** The mean number of matches of a row that has any. */
  @Param({"1", "4", "32", "1000"})
  public int fanOut = 1;

  @Param({"1", "100"})
  public int percentMatching = 100;

  private final long[] probe = new long[PROBE_ROWS];
  private final long[][] build = new long[2][BUILD_ROWS];
  private final int[] starts = new int[PROBE_ROWS];
  private final int[] ends = new int[PROBE_ROWS];
  private final long[][] output = new long[3][Batch.MAX_ROWS];
  private final Runs copying = runs(Tuning.TakeMethod.RUNS);
  private final Runs gathering = runs(Tuning.TakeMethod.GATHER);
  private final Runs choosing = runs(Tuning.TakeMethod.AUTO);

  @Setup
  public void makeMatches() {
    SplittableRandom random = new SplittableRandom(1);
    for (int row = 0; row < PROBE_ROWS; row++) {
      int matches = fanOut - fanOut / 2 + random.nextInt(fanOut / 2 * 2 + 1);
      starts[row] = random.nextInt(BUILD_ROWS - matches);
      ends[row] = starts[row] + (random.nextInt(100) < percentMatching ? matches : 0);
    }
  }

  @Benchmark
  public long runCopies() {
    return take(copying);
  }

  @Benchmark
  public long gathers() {
    return take(gathering);
  }

  @Benchmark
  public long automatic() {
    return take(choosing);
  }

  /** A row at a time, for any number of columns, as an engine without takes does it. */
  @Benchmark
  public long appendEachRow() {
    int at = 0;
    for (int row = 0; row < PROBE_ROWS; row++) {
      for (int ordinal = starts[row]; ordinal < ends[row]; ordinal++) {
        for (int column = 0; column < output.length; column++) {
          output[column][at] = column == 0 ? probe[row] : build[column - 1][ordinal];
        }
        at = (at + 1) % Batch.MAX_ROWS;
      }
    }
    return output[2][0];
  }

  private long take(Runs runs) {
    for (int from = 0; from < PROBE_ROWS; from += Batch.MAX_ROWS) {
      runs.begin(starts, ends, from, from + Batch.MAX_ROWS);
      while (runs.next() > 0) {
        runs.ownerTake().apply(probe, output[0]);
        runs.ordinalTake().apply(build[0], output[1]);
        runs.ordinalTake().apply(build[1], output[2]);
      }
    }
    return output[2][0];
  }

  private static Runs runs(Tuning.TakeMethod method) {
    Tuning tuning = new Tuning(Batch.MAX_ROWS, method, Tuning.FoldMethod.AUTO, false);
    try (Query query = new Query(QueryOptions.defaults().withTuning(tuning), new Cancellation())) {
      return new Runs(query);
    }
  }
}
