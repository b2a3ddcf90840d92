package io.rangefold.runtime.function;

import io.rangefold.runtime.value.Text;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The constants of an IN list of texts, searched by halving. */
public final class TextSet {
  /** Most comparisons are decided by length alone. */
  private static final Comparator<Text> ORDER =
      (one, other) ->
          one.length() == other.length() ? one.compare(other) : one.length() - other.length();

  private final Text[] members;

  public TextSet(List<byte[]> members) {
    this.members = members.stream().map(Text::constant).sorted(ORDER).toArray(Text[]::new);
  }

  boolean contains(Text value) {
    return Arrays.binarySearch(members, value, ORDER) >= 0;
  }
}
