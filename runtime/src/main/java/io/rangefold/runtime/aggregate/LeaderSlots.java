package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The slots of {@link FewLeaders} of any type. The encoding of a row preserves its order, so rows
 * are compared as bytes. A full slot also has a bar, the rank of its last key, which turns most
 * rows away before they are encoded.
 */
final class LeaderSlots extends WordArray implements Accumulator {
  static final int SLOT_BYTES = 3 * Long.BYTES;

  /** With its sign flipped, so that an empty slot's is the least. */
  private static final int BAR = 0;

  /** The number of rows in the high half, and their length in the low. */
  private static final int SIZE = 1;

  private static final int ARRAY_OVERHEAD = 24;
  private static final byte[] EMPTY = {};

  private final NestedCodec[] parts;
  private final @Nullable Ranks ranks;
  private final int direction;
  private final int limit;
  private final Reservation memory;
  private byte[][] lists = {};

  @SuppressWarnings("unused") // Keeps the JIT from dropping the loads.
  private long prefetched;

  LeaderSlots(Leaders leaders, int limit, Reservation memory) {
    super(2, memory);
    this.limit = limit;
    this.memory = memory;
    parts = leaders.codecs();
    ranks = parts[0].type().isOneWord() ? leaders.ranks(0) : null;
    direction = leaders.greatest() ? 1 : -1;
  }

  @Override
  public void reserve(int slots) {
    super.reserve(slots);
    int old = lists.length;
    if (slots > old) {
      int capacity = Math.max(slots, 2 * old);
      memory.grow((long) (capacity - old) * Long.BYTES);
      lists = Arrays.copyOf(lists, capacity);
      Arrays.fill(lists, old, capacity, EMPTY);
    }
  }

  @Override
  public void clear(int from, int to) {
    super.clear(from, to);
    memory.shrink(Arrays.stream(lists, from, to).mapToLong(LeaderSlots::bytesOf).sum());
    Arrays.fill(lists, from, to, EMPTY);
  }

  /** Rows are taken from the last, so that rising keys are not all inserted. */
  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    prefetch(slots, count);
    int[] rows = new int[count];
    int listed = NoInline.count(() -> listContenders(slots, arguments, count, rows));
    NoInline.run(() -> prefetchLists(slots, rows, listed));
    Text row = new Text();
    long grown = 0;
    for (int i = listed - 1; i >= 0; i--) {
      if (passes(slots[rows[i]], arguments[0].words()[rows[i]])) {
        row.clear();
        for (int part = 0; part < parts.length; part++) {
          parts[part].append(arguments[part], rows[i], row);
        }
        grown += insert(slots[rows[i]], row.bytes(), row.start(), row.end());
      }
    }
    memory.grow(grown);
  }

  private int listContenders(int[] slots, Column[] arguments, int count, int[] rows) {
    boolean[] skipped = Count.anyNull(arguments, count);
    long[] keys = arguments[0].words();
    int listed = 0;
    for (int i = 0; i < count; i++) {
      rows[listed] = i;
      listed += passes(slots[i], keys[i]) && (skipped == null || !skipped[i]) ? 1 : 0;
    }
    return listed;
  }

  /** The cache misses of this loop overlap, as those of the insertions would not. */
  private void prefetchLists(int[] slots, int[] rows, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] list = lists[slots[rows[i]]];
      sum += list.length == 0 ? 0 : list[list.length / 2];
    }
    prefetched = sum;
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    Text rows = new Text();
    long grown = 0;
    for (int i = 0; i < count; i++) {
      if (!states[0].isNull(i)) {
        rows.view(states[0].dictionary(), states[0].words()[i]);
        grown += insertAll(slots[i], rows.bytes(), rows.start(), rows.end());
      }
    }
    memory.grow(grown);
  }

  @Override
  public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    LeaderSlots other = (LeaderSlots) source;
    long grown = 0;
    for (int i = 0; i < count; i++) {
      grown += insertAll(slots[i], other.lists[sourceSlots[i]], 0, other.length(sourceSlots[i]));
    }
    memory.grow(grown);
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    ColumnBuilder states = new ColumnBuilder(DataType.VARBINARY.layout(), count);
    for (int slot = from; slot < from + count; slot++) {
      if (length(slot) == 0) {
        states.addNull();
      } else {
        states.addBytes(lists[slot], 0, length(slot));
      }
    }
    return new Column[] {states.build()};
  }

  private boolean passes(int slot, long key) {
    return ranks == null || ranks.rankAsCompared(key) >= (words()[2 * slot + BAR] ^ Long.MIN_VALUE);
  }

  private long insertAll(int slot, byte[] rows, int from, int to) {
    long grown = 0;
    for (int at = from, end; at < to; at = end) {
      end = skip(rows, at);
      grown += insert(slot, rows, at, end);
    }
    return grown;
  }

  /** Puts a row in its place, if that is within the limit. Returns the memory that this took. */
  private long insert(int slot, byte[] row, int from, int to) {
    byte[] list = lists[slot];
    int kept = (int) Math.min(limit - 1, words()[2 * slot + SIZE] >> Integer.SIZE);
    int place = -1;
    int last = 0;
    int end = 0;
    for (int i = 0; i < kept; i++) {
      last = end;
      end = skip(list, last);
      place = place < 0 && beats(row, from, to, list, last, end) ? last : place;
    }
    if (place < 0 && end < length(slot) && !beats(row, from, to, list, end, length(slot))) {
      return 0;
    }
    last = place < 0 ? end : last + to - from;
    place = place < 0 ? end : place;
    long grown = makeRoom(slot, end + to - from);
    System.arraycopy(lists[slot], place, lists[slot], place + to - from, end - place);
    System.arraycopy(row, from, lists[slot], place, to - from);
    words()[2 * slot + SIZE] = (kept + 1L) << Integer.SIZE | (end + to - from);
    if (ranks != null && kept + 1 == limit) {
      words()[2 * slot + BAR] = ranks.rank(parts[0].word(lists[slot], last)) ^ Long.MIN_VALUE;
    }
    return grown;
  }

  private boolean beats(byte[] row, int from, int to, byte[] list, int start, int end) {
    return ByteStrings.compare(row, from, to, list, start, end) * direction > 0;
  }

  private long makeRoom(int slot, int length) {
    byte[] old = lists[slot];
    if (length > old.length) {
      Text.checkLength(length);
      lists[slot] = Arrays.copyOf(old, length + length / 2);
    }
    return bytesOf(lists[slot]) - bytesOf(old);
  }

  private int skip(byte[] rows, int from) {
    int at = from;
    for (NestedCodec part : parts) {
      at = part.skip(rows, at);
    }
    return at;
  }

  private int length(int slot) {
    return (int) words()[2 * slot + SIZE];
  }

  private static long bytesOf(byte[] list) {
    return list.length == 0 ? 0 : list.length + ARRAY_OVERHEAD;
  }
}
