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

  /**
   * Links {@code count} chains that lie end to end and whose nodes and inputs have one step. They
   * advance together, so that no merge waits for the one before it.
   */
  void linkAbreast(int node, int input, int step, int length, int count) {
    int stride = length * step;
    if (forward) {
      merge(node, step, input, step, length * count);
    }
    for (int k = 1; k < length; k++) {
      int later = node + (forward ? k : length - k) * step;
      merge(forward ? later : later - step, stride, forward ? later - step : later, stride, count);
    }
    if (!forward) {
      merge(input, step, node, step, length * count);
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
      steps(target + done * targetStep, targetStep, count, targets);
      steps(source + done * sourceStep, sourceStep, count, sources);
      pending += count;
      done += count;
    }
  }

  private void steps(int first, int step, int count, int[] slots) {
    for (int i = 0, slot = first; i < count; i++, slot += step) {
      slots[pending + i] = slot;
    }
  }
}
