package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.key.KeyHasher;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/** Routes by a hash of some columns. Equal keys go to the same partition under every router. */
public final class HashRouter implements Router {
  private static final long ODD_MULTIPLIER = 0xBF58_476D_1CE4_E5B9L;

  private final List<Integer> keys;
  private final int partitionCount;
  private final KeyHasher hasher;
  private final long[] hashes = new long[Batch.MAX_ROWS];

  /** Takes the types of all columns, and the numbers of those that make up the key. */
  public HashRouter(List<DataType> types, List<Integer> keys, int partitionCount) {
    this.keys = keys;
    this.partitionCount = partitionCount;
    hasher = new KeyHasher(keys.stream().map(types::get).toList());
  }

  @Override
  public void route(Batch batch, int[] partitions) {
    hasher.hash(batch.select(keys).columns(), batch.rows(), hashes);
    for (int row = 0; row < batch.rows(); row++) {
      // A partition's keys are later indexed by the same hash, so they must not share its bits.
      long mixed = (hashes[row] * ODD_MULTIPLIER) >>> Integer.SIZE;
      partitions[row] = (int) ((mixed * partitionCount) >>> Integer.SIZE);
    }
  }
}
