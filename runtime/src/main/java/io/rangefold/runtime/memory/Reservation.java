package io.rangefold.runtime.memory;

import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One holder's share of a {@link MemoryPool}. Thread-safe.
 *
 * <p>Arrays from here may be longer than asked, and are <em>recycled</em> when they are freed or
 * the reservation is closed. What must live longer is allocated with {@code new} and declared with
 * {@link #grow}.
 */
public final class Reservation implements AutoCloseable {
  /** Paging in an array of this many elements takes milliseconds. */
  private static final int SLOW_LENGTH = 1 << 20;

  private final MemoryPool pool;
  private final Thresholds thresholds;
  private final Runnable checkCancelled;
  private final @Nullable Reservation parent;

  /** One lock serves a reservation and all its descendants, and guards the fields below. */
  private final Object lock;

  private final Set<Reservation> children = new LinkedHashSet<>();
  private final IdentityHashMap<Object, Loan<?>> loans = new IdentityHashMap<>(4);
  private long ownBytes;
  private long totalBytes;
  private long peakBytes;

  private record Loan<A>(ArrayRecycler<A> recycler, A array, int length) {
    void giveBack(int leastRecycled) {
      recycler.give(array, length, leastRecycled);
    }
  }

  public Reservation(MemoryPool pool) {
    this(pool, Thresholds.STANDARD, () -> {});
  }

  /** One that makes a check before each large array, so that a run of them can be stopped. */
  public Reservation(MemoryPool pool, Thresholds thresholds, Runnable checkCancelled) {
    this(pool, thresholds, checkCancelled, null, new Object());
  }

  private Reservation(
      MemoryPool pool,
      Thresholds thresholds,
      Runnable checkCancelled,
      @Nullable Reservation parent,
      Object lock) {
    this.pool = pool;
    this.thresholds = thresholds;
    this.checkCancelled = checkCancelled;
    this.parent = parent;
    this.lock = lock;
  }

  /** A reservation that may be closed early, and is closed with this one at the latest. */
  public Reservation child() {
    Reservation child = new Reservation(pool, thresholds, checkCancelled, this, lock);
    synchronized (lock) {
      children.add(child);
    }
    return child;
  }

  public MemoryPool pool() {
    return pool;
  }

  /** A threshold of the query that holds this memory, for the structures that are built in it. */
  public int threshold(Threshold threshold) {
    return thresholds.get(threshold);
  }

  public void grow(long bytes) {
    pool.reserve(bytes);
    count(bytes);
  }

  public boolean tryGrow(long bytes) {
    boolean granted = pool.tryReserve(bytes);
    if (granted) {
      count(bytes);
    }
    return granted;
  }

  public void shrink(long bytes) {
    pool.release(bytes);
    count(-bytes);
  }

  /** Grows or shrinks to hold so many bytes. For a reservation with no arrays and no children. */
  public void resize(long bytes) {
    long change = bytes - bytes();
    if (change > 0) {
      grow(change);
    } else {
      shrink(-change);
    }
  }

  /** An array with any contents. */
  public long[] longs(int length) {
    return borrow(ArrayRecycler.LONGS, length);
  }

  /** An array with any contents. */
  public int[] ints(int length) {
    return borrow(ArrayRecycler.INTS, length);
  }

  /** An array with any contents. */
  public char[] chars(int length) {
    return borrow(ArrayRecycler.CHARS, length);
  }

  /** An array with any contents. */
  public byte[] byteArray(int length) {
    return borrow(ArrayRecycler.BYTES, length);
  }

  public long[] zeroedLongs(int length) {
    long[] array = longs(length);
    Arrays.fill(array, 0);
    return array;
  }

  public int[] zeroedInts(int length) {
    int[] array = ints(length);
    Arrays.fill(array, 0);
    return array;
  }

  /** An array of {@code false}. */
  public boolean[] flags(int length) {
    boolean[] array = borrow(ArrayRecycler.FLAGS, length);
    Arrays.fill(array, false);
    return array;
  }

  /** Gives an array back early. One that did not come from this reservation is left alone. */
  public void free(Object array) {
    synchronized (lock) {
      Loan<?> loan = loans.remove(array);
      if (loan != null) {
        shrink(loan.recycler.bytes(loan.length));
        loan.giveBack(threshold(Threshold.RECYCLED_LENGTH));
      }
    }
  }

  /** The bytes held now, with those of descendants. */
  public long bytes() {
    synchronized (lock) {
      return totalBytes;
    }
  }

  /** The most that {@link #bytes} has been. */
  public long peakBytes() {
    synchronized (lock) {
      return peakBytes;
    }
  }

  @Override
  public void close() {
    synchronized (lock) {
      List<Reservation> open = new ArrayList<>(children);
      open.forEach(Reservation::close);
      loans.values().forEach(loan -> loan.giveBack(threshold(Threshold.RECYCLED_LENGTH)));
      loans.clear();
      shrink(ownBytes);
      if (parent != null) {
        parent.children.remove(this);
      }
    }
  }

  private <A> A borrow(ArrayRecycler<A> recycler, int wanted) {
    if (wanted >= SLOW_LENGTH) {
      checkCancelled.run();
    }
    int leastRecycled = threshold(Threshold.RECYCLED_LENGTH);
    int length = ArrayRecycler.lengthFor(wanted, leastRecycled);
    grow(recycler.bytes(length));
    A array = recycler.take(length, leastRecycled);
    synchronized (lock) {
      loans.put(array, new Loan<>(recycler, array, length));
    }
    return array;
  }

  private void count(long bytes) {
    synchronized (lock) {
      ownBytes += bytes;
      for (Reservation holder = this; holder != null; holder = holder.parent) {
        holder.totalBytes += bytes;
        holder.peakBytes = Math.max(holder.peakBytes, holder.totalBytes);
      }
    }
  }
}
