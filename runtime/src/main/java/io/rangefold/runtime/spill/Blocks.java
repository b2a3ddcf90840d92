package io.rangefold.runtime.spill;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The blocks of some partitions of a {@link BatchStore}, one after another. Thread-safe. */
final class Blocks {
  final Query query;
  final List<DataType> types;
  final SpillFile file;

  /** The size of all dictionaries and copied text in the store. */
  final long dictionaryBytes;

  private final Supplier<List<Block>> lister;

  /** A join has all its pieces at hand, and their lists together may be larger than the budget. */
  private SoftReference<Listing> listing = new SoftReference<>(null);

  Blocks(
      Query query,
      List<DataType> types,
      SpillFile file,
      Supplier<List<Block>> lister,
      long dictionaryBytes) {
    this.query = query;
    this.types = types;
    this.file = file;
    this.lister = lister;
    this.dictionaryBytes = dictionaryBytes;
  }

  synchronized Listing listing() {
    Listing known = listing.get();
    if (known == null) {
      known = new Listing(lister.get());
      listing = new SoftReference<>(known);
    }
    return known;
  }

  /** The blocks, with the rows and the text that precede each, and then the totals. */
  static final class Listing {
    final List<Block> list;
    final long[] starts;

    /** Takes a pass over the held batches, which an input that plainly fits is spared. */
    private long @Nullable [] textBefore;

    private Listing(List<Block> list) {
      this.list = list;
      starts = new long[list.size() + 1];
      for (int i = 0; i < list.size(); i++) {
        starts[i + 1] = starts[i] + list.get(i).rows();
      }
    }

    long rows() {
      return starts[list.size()];
    }

    int holding(long row) {
      int found = Arrays.binarySearch(starts, row);
      return found >= 0 ? found : -found - 2;
    }

    synchronized long textBefore(long row) {
      if (textBefore == null) {
        textBefore = new long[list.size() + 1];
        for (int i = 0; i < list.size(); i++) {
          textBefore[i + 1] = textBefore[i] + list.get(i).textBytes(list.get(i).rows());
        }
      }
      int block = holding(row);
      int within = (int) (row - starts[block]);
      return textBefore[block] + (within == 0 ? 0 : list.get(block).textBytes(within));
    }
  }
}
