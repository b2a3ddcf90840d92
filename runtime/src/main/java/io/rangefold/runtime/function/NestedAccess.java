package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;
import static io.rangefold.runtime.type.TypeKind.MAP;
import static io.rangefold.runtime.type.TypeKind.STRUCT;

import io.rangefold.runtime.column.ByteStrings;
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
  public static Text element(@Sql(LIST) Text list, long position, NestedCodec codec, Text out) {
    long index = fromStart(position, list, codec) - 1;
    return index < 0 ? out : out.view(list.bytes(), codec.locate(list, index), list.end());
  }

  /** The elements from one position to another, both included, as far as they exist. */
  @Total
  public static Text slice(
      @Sql(LIST) Text list, long first, long last, NestedCodec codec, Text out) {
    int start = codec.locate(list, Math.max(1, fromStart(first, list, codec)) - 1);
    int end = codec.locate(list, Math.max(0, fromStart(last, list, codec)));
    return out.view(list.bytes(), start, Math.max(start, end));
  }

  /** The value of a key, which is given as a list of one. */
  @Total
  public static Text lookUp(@Sql(MAP) Text map, @Sql(LIST) Text key, NestedCodec codec, Text out) {
    byte[] bytes = map.bytes();
    for (int at = map.start(); at < map.end(); at = codec.part(0).skip(bytes, at)) {
      // No encoding of a key begins with that of another.
      int value = at + 1 + key.length();
      if (value < map.end()
          && ByteStrings.same(bytes, at + 1, key.bytes(), key.start(), key.length())) {
        return out.view(bytes, value, map.end());
      }
    }
    return out;
  }

  @Total
  public static long length(@Sql(LIST) Text list, NestedCodec codec) {
    return codec.count(list);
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

  private static long fromStart(long position, Text list, NestedCodec codec) {
    return position < 0 ? position + codec.count(list) + 1 : position;
  }
}
