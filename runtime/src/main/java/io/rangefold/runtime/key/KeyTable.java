package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the distinct rows of some key columns from 0, in order of first appearance. NULL equals
 * NULL, and doubles and intervals are equal as they are in comparisons.
 *
 * <p>The table learns the range of each key, taking text by the number of its string. While all
 * combinations of the ranges are few, an array maps a key to its id; otherwise a hash table does.
 * Either way a row costs O(1), amortised.
 */
public final class KeyTable {
  private static final int MAX_DIRECT_CODES = 1 << 30;

  private final List<DataType> types;
  private final int expectedKeys;
  private final Reservation memory;
  private final Runnable cancellationCheck;
  private final KeyStore store;
  private final KeyBatch inserted;
  private KeyPacking packing;
  private Reservation indexMemory;
  private KeyIndex index;

  /** Makes a table for few keys, whose growth need not be stopped. */
  public KeyTable(List<DataType> types, int expectedKeys, Reservation memory) {
    this(types, expectedKeys, memory, () -> {});
  }

  /**
   * Makes an empty table.
   *
   * @param expectedKeys how many keys to make room for at once; it grows past that as needed
   * @param cancellationCheck throws to stop the rebuilding of a large index
   */
  public KeyTable(
      List<DataType> types, int expectedKeys, Reservation memory, Runnable cancellationCheck) {
    this.cancellationCheck = cancellationCheck;
    this.types = types;
    this.expectedKeys = expectedKeys;
    this.memory = memory;
    store = new KeyStore(types, expectedKeys, memory);
    inserted = newBatch(true);
    packing = KeyPacking.empty(KeyEncoder.lanes(types));
    indexMemory = memory.child();
    index = new DirectIndex(packing, indexMemory);
  }

  /** Writes the ids of at most a batch of rows, adding new keys. For one thread at a time. */
  public void insert(Column[] keys, int count, int[] ids) {
    NoInline.run(() -> inserted.load(keys, count));
    Column[] lanes = inserted.lanes();
    if (size() + count > index.capacity() || !index.encode(lanes, count, inserted.codes())) {
      // A hash index takes keys from outside the packing, so the stored ones are looked at again.
      packing = index instanceof DirectIndex ? packing : packing.including(store.lanes(), size());
      packing = packing.including(lanes, count);
      NoInline.run(() -> rebuildIndex(Math.max(expectedKeys, size() + count)));
      index.encode(lanes, count, inserted.codes());
    }
    NoInline.run(() -> index.insert(inserted, ids));
    NoInline.run(inserted::storeAdded);
  }

  /** Valid once nothing more is inserted. */
  KeyLookup newLookup() {
    KeyBatch batch = newBatch(false);
    return (keys, count, ids) -> {
      NoInline.run(() -> batch.load(keys, count));
      index.encode(batch.lanes(), count, batch.codes());
      NoInline.run(() -> index.find(batch, ids));
    };
  }

  /** The number of distinct keys. */
  public int size() {
    return store.size();
  }

  /**
   * The key columns, with the key of id {@code i} in row {@code i}. Valid until the next insert.
   */
  public Column[] keys() {
    Column[] keys = new Column[types.size()];
    Arrays.setAll(keys, store::key);
    return keys;
  }

  private KeyBatch newBatch(boolean adding) {
    return new KeyBatch(
        store,
        new KeyEncoder(
            types,
            key ->
                new TextCoder(
                    adding
                        ? new ShortStrings(store.text(key), memory)
                        : store.text(key).numbering(false),
                    memory.threshold(Threshold.MEMO_STRINGS))));
  }

  private KeyIndex newIndex(int keys) {
    long directCodes =
        Math.max(
            memory.threshold(Threshold.DIRECT_CODES),
            (long) memory.threshold(Threshold.DIRECT_CODES_PER_KEY) * keys);
    if (packing.codes() <= Math.min(MAX_DIRECT_CODES, directCodes)) {
      return new DirectIndex(packing, indexMemory);
    }
    return packing.isOneWord() && keys <= memory.threshold(Threshold.WORD_INDEX_KEYS)
        ? new WordIndex(keys, indexMemory)
        : new HashIndex(packing, keys, indexMemory);
  }

  private void rebuildIndex(int keys) {
    indexMemory.close();
    indexMemory = memory.child();
    index = newIndex(keys);
    Column[] lanes = store.lanes();
    BatchBuffer buffer = new BatchBuffer(lanes.length);
    long[] codes = inserted.codes();
    for (int from = 0; from < size(); from += Batch.MAX_ROWS) {
      cancellationCheck.run();
      int count = Math.min(Batch.MAX_ROWS, size() - from);
      index.encode(buffer.slice(lanes, from, count).columns(), count, codes);
      index.restore(codes, count, from);
    }
  }
}
