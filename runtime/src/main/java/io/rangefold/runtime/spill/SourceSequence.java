package io.rangefold.runtime.spill;

import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Source;
import java.util.Iterator;
import java.util.function.Supplier;

/**
 * The results of an operator's parts, as the phases of one source. Each part is opened only when
 * the one before it has been closed, so one part is in memory at a time.
 */
public final class SourceSequence implements Source {
  private final Iterator<Supplier<Source>> parts;
  private final long estimatedRows;
  private final Runnable onClose;
  private Source current;

  /**
   * Opens the first of one or more parts.
   *
   * @param onClose releases what the parts were read from
   */
  public SourceSequence(Iterable<Supplier<Source>> parts, long estimatedRows, Runnable onClose) {
    this.parts = parts.iterator();
    this.estimatedRows = estimatedRows;
    this.onClose = onClose;
    current = this.parts.next().get();
  }

  @Override
  public Cursor newCursor() {
    return current.newCursor();
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public int parallelism() {
    return current.parallelism();
  }

  @Override
  public boolean nextPhase() {
    if (current.nextPhase()) {
      return true;
    }
    if (!parts.hasNext()) {
      return false;
    }
    current.close();
    current = parts.next().get();
    return true;
  }

  @Override
  public void close() {
    current.close();
    onClose.run();
  }
}
