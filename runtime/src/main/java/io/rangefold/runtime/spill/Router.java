package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;
import java.util.Arrays;

/** One thread's way of telling to which partition of a {@link BatchStore} a row belongs. */
public interface Router {
  /** Sends every row to partition 0. */
  Router SINGLE = (batch, partitions) -> Arrays.fill(partitions, 0, batch.rows(), 0);

  /** Writes each row's partition to the start of {@code partitions}. */
  void route(Batch batch, int[] partitions);
}
