package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import java.io.IOException;

/**
 * Reads a leaf that lies in exactly one list or map, and tells to which element a value belongs.
 */
final class ListLeaf {
  private final LeafReader leaf;
  private final int[] rows = new int[Batch.MAX_ROWS];
  private final int[] positions = new int[Batch.MAX_ROWS];
  private int latestRow;
  private int latestPosition;

  /** Takes the values {@code [from, from + count)}, none of which is NULL. */
  interface Sink {
    void take(Column values, int from, int count);
  }

  ListLeaf(LeafReader leaf) {
    this.leaf = leaf;
  }

  LeafReader reader() {
    return leaf;
  }

  /** Passes on the values of the wanted rows from a row on, a few at a time. */
  void read(long row, Picks wanted, Sink sink) throws IOException {
    latestRow = -1;
    leaf.read(
        row,
        wanted,
        (from, to, firstStored, stored) -> {
          number(from, to);
          if (stored > 0) {
            sink.take(leaf.values(), firstStored, stored);
          }
        });
  }

  /** For each of the values that the sink is given: its row among the wanted ones. */
  int[] rows() {
    return rows;
  }

  /** Likewise its element's position, from 0. */
  int[] positions() {
    return positions;
  }

  private void number(int from, int to) {
    byte[] repetitions = leaf.repetitions();
    byte[] definitions = leaf.definitions();
    int below = leaf.column().maxDefinition() - 1;
    int row = latestRow;
    int position = latestPosition;
    int count = 0;
    for (int entry = from; entry < to; entry++) {
      int continues = repetitions[entry];
      row += continues ^ 1;
      position = (position + 1) & -continues;
      rows[count] = row;
      positions[count] = position;
      count += (below - Byte.toUnsignedInt(definitions[entry])) >>> 31;
    }
    latestRow = row;
    latestPosition = position;
  }
}
