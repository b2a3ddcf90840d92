package io.rangefold.runtime.function;

import static io.rangefold.runtime.function.ListIndex.ABSENT;
import static io.rangefold.runtime.type.TypeKind.LIST;
import static io.rangefold.runtime.type.TypeKind.MAP;

import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/**
 * Functions that look for equal elements, in linear time and without decoding them. The operands
 * have one type, and a single element is given as a list of one.
 */
public final class ListSearches {
  private ListSearches() {}

  /** Where an element or a MAP's key first occurs, even if it is NULL, or 0. */
  @Total
  public static long position(@Sql(LIST) Text list, @Sql(LIST) Text sought, ListIndex index) {
    Text key = index.comparable(sought);
    return index.on(list).find(key.bytes(), key.start(), key.end()) + 1L;
  }

  /** The bytes that begin with the value of a key, or none. */
  @Total
  public static Text lookUp(@Sql(MAP) Text map, @Sql(LIST) Text key, ListIndex index, Text out) {
    long position = position(map, key, index);
    return position == 0
        ? out
        : out.view(
            map.bytes(), NestedCodec.contents(index.start(position - 1)) + key.length(), map.end());
  }

  /** Whether two lists share an element other than NULL. One that keeps coming is hashed once. */
  @Total
  public static boolean hasAny(
      @Sql(LIST) Text one, @Sql(LIST) Text other, ListIndex ofOne, ListIndex ofOther) {
    boolean repeated = ofOne.on(one).isRepeated();
    boolean hashesOne =
        repeated == ofOther.on(other).isRepeated()
            ? repeated == (one.length() > other.length())
            : repeated;
    return hashesOne ? occurs(true, other, ofOne) : occurs(true, one, ofOther);
  }

  /** Whether a list has all of another's elements but NULL. */
  @Total
  public static boolean hasAll(@Sql(LIST) Text list, @Sql(LIST) Text wanted, ListIndex index) {
    return !occurs(false, wanted, index.on(list));
  }

  /** The first of each group of equal elements, without NULL. */
  @Total
  public static Text distinct(@Sql(LIST) Text list, ListIndex index, Text out) {
    index.on(list).hashed();
    for (int i = 0; i < index.count(); i++) {
      if (!index.isNull(i) && index.first(i) == i) {
        index.append(i, out);
      }
    }
    return out;
  }

  /** The last entry of each key, in the place of its first. */
  @Total
  public static Text lastEntries(
      @Sql(MAP) Text entries, ListIndex index, Derived<int[][]> kept, Text out) {
    int count = index.on(entries).hashed().count();
    int[][] scratch = kept.once(query -> new int[1][0]);
    int[] lasts = index.atLeast(scratch[0], count);
    scratch[0] = lasts;
    for (int i = 0; i < count; i++) {
      lasts[i] = ABSENT;
      lasts[index.first(i)] = i;
    }
    for (int i = 0; i < count; i++) {
      if (lasts[i] != ABSENT) {
        index.append(lasts[i], out);
      }
    }
    return out;
  }

  /** Whether a list has an element other than NULL that is a member, or one that is not. */
  private static boolean occurs(boolean member, Text list, ListIndex members) {
    Text keys = members.comparable(list);
    byte[] bytes = keys.bytes();
    for (int at = keys.start(), end; at < keys.end(); at = end) {
      end = members.element().skip(bytes, at);
      if (!NestedCodec.isNull(bytes, at) && (members.find(bytes, at, end) != ABSENT) == member) {
        return true;
      }
      members.again();
    }
    return false;
  }
}
