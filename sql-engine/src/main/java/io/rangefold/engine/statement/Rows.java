package io.rangefold.engine.statement;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.type.Field;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A result, which is computed as it is read. Its memory and files are released when it has been
 * read to its end, fails or is closed, when its session closes, or once it is unreachable.
 */
public final class Rows implements Outcome, AutoCloseable {
  private final List<Field> fields;
  private final ZoneId timeZone;
  private final RunningQuery running;
  private final Cleaner.Cleanable cleanable;

  private final OptionalLong changed;

  public Rows(
      List<Field> fields,
      ZoneId timeZone,
      RunningQuery running,
      OptionalLong changed,
      Cleaner cleaner) {
    this.changed = changed;
    this.fields = fields;
    this.timeZone = timeZone;
    this.running = running;
    cleanable = cleaner.register(this, running::close);
  }

  public List<Field> fields() {
    return fields;
  }

  /** If these are the rows of a RETURNING, their number. */
  public OptionalLong changed() {
    return changed;
  }

  /** The zone in which the statement ran, and in which its instants are shown. */
  public ZoneId timeZone() {
    return timeZone;
  }

  /** The next batch, or null after the last. It is valid until the next call or {@link #close}. */
  public @Nullable Batch next() {
    try {
      return running.next();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** May be called from any thread, and stops a call of {@link #next} that is under way. */
  @Override
  public void close() {
    cleanable.clean();
  }
}
