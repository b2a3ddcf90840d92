package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.value.Values;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds where a key is in each row's map. If it comes twice, the later entry counts. */
final class KeyFinder {
  private static final int ABSENT = -1;

  private final ListLeaf keys;
  private final Object key;

  /** By the codes of the latest dictionary: -1 for the key, and otherwise 0. */
  private byte[] matches = {};

  private @Nullable Dictionary matched;

  /** Takes a key that is text or an integer. */
  KeyFinder(LeafReader keys, Object key) {
    this.keys = new ListLeaf(keys);
    this.key = key;
  }

  LeafReader reader() {
    return keys.reader();
  }

  /** Gives the position from 0 in each of the wanted rows, or a negative number. */
  void find(long row, Picks rows, int[] found) throws IOException {
    Arrays.fill(found, 0, rows.count(), ABSENT);
    keys.read(row, rows, (values, from, count) -> search(values, from, count, found));
  }

  private void search(Column values, int from, int count, int[] found) {
    long[] words = values.words();
    int[] rows = keys.rows();
    int[] positions = keys.positions();
    byte[] byCode = values.hasDictionary() ? matchesIn(values.dictionary()) : null;
    long number = byCode == null ? ((Number) key).longValue() : 0;
    for (int i = 0; i < count; i++) {
      long word = words[from + i];
      int match = byCode != null ? byCode[(int) word] : word == number ? -1 : 0;
      found[rows[i]] = Math.max(found[rows[i]], positions[i] | ~match);
    }
  }

  private byte[] matchesIn(Dictionary strings) {
    if (!strings.equals(matched)) {
      byte[] text = Values.bytes(key);
      matched = strings;
      matches = new byte[strings.size()];
      for (int code = 0; code < matches.length; code++) {
        int start = strings.start(code);
        if (strings.end(code) - start == text.length
            && ByteStrings.same(strings.bytes(), start, text, 0, text.length)) {
          matches[code] = -1;
        }
      }
    }
    return matches;
  }
}
