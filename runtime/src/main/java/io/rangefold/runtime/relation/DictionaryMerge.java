package io.rangefold.runtime.relation;

import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives stretches of a text column, each with a dictionary of its own, one dictionary. One that is
 * mostly used is copied whole, and any other row by row. O(rows + bytes), in parallel.
 */
final class DictionaryMerge {
  private final Query query;
  private final long[] words;
  private final boolean @Nullable [] nulls;
  private final List<Part> parts = new ArrayList<>();

  /** Rows whose words are still codes of {@code dictionary}. */
  record Stretch(int from, int to, Dictionary dictionary) {}

  /** Consecutive strings of the result: a whole dictionary, or else the rows of one stretch. */
  private static final class Part {
    final List<Stretch> stretches = new ArrayList<>();
    final boolean whole;
    long bytes;
    int firstCode;
    int firstByte;

    Part(boolean whole) {
      this.whole = whole;
    }

    Stretch first() {
      return stretches.get(0);
    }

    int strings() {
      return whole ? first().dictionary.size() : first().to - first().from;
    }
  }

  DictionaryMerge(Query query, long[] words, boolean @Nullable [] nulls) {
    this.query = query;
    this.words = words;
    this.nulls = nulls;
  }

  /**
   * Recodes the words. The result is reserved while it is made, and is then the caller's to keep.
   *
   * @param uses the rows that have each dictionary
   */
  Dictionary merge(List<Stretch> stretches, Map<Dictionary, Long> uses, Reservation memory) {
    Map<Dictionary, Part> wholes = new HashMap<>();
    for (Stretch stretch : stretches) {
      boolean whole = stretch.dictionary.size() <= uses.getOrDefault(stretch.dictionary, 0L);
      Part part = whole ? wholes.computeIfAbsent(stretch.dictionary, key -> add(true)) : add(false);
      part.stretches.add(stretch);
    }
    forEachPart(this::measure);
    int size = 0;
    long length = 0;
    for (Part part : parts) {
      part.firstCode = size;
      part.firstByte = DictionaryBuilder.checked(length);
      size += part.strings();
      length += part.bytes;
    }
    if (size == 0) {
      return Dictionary.EMPTY;
    }
    long reserved = length + (long) Integer.BYTES * size;
    memory.grow(reserved);
    byte[] bytes = new byte[DictionaryBuilder.checked(length)];
    int[] offsets = new int[size + 1];
    forEachPart(
        part -> {
          if (part.whole) {
            copyWhole(part, bytes, offsets);
          } else {
            copyRows(part, bytes, offsets);
          }
        });
    memory.shrink(reserved);
    Dictionary merged = new Dictionary(bytes, offsets, size, false);
    return uses.keySet().stream().allMatch(Dictionary::isAscii) ? merged.surveyed() : merged;
  }

  private Part add(boolean whole) {
    Part part = new Part(whole);
    parts.add(part);
    return part;
  }

  private void forEachPart(Consumer<Part> action) {
    long strings = parts.stream().mapToLong(Part::strings).sum();
    int tasks = (int) Math.min(parts.size(), strings / query.morselRows(strings) + 1);
    long count = parts.size();
    query.parallel(
        tasks,
        task ->
            parts
                .subList((int) (count * task / tasks), (int) (count * (task + 1) / tasks))
                .forEach(action));
  }

  private void measure(Part part) {
    Dictionary source = part.first().dictionary;
    long bytes = part.whole ? source.start(source.size()) - source.start(0) : 0;
    for (int row = part.first().from; !part.whole && row < part.first().to; row++) {
      bytes += isNull(row) ? 0 : source.end((int) words[row]) - source.start((int) words[row]);
    }
    part.bytes = bytes;
  }

  private void copyWhole(Part part, byte[] bytes, int[] offsets) {
    Dictionary source = part.first().dictionary;
    System.arraycopy(source.bytes(), source.start(0), bytes, part.firstByte, (int) part.bytes);
    int moved = part.firstByte - source.start(0);
    RowLists.shift(moved, source.offsets(), source.size() + 1, offsets, part.firstCode);
    for (Stretch stretch : part.stretches) {
      recode(stretch, part.firstCode);
    }
  }

  private void recode(Stretch stretch, int firstCode) {
    for (int row = stretch.from; row < stretch.to; row++) {
      words[row] += isNull(row) ? 0 : firstCode;
    }
  }

  private void copyRows(Part part, byte[] bytes, int[] offsets) {
    Stretch stretch = part.first();
    Dictionary source = stretch.dictionary;
    int at = part.firstByte;
    for (int row = stretch.from, code = part.firstCode; row < stretch.to; row++, code++) {
      if (!isNull(row)) {
        int start = source.start((int) words[row]);
        int length = source.end((int) words[row]) - start;
        System.arraycopy(source.bytes(), start, bytes, at, length);
        at += length;
        words[row] = code;
      }
      offsets[code + 1] = at;
    }
  }

  private boolean isNull(int row) {
    return nulls != null && nulls[row];
  }
}
