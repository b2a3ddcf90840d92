package io.rangefold.runtime.spill;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.key.KeyHasher;
import io.rangefold.runtime.type.DataType;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HashRouterTest {
  @Test
  void theKeysOfOnePartitionStillSpreadOverAHashTable() {
    List<DataType> types = List.of(DataType.BIGINT);
    Batch batch = new Batch(1024, Column.ofWords(LongStream.range(0, 1024).toArray(), null));
    int[] partitions = new int[1024];
    long[] hashes = new long[1024];
    new HashRouter(types, List.of(0), 8).route(batch, partitions);
    new KeyHasher(types).hash(batch.columns(), 1024, hashes);
    for (int shift = 0; shift <= 61; shift++) {
      BitSet seen = new BitSet();
      for (int row = 0; row < 1024; row++) {
        if (partitions[row] == 0) {
          seen.set((int) (hashes[row] >>> shift) & 7);
        }
      }
      assertThat(seen.cardinality()).as("the bits from %d", shift).isEqualTo(8);
    }
  }
}
