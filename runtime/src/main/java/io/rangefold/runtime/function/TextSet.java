package io.rangefold.runtime.function;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.value.Text;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The constants of an IN list of texts, searched by halving once their hashes allow. */
public final class TextSet {
  /** Most comparisons are decided by length alone. */
  private static final Comparator<Text> ORDER =
      (one, other) ->
          one.length() == other.length() ? one.compare(other) : one.length() - other.length();

  private final Text[] members;
  private final WordSet hashes;

  public TextSet(List<byte[]> members) {
    this.members = members.stream().map(Text::constant).sorted(ORDER).toArray(Text[]::new);
    hashes = new WordSet(Arrays.stream(this.members).mapToLong(TextSet::hash).toArray());
  }

  boolean contains(Text value) {
    return hashes.contains(hash(value)) && Arrays.binarySearch(members, value, ORDER) >= 0;
  }

  /** Reads only the two ends of a text. */
  private static long hash(Text text) {
    int size = Math.min(Long.BYTES, text.length());
    return 31 * ByteStrings.word(text.bytes(), text.start(), text.start() + size)
        + ByteStrings.word(text.bytes(), text.end() - size, text.end());
  }
}
