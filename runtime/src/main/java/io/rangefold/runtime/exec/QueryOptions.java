package io.rangefold.runtime.exec;

import io.rangefold.runtime.memory.MemoryPool;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The settings under which a query runs. */
public record QueryOptions(
    int threads, MemoryPool memory, Path tempDirectory, ZoneId timeZone, Tuning tuning) {
  public static QueryOptions defaults() {
    return new QueryOptions(
        Runtime.getRuntime().availableProcessors(),
        MemoryPool.SHARED,
        Path.of(System.getProperty("java.io.tmpdir")),
        ZoneOffset.UTC,
        Tuning.DEFAULT);
  }

  public QueryOptions withThreads(int count) {
    return new QueryOptions(count, memory, tempDirectory, timeZone, tuning);
  }

  public QueryOptions withTuning(Tuning overrides) {
    return new QueryOptions(threads, memory, tempDirectory, timeZone, overrides);
  }
}
