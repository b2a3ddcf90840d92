package io.rangefold.engine.embed;

import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.key.StringPool;
import io.rangefold.runtime.memory.Reservation;
import org.jspecify.annotations.Nullable;

/**
 * Gives one thread's batches of text a common dictionary, as a stored table's have, so that joins
 * and grouping work on codes. It gives up once the column proves to have many values.
 */
final class PooledText implements VectorReader {
  private static final int MAX_STRINGS = 4 * Batch.MAX_ROWS;

  private final VectorReader source;
  private final Reservation memory;
  private @Nullable StringPool pool;
  private @Nullable Dictionary pooled;

  PooledText(VectorReader source, Reservation memory) {
    this.source = source;
    this.memory = memory.child();
    pool = new StringPool(this.memory);
  }

  @Override
  public Column read(int from, int count) {
    Column text = source.read(from, count);
    if (pool == null) {
      return text;
    }
    pool.recode(text, 0, count);
    Dictionary latest = pool.dictionary();
    // Work on a code is remembered only while the dictionary is the same object.
    if (pooled == null
        || latest.start(latest.size()) != pooled.start(pooled.size())
        || latest.size() != pooled.size()) {
      pooled = latest;
    }
    if (pooled.size() > MAX_STRINGS) {
      pool = null;
      memory.close();
    }
    return new Column(text.words(), null, pooled, text.nulls());
  }
}
