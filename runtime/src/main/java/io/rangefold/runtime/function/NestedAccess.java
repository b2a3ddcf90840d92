package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;
import static io.rangefold.runtime.type.TypeKind.STRUCT;

import io.rangefold.runtime.value.MapKeys;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/**
 * Finds and cuts the parts of nested values without decoding them. A function that gives one part
 * returns bytes that begin with it, or no bytes if there is none.
 */
public final class NestedAccess {
  private NestedAccess() {}

  @Total
  public static Text field(@Sql(STRUCT) Text struct, int index, NestedCodec codec, Text out) {
    return out.view(struct.bytes(), codec.locate(struct, index), struct.end());
  }

  /** Positions count from 1, and negative ones from the end. */
  @Total
  public static Text element(@Sql(LIST) Text list, long position, ListIndex index, Text out) {
    long counted = fromStart(position, index.on(list));
    return counted < 1 ? out : out.view(list.bytes(), index.start(counted - 1), list.end());
  }

  /** The elements from one position to another, both included, as far as they exist. */
  @Total
  public static Text slice(@Sql(LIST) Text list, long first, long last, ListIndex index, Text out) {
    int start = index.on(list).start(Math.max(1, fromStart(first, index)) - 1);
    int end = index.start(Math.max(0, fromStart(last, index)));
    return out.view(list.bytes(), start, Math.max(start, end));
  }

  @Total
  public static long length(@Sql(LIST) Text list, ListIndex index) {
    return index.on(list).count();
  }

  /** See {@link NestedCodec#comparable}. */
  @Total
  public static Text comparable(@Sql(LIST) Text value, NestedCodec codec, Text out) {
    return codec.comparable(value, out);
  }

  /** The parts of two values of one kind. */
  @Total
  public static Text concat(@Sql(LIST) Text first, @Sql(LIST) Text second, Text out) {
    return out.append(first).append(second);
  }

  /** A value in another type that has the same bytes, such as a MAP as the list of its entries. */
  @Total
  public static Text same(@Sql(LIST) Text value, Text out) {
    return value;
  }

  public static Text toMap(@Sql(LIST) Text entries, NestedCodec codec, Text out) {
    MapKeys.check(codec, entries);
    return entries;
  }

  static long fromStart(long position, ListIndex list) {
    return position < 0 ? position + list.count() + 1 : position;
  }
}
