package io.rangefold.runtime.memory;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** A budget of bytes that tables and running queries share. Queries plan by a {@link Grant}. */
public class MemoryPool {
  /** The default budget of all databases in this JVM. The rest is left to the host and the GC. */
  public static final MemoryPool SHARED = new MemoryPool(Runtime.getRuntime().maxMemory() / 5 * 3);

  /** However high the limit, queries plan on no more than this, as the heap would fill first. */
  private static final long MAX_PLANNED = Runtime.getRuntime().maxMemory() / 4 * 3;

  private final long limit;
  private final AtomicLong used = new AtomicLong();

  /** The part of what is used that tables hold. */
  private final AtomicLong tables = new AtomicLong();

  /** What operators have claimed and not yet allocated. */
  private final AtomicLong promised = new AtomicLong();

  public MemoryPool(long limit) {
    this.limit = limit;
  }

  public boolean tryReserve(long bytes) {
    long before;
    do {
      before = used.get();
      if (bytes > limit - before) {
        return false;
      }
    } while (!used.compareAndSet(before, before + bytes));
    return true;
  }

  public void reserve(long bytes) {
    if (!tryReserve(bytes)) {
      throw new RangefoldException(
          ErrorCode.OUT_OF_MEMORY,
          "Out of memory: %d more bytes are needed, and %d of the %d that memory_limit allows are in use"
              .formatted(bytes, used(), limit));
    }
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
  }

  /** Hears of each write to a spill file before it is made. A subclass may count or refuse it. */
  public void beforeSpill(long bytes) throws IOException {}

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  long unclaimed() {
    return Math.min(limit, MAX_PLANNED) - used() - promised.get();
  }

  long leftByTables() {
    return Math.min(limit, MAX_PLANNED) - tables.get();
  }

  void promise(long change) {
    promised.addAndGet(change);
  }

  /** Changes what tables hold, or fails and changes nothing. */
  void resizeTables(long change) {
    if (change > 0) {
      reserve(change);
    } else {
      release(-change);
    }
    tables.addAndGet(change);
  }
}
