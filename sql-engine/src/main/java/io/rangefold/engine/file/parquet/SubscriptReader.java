package io.rangefold.engine.file.parquet;

import static java.util.Objects.requireNonNull;

import io.rangefold.engine.catalog.Extraction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.DictionaryBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.PartBuffer;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Reads one element of each row's list, or one value of its map, straight from the leaf that holds
 * it. Text keeps its codes, unless a batch's values come from more than one dictionary.
 */
final class SubscriptReader implements FieldReader {
  private final ListLeaf leaf;
  private final Reservation memory;
  private final @Nullable KeyFinder keys;

  /** The position from 0 that is wanted in each row. */
  private final int[] wanted = new int[Batch.MAX_ROWS];

  private final int[] chosen = new int[Batch.MAX_ROWS];
  private final ColumnBuffer output = new ColumnBuffer();
  private int rowsAtOnce;

  /** The values from which the batch's first was taken. */
  private @Nullable Column source;

  private @Nullable DictionaryBuilder copies;

  /** The text that was copied for this batch, and the most that has been paid for. */
  private long copiedBytes;

  private long paidBytes;

  /** Takes a LIST or MAP that lies in no list. */
  SubscriptReader(
      ParquetField field,
      Extraction extraction,
      Function<ParquetColumn, LeafReader> leaves,
      Reservation memory) {
    this.memory = memory;
    Object subscript = requireNonNull(extraction.subscript());
    ParquetField part = field.parts().get(0);
    if (field.kind() == ParquetField.Kind.MAP) {
      keys = new KeyFinder(leaves.apply(requireNonNull(part.parts().get(0).column())), subscript);
      part = part.parts().get(1);
    } else {
      keys = null;
      Arrays.fill(wanted, ((Number) subscript).intValue() - 1);
    }
    for (int place : extraction.fields()) {
      part = part.parts().get(place);
    }
    leaf = new ListLeaf(leaves.apply(requireNonNull(part.column())));
  }

  /** Whether it can read a LIST or MAP. Keys that may be NULL have to be checked in whole maps. */
  static boolean accepts(ParquetField field) {
    ParquetField element = field.parts().get(0);
    return field.kind() == ParquetField.Kind.LIST
        || element.parts().get(0).definition() == element.definition();
  }

  @Override
  public void start(RowGroup group) {
    if (keys != null) {
      keys.reader().start(group);
    }
    leaf.reader().start(group);
    double bytes = (double) leaf.reader().column().chunkIn(group).getTotal_uncompressed_size();
    rowsAtOnce = PartBuffer.rowsAtOnce(group.getNum_rows(), bytes);
  }

  @Override
  public long seek(long row) {
    return rowsAtOnce;
  }

  @Override
  public Column read(long row, Picks rows) throws IOException {
    if (keys != null) {
      keys.find(row, rows, wanted);
    }
    Layout layout = leaf.reader().column().readable().type().layout();
    Arrays.fill(output.nulls(), 0, rows.count(), true);
    for (int word = 0; word < layout.wordsPerRow(); word++) {
      Arrays.fill(output.words(word), 0, rows.count(), 0);
    }
    source = null;
    copies = null;
    copiedBytes = 0;
    leaf.read(row, rows, this::take);
    if (source == null) {
      return Column.ofNulls(layout, rows.count());
    }
    return copies == null
        ? source.withArrays(output::words, output.nulls())
        : Column.ofCodes(output.words(), copies.build(false), output.nulls());
  }

  private void take(Column values, int from, int count) {
    int taken = choose(count);
    if (taken == 0) {
      return;
    }
    int[] rows = leaf.rows();
    boolean[] nulls = output.nulls();
    for (int word = 0; word < values.layout().wordsPerRow(); word++) {
      long[] stored = values.words(word);
      long[] target = output.words(word);
      for (int i = 0; i < taken; i++) {
        target[rows[chosen[i]]] = stored[from + chosen[i]];
        nulls[rows[chosen[i]]] = false;
      }
    }
    if (source == null) {
      source = values;
    } else if (copies != null
        || (values.hasDictionary() && !values.dictionary().equals(source.dictionary()))) {
      int first = rows[chosen[0]];
      if (copies == null) {
        copies = new DictionaryBuilder(Batch.MAX_ROWS, Batch.MAX_ROWS);
        copyText(source, 0, first, copies);
      }
      copyText(values, first, rows[chosen[taken - 1]] + 1, copies);
    }
  }

  /** Lists which of so many values are wanted, and counts them. */
  private int choose(int count) {
    int[] rows = leaf.rows();
    int[] positions = leaf.positions();
    int taken = 0;
    for (int i = 0; i < count; i++) {
      chosen[taken] = i;
      int difference = positions[i] ^ wanted[rows[i]];
      taken += ~(difference | -difference) >>> 31;
    }
    return taken;
  }

  /** Gives the rows {@code [from, to)}, whose codes are those of some values, codes of copies. */
  private void copyText(Column values, int from, int to, DictionaryBuilder target) {
    long[] codes = output.words();
    boolean[] nulls = output.nulls();
    copiedBytes += Column.ofCodes(codes, values.dictionary(), nulls).textBytes(from, to);
    if (copiedBytes > paidBytes) {
      memory.grow(copiedBytes - paidBytes);
      paidBytes = copiedBytes;
    }
    for (int row = from; row < to; row++) {
      codes[row] = nulls[row] ? 0 : target.add(values.dictionary(), (int) codes[row]);
    }
  }
}
