package io.rangefold.runtime.exec;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Grant;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Costs;
import io.rangefold.runtime.tuning.Threshold;
import java.time.Instant;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a plan: its settings, threads and memory, and the tables and other values that
 * are bound only at run time.
 */
public final class Query implements AutoCloseable {

  private final Shared shared;
  private final Reservation memory;
  private final @Nullable Query outer;
  private final Counters counters;
  private final int maxMorselBatches;

  /**
   * Names a value that differs between executions of one plan, such as the snapshot of the tables.
   * Keys are compared by identity.
   */
  @SuppressWarnings("UnusedTypeParameter") // It ties a key to the type of its value.
  public static final class Key<T> {}

  /** Work on the elements {@code [from, to)}. */
  public interface RangeTask {
    void run(int from, int to);
  }

  /** A test of the elements {@code [from, to)}. */
  public interface RangeTest {
    boolean holds(int from, int to);
  }

  private record Shared(
      QueryOptions options,
      Cancellation cancellation,
      Instant started,
      Map<Key<?>, Object> bindings,
      Deque<Runnable> cleanups,
      AtomicInteger failedJobs) {}

  public Query(QueryOptions options, Cancellation cancellation) {
    this(
        new Shared(
            options,
            cancellation,
            Instant.now(),
            new ConcurrentHashMap<>(),
            new ConcurrentLinkedDeque<>(),
            new AtomicInteger()),
        new Reservation(options.memory(), options.tuning().costs(), cancellation::check),
        null);
  }

  private Query(Shared shared, Reservation memory, @Nullable Query outer) {
    this.outer = outer;
    this.counters = new Counters();
    this.maxMorselBatches = memory.threshold(Threshold.MAX_MORSEL_BATCHES);
    this.shared = shared;
    this.memory = memory;
  }

  private Query(Query original, QueryOptions options, int maxMorselBatches) {
    this.maxMorselBatches = maxMorselBatches;
    Shared all = original.shared;
    shared =
        new Shared(
            options, all.cancellation, all.started, all.bindings, all.cleanups, all.failedJobs);
    memory = original.memory;
    outer = original.outer;
    counters = original.counters;
  }

  /** The same execution with memory and counters of its own, to measure one operator. */
  public Query scope() {
    return new Query(shared, memory.child(), this);
  }

  /**
   * The same execution for a part of its work, such as one file of many. The caller closes it,
   * which releases only that part's memory and runs only its cleanups.
   */
  public Query part() {
    Shared own =
        new Shared(
            shared.options,
            shared.cancellation,
            shared.started,
            shared.bindings,
            new ConcurrentLinkedDeque<>(),
            shared.failedJobs);
    return new Query(own, memory.child(), outer);
  }

  /** The execution outside every {@link #scope}, for what must outlive them. */
  public Query outermost() {
    return outer == null ? this : outer.outermost();
  }

  /** Whether this is a {@link #scope}, whose counters someone will read. */
  public boolean isMeasured() {
    return outer != null;
  }

  /** The same execution on the calling thread alone, for work within one parallel task. */
  public Query serial() {
    return new Query(this, shared.options.withThreads(1), maxMorselBatches);
  }

  /** The same execution with morsels, and if need be batches, of at most so many rows. */
  public Query withMorselsUpTo(int rows) {
    int batch = Math.min(rows, batchRows());
    return new Query(
        this,
        options().withTuning(options().tuning().withBatchRows(batch)),
        Math.min(maxMorselBatches, rows / batch));
  }

  public QueryOptions options() {
    return shared.options;
  }

  public int threads() {
    return shared.options.threads();
  }

  public int batchRows() {
    return shared.options.tuning().batchRows();
  }

  public Costs costs() {
    return shared.options.tuning().costs();
  }

  public int threshold(Threshold threshold) {
    return memory.threshold(threshold);
  }

  /** The size of the morsels into which so many rows are best cut: whole batches. */
  public int morselRows(long rows) {
    long batches = rows / batchRows() / threads() / threshold(Threshold.MORSELS_PER_THREAD);
    return batchRows()
        * (int) Math.min(maxMorselBatches, Math.max(threshold(Threshold.MORSEL_BATCHES), batches));
  }

  /** The value of {@code now()}. */
  public Instant started() {
    return shared.started;
  }

  /** Operators allocate from a {@link Reservation#child child} of this. */
  public Reservation memory() {
    return memory;
  }

  public Grant grant() {
    return memory.grant();
  }

  /** The bytes that a thread may spend on one buffer, or on copying the text of one batch. */
  public long bufferBytes() {
    return Math.min(threshold(Threshold.BUFFER_BYTES), grant().bufferBytes(threads()));
  }

  public Progress progress() {
    return shared.cancellation.progress();
  }

  public Counters counters() {
    return counters;
  }

  /** Called at least once a batch by every long loop. */
  public void checkCancelled() {
    shared.cancellation.check();
    if (shared.failedJobs.get() > 0 && Workers.isAbandoned()) {
      throw new RangefoldException(ErrorCode.CANCELLED, "Another thread of the statement failed");
    }
  }

  /** Runs tasks {@code [0, tasks)}, which must not wait for one another, on the query's threads. */
  public void parallel(int tasks, IntConsumer task) {
    IntConsumer checked =
        index -> {
          checkCancelled();
          task.accept(index);
        };
    if (tasks == 1) {
      checked.accept(0);
      return;
    }
    AtomicInteger failures = new AtomicInteger();
    Runnable stopOthers =
        () -> {
          failures.incrementAndGet();
          shared.failedJobs.incrementAndGet();
        };
    try {
      Workers.run(threads(), tasks, checked, shared.cancellation, stopOthers);
    } finally {
      shared.failedJobs.addAndGet(-failures.get());
    }
  }

  /** Cuts {@code [0, count)} into morsels and runs the task on each. */
  public void parallelRanges(int count, RangeTask task) {
    long step = 2L * morselRows(count);
    parallel(
        (int) ((count + step - 1) / step),
        index -> task.run((int) (index * step), (int) Math.min(count, (index + 1) * step)));
  }

  /** Whether a test holds for any morsel of {@code [0, count)}. Once it has, no more are begun. */
  public boolean anyRange(int count, RangeTest test) {
    AtomicBoolean found = new AtomicBoolean();
    parallelRanges(
        count,
        (from, to) -> {
          if (!found.get() && test.holds(from, to)) {
            found.set(true);
          }
        });
    return found.get();
  }

  public <T> void bind(Key<T> key, T value) {
    shared.bindings.put(key, value);
  }

  public <T> T bound(Key<T> key) {
    return bound(
        key,
        () -> {
          throw new IllegalStateException("The plan needs a value that was not bound");
        });
  }

  /**
   * The key's value, which the first caller makes. Meant for {@link Operator#open}, not for
   * cursors.
   */
  @SuppressWarnings("unchecked") // Only bind puts values in the map.
  public <T> T bound(Key<T> key, Supplier<T> initial) {
    T value = (T) shared.bindings.get(key);
    if (value == null) {
      value = initial.get();
      bind(key, value);
    }
    return value;
  }

  /** Runs an action, such as closing a file, when the query ends in any way. It must not throw. */
  public void onClose(Runnable cleanup) {
    shared.cleanups.push(cleanup);
  }

  /** Ends the execution. No batch of it may be used afterwards, except through a copy. */
  @Override
  public void close() {
    for (Runnable cleanup = shared.cleanups.poll();
        cleanup != null;
        cleanup = shared.cleanups.poll()) {
      cleanup.run();
    }
    memory.close();
  }
}
