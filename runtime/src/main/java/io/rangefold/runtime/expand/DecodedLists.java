package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.key.StringPool;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedParts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The elements of all the lists in a dictionary, one list after another. Any thread may read. */
final class DecodedLists implements AutoCloseable {
  private final Dictionary lists;
  private final Generator.Elements elements;
  private final NestedCodec element;
  private final Reservation memory;
  private final int[] firsts;
  private final Map<List<Integer>, Column> columns = new HashMap<>();

  DecodedLists(Dictionary lists, Generator.Elements elements, Reservation memory) {
    this.lists = lists;
    this.elements = elements;
    element = new NestedCodec(elements.type());
    this.memory = memory;
    firsts = memory.ints(lists.size() + 1);
    int count = 0;
    for (int code = 0; code < lists.size(); code++) {
      firsts[code] = count;
      for (int at = lists.start(code); at < lists.end(code); count++) {
        at = element.skip(lists.bytes(), at);
      }
    }
    firsts[lists.size()] = count;
  }

  /** The place of a list's first element, which is where the list before it ends. */
  int first(int code) {
    return firsts[code];
  }

  /** All the elements, or the field of them to which a path leads. */
  synchronized Column column(List<Integer> path) {
    return columns.computeIfAbsent(path, this::decode);
  }

  @Override
  public void close() {
    memory.close();
  }

  private Column decode(List<Integer> path) {
    int total = firsts[lists.size()];
    DataType type = elements.typeAt(path);
    Layout layout = type.layout();
    memory.grow(total * (1L + (long) Long.BYTES * layout.wordsPerRow()));
    ColumnBuffer all = new ColumnBuffer(total);
    ColumnBuffer buffer = new ColumnBuffer();
    NestedParts parts = new NestedParts();
    StringPool pool = new StringPool(memory);
    boolean hasNulls = false;
    for (int done = 0, at = lists.start(0); done < total; done += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, total - done);
      at = parts.resetToRun(element, lists.bytes(), at, count);
      Column some = parts.toColumn(element, path, buffer);
      if (some.hasDictionary()) {
        pool.recode(some, 0, count);
      }
      for (int word = 0; word < layout.wordsPerRow(); word++) {
        System.arraycopy(some.words(word), 0, all.words(word), done, count);
      }
      System.arraycopy(some.nullFlags(), 0, all.nulls(), done, count);
      hasNulls |= some.nulls() != null;
    }
    Dictionary strings = type.hasDictionary() ? pool.dictionary() : null;
    return Column.of(layout, all::words, strings, hasNulls ? all.nulls() : null);
  }
}
