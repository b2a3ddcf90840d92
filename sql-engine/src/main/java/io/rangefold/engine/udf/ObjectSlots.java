package io.rangefold.engine.udf;

import io.rangefold.engine.udf.Reducer.Failure;
import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The states of an application's aggregate as Java objects, with null for that of no rows. No two
 * slots share an array, so the application may change one in place.
 *
 * <p>Each slot is charged the size of the empty state in advance, and whatever its state takes
 * beyond that after each batch. The application's code may be slow, so each call checks for
 * cancellation.
 */
final class ObjectSlots implements Accumulator {
  private final JavaAggregate<?> function;
  private final Reducer<?, ?> reducer;
  private final Reservation memory;
  private final long emptyBytes;
  private @Nullable Object[] states = {};
  private int reserved;

  ObjectSlots(JavaAggregate<?> function, Reservation memory) {
    this.function = function;
    this.memory = memory;
    reducer = function.reducer();
    emptyBytes = reducer.emptyBytes();
  }

  @Override
  public void reserve(int slots) {
    if (slots <= reserved) {
      return;
    }
    int capacity = slots <= states.length ? states.length : Math.max(slots, 2 * states.length);
    memory.grow((slots - reserved) * emptyBytes + (long) (capacity - states.length) * Long.BYTES);
    states = capacity == states.length ? states : Arrays.copyOf(states, capacity);
    reserved = slots;
  }

  @Override
  public void clear(int from, int to) {
    long freed = 0;
    for (int slot = from; slot < to; slot++) {
      freed += extraBytes(states[slot]);
      states[slot] = null;
    }
    account(-freed);
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    update(slots, count, (state, i) -> function.add(state, arguments, i));
  }

  @Override
  public void merge(int[] slots, Column[] others, int count) {
    update(
        slots,
        count,
        (state, i) -> {
          Object other = function.read(others, i);
          return other == null ? state : reducer.merge(state, other);
        });
  }

  @Override
  public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    @Nullable Object[] others = ((ObjectSlots) source).states;
    update(
        slots,
        count,
        (state, i) -> {
          Object other = others[sourceSlots[i]];
          return other == null
              ? state
              : reducer.merge(
                  state, other instanceof Failure ? other : reducer.codec().copy(other));
        });
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    return function.write(states, from, count);
  }

  private interface Step {
    @Nullable Object next(@Nullable Object state, int index);
  }

  private void update(int[] slots, int count, Step step) {
    long grown = 0;
    for (int i = 0; i < count; i++) {
      memory.checkCancelled();
      Object before = states[slots[i]];
      Object after = step.next(before, i);
      if (after != before) {
        grown += extraBytes(after) - extraBytes(before);
        states[slots[i]] = after;
      }
    }
    account(grown);
  }

  private long extraBytes(@Nullable Object state) {
    if (state instanceof Failure failure) {
      return 2L * failure.message().length();
    }
    return state == null || !reducer.codec().variesInSize()
        ? 0
        : Math.max(0, reducer.codec().heapBytes(state) - emptyBytes);
  }

  private void account(long bytes) {
    if (bytes > 0) {
      memory.grow(bytes);
    } else if (bytes < 0) {
      memory.shrink(-bytes);
    }
  }
}
