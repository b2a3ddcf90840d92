package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;
import static io.rangefold.runtime.type.TypeKind.STRUCT;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import java.util.stream.Stream;

/** Functions that cut, lengthen and combine lists without decoding their elements. */
public final class ListShapes {
  private ListShapes() {}

  /** A slice with a step, which goes from the first position back to the last if it is negative. */
  public static Text stride(
      @Sql(LIST) Text list, long first, long last, long step, ListIndex index, Text out) {
    if (step == 0) {
      throw Mathematics.undefined("A slice", "a step of 0");
    }
    int count = index.on(list).located().count();
    long low = Math.max(1, NestedAccess.fromStart(step > 0 ? first : last, index));
    long high = Math.min(count, NestedAccess.fromStart(step > 0 ? last : first, index));
    long bounded = Math.max(-count, Math.min(count, step));
    for (long at = step > 0 ? low : high; at >= low && at <= high; at += bounded) {
      index.append((int) at - 1, out);
    }
    return out;
  }

  @Total
  public static Text reverse(@Sql(LIST) Text list, ListIndex index, Text out) {
    return stride(list, -1, 1, -1, index, out);
  }

  /** Cuts a list, or lengthens it with the element of a list of one. */
  public static Text resize(
      @Sql(LIST) Text list, long length, @Sql(LIST) Text filler, NestedCodec codec, Text out) {
    if (length < 0) {
      throw Mathematics.undefined("list_resize", "a negative length");
    }
    out.append(list.bytes(), list.start(), codec.locate(list, length));
    return repeat(filler, length - codec.count(list), out);
  }

  public static Text repeat(@Sql(LIST) Text list, long times, Text out) {
    for (long done = 0; done < times && list.length() > 0; done++) {
      out.append(list);
    }
    return out;
  }

  /** The elements of the lists or maps in a list. A NULL has none. */
  @Total
  public static Text flatten(
      @Sql(LIST) Text lists, NestedCodec codec, Derived<Text> kept, Text out) {
    Text view = kept.once(Text::new);
    NestedCodec list = codec.part(0);
    for (int at = lists.start(); at < lists.end(); at = list.skip(lists.bytes(), at)) {
      out.append(elements(list, lists.bytes(), at, view));
    }
    return out;
  }

  /**
   * A STRUCT for each position in some lists, up to the end of the longest or the shortest. A NULL
   * list is empty.
   */
  @Total
  public static Text zip(
      @Sql(STRUCT) Text lists,
      boolean shortest,
      NestedCodec codec,
      Derived<Text[]> kept,
      Text out) {
    int width = codec.type().fields().size();
    Text[] rests = kept.once(query -> Stream.generate(Text::new).limit(width).toArray(Text[]::new));
    byte[] bytes = lists.bytes();
    int rows = shortest ? Integer.MAX_VALUE : 0;
    for (int i = 0, at = lists.start(); i < width; at = codec.part(i++).skip(bytes, at)) {
      int count = codec.part(i).count(elements(codec.part(i), bytes, at, rests[i]));
      rows = shortest ? Math.min(rows, count) : Math.max(rows, count);
    }
    for (int row = 0; row < rows; row++) {
      codec.open(out);
      for (int i = 0; i < width; i++) {
        moveFirst(codec.part(i).part(0), rests[i], out);
      }
      codec.close(out);
    }
    return out;
  }

  /** True, or an error if the keys of a MAP and its values differ in number. */
  public static boolean pairUp(long keys, long values) {
    if (keys != values) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "A MAP needs a value for each key, not %d for %d".formatted(values, keys));
    }
    return true;
  }

  private static Text elements(NestedCodec list, byte[] bytes, int at, Text view) {
    return NestedCodec.isNull(bytes, at) ? view.view(bytes, at, at) : list.view(bytes, at, view);
  }

  private static void moveFirst(NestedCodec element, Text rest, Text out) {
    if (rest.length() == 0) {
      element.appendNull(out);
    } else {
      int end = element.skip(rest.bytes(), rest.start());
      out.append(rest.bytes(), rest.start(), end);
      rest.view(rest.bytes(), end, rest.end());
    }
  }
}
