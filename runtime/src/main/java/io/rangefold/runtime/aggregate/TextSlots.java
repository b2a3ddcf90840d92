package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;

/**
 * Strings, each as two {@linkplain ByteStrings#orderWord order words}, which hold the whole of a
 * short one and settle most comparisons. A longer string has an array too. It is copied, because a
 * reference would keep the whole of its dictionary alive.
 */
final class TextSlots extends WordArray implements ValueSlots {
  private static final int INLINE_BYTES = 2 * ByteStrings.ORDER_BYTES;
  private static final int STRING_OVERHEAD = 24;
  private static final byte[] INLINE = {};

  private final Reservation memory;
  private byte[][] strings = {};

  TextSlots(Reservation memory) {
    super(2, memory);
    this.memory = memory;
  }

  @Override
  public void reserve(int slots) {
    super.reserve(slots);
    if (slots > strings.length) {
      int capacity = Math.max(slots, 2 * strings.length);
      memory.grow((long) (capacity - strings.length) * Long.BYTES);
      strings = Arrays.copyOf(strings, capacity);
    }
  }

  @Override
  public long release(int from, int to) {
    long bytes = 0;
    for (int slot = from; slot < to; slot++) {
      bytes += put(slot, 0, 0, INLINE);
    }
    return bytes;
  }

  @Override
  public long set(int slot, Column source, int row) {
    Dictionary text = source.dictionary();
    int start = text.start((int) source.words()[row]);
    int end = text.end((int) source.words()[row]);
    byte[] bytes = text.bytes();
    byte[] string = end - start > INLINE_BYTES ? Arrays.copyOfRange(bytes, start, end) : INLINE;
    return put(slot, ByteStrings.orderWord(bytes, start, end), second(bytes, start, end), string);
  }

  @Override
  public long set(int slot, ValueSlots source, int from) {
    TextSlots other = (TextSlots) source;
    return put(slot, other.first(from), other.second(from), other.string(from));
  }

  @Override
  public boolean isNull(int slot) {
    return first(slot) == 0;
  }

  @Override
  public int compare(Column source, int row, int slot) {
    Dictionary text = source.dictionary();
    int code = (int) source.words()[row];
    return compare(text.bytes(), text.start(code), text.end(code), slot);
  }

  @Override
  public int compare(ValueSlots source, int from, int slot) {
    TextSlots other = (TextSlots) source;
    int order = Long.compareUnsigned(other.first(from), first(slot));
    order = order != 0 ? order : Long.compareUnsigned(other.second(from), second(slot));
    return order != 0 ? order : Arrays.compareUnsigned(other.string(from), string(slot));
  }

  @Override
  public int listContenders(
      int[] slots, Column source, int direction, boolean ties, int count, int[] rows) {
    int least = ties ? 0 : 1;
    Dictionary text = source.dictionary();
    byte[] bytes = text.bytes();
    long[] codes = source.words();
    int listed = 0;
    for (int row = 0; row < count; row++) {
      int code = (int) codes[row];
      int slot = slots[row];
      if (isNull(slot)
          || compare(bytes, text.start(code), text.end(code), slot) * direction >= least) {
        rows[listed++] = row;
      }
    }
    return listed;
  }

  @Override
  public Column column(int from, int count, ColumnBuffer buffer) {
    long length = 0;
    for (int slot = from; slot < from + count; slot++) {
      length += Math.max(INLINE_BYTES, string(slot).length);
    }
    DictionaryBuilder text = new DictionaryBuilder(count, length);
    byte[] inline = new byte[2 * Long.BYTES];
    long[] codes = buffer.words();
    boolean[] nulls = buffer.nulls();
    for (int i = 0; i < count; i++) {
      nulls[i] = isNull(from + i);
      codes[i] = nulls[i] ? 0 : addTo(text, from + i, inline);
    }
    return Column.ofCodes(codes, text.build(false), nulls);
  }

  private int addTo(DictionaryBuilder text, int slot, byte[] inline) {
    if (ByteStrings.continues(second(slot))) {
      return text.add(strings[slot], 0, strings[slot].length);
    }
    int length = ByteStrings.putOrderWord(inline, 0, first(slot));
    if (second(slot) != 0) {
      length += ByteStrings.putOrderWord(inline, length, second(slot));
    }
    return text.add(inline, 0, length);
  }

  private int compare(byte[] bytes, int from, int to, int slot) {
    long first = ByteStrings.orderWord(bytes, from, to);
    if (first != first(slot)) {
      return (int) Masks.lessUnsigned(first, first(slot)) | 1;
    }
    long second = second(bytes, from, to);
    if (second != second(slot)) {
      return (int) Masks.lessUnsigned(second, second(slot)) | 1;
    }
    return ByteStrings.continues(second)
        ? ByteStrings.compare(
            bytes, from + INLINE_BYTES, to, strings[slot], INLINE_BYTES, strings[slot].length)
        : 0;
  }

  /** It is 0 for a string that ends within the first word. */
  private static long second(byte[] bytes, int from, int to) {
    int start = from + ByteStrings.ORDER_BYTES;
    return start < to ? ByteStrings.orderWord(bytes, start, to) : 0;
  }

  private long first(int slot) {
    return words()[2 * slot];
  }

  private long second(int slot) {
    return words()[2 * slot + 1];
  }

  private byte[] string(int slot) {
    return ByteStrings.continues(second(slot)) ? strings[slot] : INLINE;
  }

  private long put(int slot, long first, long second, byte[] string) {
    long before = bytesOf(string(slot));
    if (before + string.length > 0) {
      strings[slot] = string;
    }
    words()[2 * slot] = first;
    words()[2 * slot + 1] = second;
    return bytesOf(string) - before;
  }

  private static long bytesOf(byte[] string) {
    return string.length == 0 ? 0 : string.length + STRING_OVERHEAD;
  }
}
