package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.Batch;

/** Batches the merges of running folds among an accumulator's slots, or of their transposes. */
final class Chains {
  private final Accumulator slots;
  private final boolean forward;
  private final int[] targets = new int[Batch.MAX_ROWS];
  private final int[] sources = new int[Batch.MAX_ROWS];
  private int pending;

  Chains(Accumulator slots, boolean forward) {
    this.slots = slots;
    this.forward = forward;
  }

  /**
   * Links the nodes {@code node + k * nodeStep} to the inputs {@code input + k * inputStep}.
   * Forward, node k receives inputs 0 to k. Otherwise input k receives nodes k and later.
   */
  void link(int node, int input, int nodeStep, int inputStep, int length) {
    int lastNode = node + (length - 1) * nodeStep;
    if (forward) {
      merge(node, nodeStep, input, inputStep, length);
      merge(node + nodeStep, nodeStep, node, nodeStep, length - 1);
    } else {
      merge(lastNode - nodeStep, -nodeStep, lastNode, -nodeStep, length - 1);
      merge(input, inputStep, node, nodeStep, length);
    }
  }

  void flush() {
    slots.combine(targets, slots, sources, pending);
    pending = 0;
  }

  private void merge(int target, int targetStep, int source, int sourceStep, int length) {
    for (int done = 0; done < length; ) {
      if (pending == Batch.MAX_ROWS) {
        flush();
      }
      int count = Math.min(length - done, Batch.MAX_ROWS - pending);
      for (int i = 0; i < count; i++) {
        targets[pending + i] = target + (done + i) * targetStep;
        sources[pending + i] = source + (done + i) * sourceStep;
      }
      pending += count;
      done += count;
    }
  }
}
