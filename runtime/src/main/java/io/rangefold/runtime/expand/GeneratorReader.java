package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's place among a {@link Generator}'s values, and the column that it is filling. */
abstract class GeneratorReader {
  protected final ColumnBuffer buffer = new ColumnBuffer();
  private final Layout layout;
  private boolean hasNulls;

  GeneratorReader(DataType type) {
    layout = type.layout();
  }

  static GeneratorReader of(Generator generator, Query query) {
    return generator instanceof Generator.Elements elements
        ? new ElementReader(elements, query)
        : new TermReader((Generator.Terms) generator, query);
  }

  /** Moves to the first value for a row, and returns the number of its values. */
  abstract long open(Batch input, int row);

  /** Passes over some of the row's remaining values. */
  abstract void skip(long count);

  /** Puts some of the row's remaining values in the column, from a place on. */
  abstract void write(int at, int count);

  /** About how many more of the row's values the column can take before it has too much text. */
  long room() {
    return Long.MAX_VALUE;
  }

  /** Starts the next column in the same arrays. */
  void clear() {
    if (hasNulls) {
      Arrays.fill(buffer.nulls(), false);
      hasNulls = false;
    }
  }

  final void writeNulls(int at, int count) {
    hasNulls = true;
    Arrays.fill(buffer.nulls(), at, at + count, true);
    for (int word = 0; word < layout.wordsPerRow(); word++) {
      Arrays.fill(buffer.words(word), at, at + count, 0);
    }
  }

  final Column column() {
    return Column.of(layout, buffer::words, dictionary(), hasNulls ? buffer.nulls() : null);
  }

  protected @Nullable Dictionary dictionary() {
    return null;
  }
}
