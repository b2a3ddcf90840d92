package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;

/**
 * Numbers sparse integer keys with an unchained hash table, built in parallel: the keys' hashes are
 * sorted, and a directory on their leading bits says where each lies. The hash is one to one, so
 * equal hashes are equal keys, and a key's number is the position of its hash.
 */
final class KeyHashTable implements KeyNumbering {
  private static final long ODD_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

  private final KeyCodes codes;
  private final long[] hashes;
  private final int count;
  private final KeyDirectory directory;

  KeyHashTable(Query query, KeyCodes codes, Relation keys, Reservation memory) {
    this.codes = codes;
    int rows = keys.rows();
    long[] unsorted = memory.longs(rows);
    query.parallelRanges(
        rows,
        (start, end) -> {
          long[] batch = new long[Batch.MAX_ROWS];
          for (int from = start; from < end; from += Batch.MAX_ROWS) {
            int size = Math.min(Batch.MAX_ROWS, end - from);
            codes.encode(keys.columns(), from, size, batch);
            hash(batch, size);
            System.arraycopy(batch, 0, unsorted, from, size);
          }
        });
    RadixSort sort = RadixSort.sort(query, unsorted, rows, memory);
    hashes = sort.keys();
    memory.free(sort.order());
    if (sort.moved()) {
      memory.free(unsorted);
    }
    int last = 0;
    for (int i = 1; i < rows; i++) {
      long hash = hashes[i];
      last += hash != hashes[last] ? 1 : 0;
      hashes[last] = hash;
    }
    count = Math.min(rows, last + 1);
    directory = new KeyDirectory(query, hashes, new int[] {0, count}, 1, count, memory);
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public Clusters.Finder newFinder() {
    long[] batch = new long[Batch.MAX_ROWS];

    KeyDirectory.Search search = directory.new Search();
    return (keys, rows, numbers) -> {
      codes.encode(keys, 0, rows, batch);
      hash(batch, rows);
      KeyDirectory.copyClusters(null, 0, rows, numbers);
      search.find(batch, 0, rows, true, numbers);
      confirm(batch, rows, numbers);
    };
  }

  /** Turns the position after where each hash would be into its number. */
  private void confirm(long[] batch, int rows, int[] numbers) {
    for (int i = 0; i < rows; i++) {
      int last = numbers[i] - 1;
      long difference = hashes[Math.max(0, last)] ^ batch[i];
      numbers[i] = last | (int) ((difference | -difference) >> 63);
    }
  }

  private static void hash(long[] batch, int rows) {
    for (int i = 0; i < rows; i++) {
      batch[i] = hash(batch[i]);
    }
  }

  /** One to one, and best in its leading bits. */
  static long hash(long key) {
    return (key ^ key >>> 32) * ODD_MULTIPLIER;
  }
}
