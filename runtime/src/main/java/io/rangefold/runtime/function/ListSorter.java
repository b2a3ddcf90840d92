package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/** One thread's sort of a list's elements, which keeps equal ones in their order. */
public final class ListSorter {
  private static final NestedCodec POSITION = new NestedCodec(DataType.BIGINT);

  private int[] order = {};
  private int[] spare = {};

  private ListSorter() {}

  /** The elements in order, or the positions that they had. */
  @Total
  public static Text sort(
      @Sql(LIST) Text list,
      boolean descending,
      boolean nullsFirst,
      boolean positions,
      ListIndex index,
      Derived<ListSorter> kept,
      Text out) {
    int count = index.on(list).located().count();
    int[] order = kept.once(query -> new ListSorter()).order(index, descending, nullsFirst);
    for (int i = 0; i < count; i++) {
      if (positions) {
        POSITION.appendWords(0, order[i] + 1L, out);
      } else {
        index.append(order[i], out);
      }
    }
    return out;
  }

  /** Which of two options of a sort, such as ASC and DESC, a text names in any case. */
  public static boolean isSecond(Text option, Text first, Text second, Derived<Boolean> parsed) {
    return parsed.from(
        option,
        name -> {
          if (!name.equalsIgnoreCase(first.toString())
              && !name.equalsIgnoreCase(second.toString())) {
            throw new RangefoldException(
                ErrorCode.INVALID_ARGUMENT,
                "A list is sorted by '%s' or '%s', not '%s'".formatted(first, second, name));
          }
          return name.equalsIgnoreCase(second.toString());
        });
  }

  private int[] order(ListIndex index, boolean descending, boolean nullsFirst) {
    int count = index.count();
    order = index.atLeast(order, count);
    spare = index.atLeast(spare, count);
    int nulls = 0;
    for (int i = 0; i < count; i++) {
      nulls += index.isNull(i) ? 1 : 0;
    }
    int from = nullsFirst ? nulls : 0;
    int to = from;
    for (int i = 0, nextNull = nullsFirst ? 0 : count - nulls; i < count; i++) {
      order[index.isNull(i) ? nextNull++ : to++] = i;
    }
    System.arraycopy(order, from, spare, from, to - from);
    mergeSort(index, descending ? -1 : 1, spare, order, from, to);
    return order;
  }

  /** Sorts a run that both arrays hold into the second. */
  private static void mergeSort(
      ListIndex index, int direction, int[] source, int[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(index, direction, target, source, from, middle);
    mergeSort(index, direction, target, source, middle, to);
    for (int i = from, left = from, right = middle; i < to; i++) {
      boolean takesLeft =
          right == to
              || (left < middle && direction * index.compare(source[left], source[right]) <= 0);
      target[i] = source[takesLeft ? left++ : right++];
      index.poll(i);
    }
  }
}
