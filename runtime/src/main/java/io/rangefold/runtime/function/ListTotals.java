package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/**
 * The commonest aggregates of a list, read straight from its bytes. For a short list, setting up a
 * declared aggregate takes several times as long as this. Each gives bytes that begin with its
 * result, or none for NULL.
 */
public final class ListTotals {
  private static final NestedCodec NARROW = new NestedCodec(DataType.BIGINT);
  private static final NestedCodec WIDE = new NestedCodec(DataType.decimal(DataType.MAX_DIGITS, 0));

  private ListTotals() {}

  /** The sum of exact numbers of one word. No list is long enough for it to overflow. */
  @Total
  public static Text sum(@Sql(LIST) Text list, boolean wide, NestedCodec codec, Text out) {
    NestedCodec element = codec.part(0);
    byte[] bytes = list.bytes();
    long high = 0;
    long low = 0;
    boolean present = false;
    for (int at = list.start(), end = list.end(); at < end; at += element.width()) {
      long word = element.word(bytes, at);
      high += (word >> 63) + Int128.carry(low, word);
      low += word;
      present |= !NestedCodec.isNull(bytes, at);
    }
    if (present) {
      (wide ? WIDE : NARROW).appendWords(high, low, out);
    }
    return out;
  }

  /** The least or the greatest element of a type that has one word. */
  @Total
  public static Text extremeWord(
      @Sql(LIST) Text list, boolean greatest, NestedCodec codec, Text out) {
    byte[] bytes = list.bytes();
    int width = codec.part(0).width();
    long flip = greatest ? 0 : -1;
    long best = Long.MIN_VALUE;
    int chosen = list.end();
    for (int at = list.start(), end = list.end(); at < end; at += width) {
      long rank = NestedCodec.rank(bytes, at) ^ flip;
      if (!NestedCodec.isNull(bytes, at)) {
        chosen = rank >= best ? at : chosen;
        best = Math.max(best, rank);
      }
    }
    return out.view(bytes, chosen, list.end());
  }

  /** The same for any type. */
  @Total
  public static Text extreme(@Sql(LIST) Text list, boolean greatest, ListIndex index, Text out) {
    int count = index.on(list).located().count();
    int direction = greatest ? 1 : -1;
    int chosen = count;
    for (int i = 0; i < count; i++) {
      if (!index.isNull(i) && (chosen == count || direction * index.compare(i, chosen) > 0)) {
        chosen = i;
      }
    }
    return out.view(list.bytes(), index.start(chosen), list.end());
  }
}
