package io.rangefold.runtime.exec;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How far a statement has got, for another thread to show. A statement is a series of steps, each
 * of which reads one phase of a source. Their number is not known ahead. Thread-safe.
 */
public final class Progress {
  private final AtomicInteger steps = new AtomicInteger();
  private final AtomicReference<@Nullable Step> current = new AtomicReference<>();

  /** Begins the reading of a source's current phase. One inside another step is not shown. */
  public Step begin(Source source) {
    Step step = new Step(steps.get() + 1, source.parallelism());
    if (step.morsels > 1 && current.compareAndSet(null, step)) {
      steps.incrementAndGet();
    }
    return step;
  }

  /** The step under way, or null if the size of the present work is unknown. */
  public @Nullable Step current() {
    return current.get();
  }

  /** The reading of so many morsels. */
  public final class Step implements AutoCloseable {
    private final int number;
    private final int morsels;
    private final AtomicInteger finished = new AtomicInteger();

    private Step(int number, int morsels) {
      this.number = number;
      this.morsels = morsels;
    }

    /** Counted from 1. */
    public int number() {
      return number;
    }

    /** From 0 to 1. */
    public double fraction() {
      return Math.min(1, (double) finished.get() / morsels);
    }

    public void finishMorsel() {
      finished.incrementAndGet();
    }

    @Override
    public void close() {
      current.compareAndSet(this, null);
    }
  }
}
