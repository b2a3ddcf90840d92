package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.NumberedSource;
import java.util.List;
import java.util.function.Supplier;

/** A window's input in the order of its partition and sort keys, in memory or on disk. */
interface SortedRows {
  int rows();

  /** Whether each fetch reads a file, so that the order of fetches matters. */
  boolean areOnDisk();

  /** The first row of each partition. */
  Marks partitions();

  /** The first row of each group of peers. */
  Marks peers();

  /** Access to some columns. It is asked for before any page is evaluated. */
  Fetcher fetcher(List<Integer> columns);

  /** Makes each thread's reader of some columns, a batch at a time. */
  Supplier<NumberedSource.Reader> readers(List<Integer> columns);
}
