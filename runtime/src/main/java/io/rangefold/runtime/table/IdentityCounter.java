package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Hands out the values of an identity column. Every version of a table shares one counter, outside
 * any transaction, so no value is handed out twice, and one that is rolled back leaves a gap.
 * Thread-safe.
 */
public final class IdentityCounter {
  private final long increment;

  /** May lie beyond every type's range, once the last value has been handed out. */
  private BigInteger next;

  public IdentityCounter(long first, long increment) {
    this.increment = increment;
    next = BigInteger.valueOf(first);
  }

  /**
   * Gives consecutive values, in the rows' order, to the rows that ask for one.
   *
   * @param asks a BOOLEAN column without NULLs
   * @param column takes the values
   * @param name that column's name, for an error
   */
  public TableVersion number(Query query, TableVersion rows, int asks, int column, String name) {
    List<Chunk> chunks = new ArrayList<>(rows.chunks());
    long[] starts = new long[chunks.size() + 1];
    query.parallel(chunks.size(), i -> starts[i + 1] = countAsking(chunks.get(i), asks));
    for (int i = 0; i < chunks.size(); i++) {
      starts[i + 1] += starts[i];
    }
    if (starts[chunks.size()] == 0) {
      return rows;
    }
    DataType type = rows.types().get(column);
    long first = reserve(starts[chunks.size()], type, name);
    query.parallel(
        chunks.size(),
        i -> {
          Segment numbered =
              numbered(chunks.get(i), asks, column, type, first + starts[i] * increment);
          query.memory().grow(numbered.bytes());
          chunks.set(i, chunks.get(i).with(column, numbered));
        });
    return new TableVersion(rows.types(), chunks);
  }

  /** Takes so many values, or none if the type cannot hold them all, and returns the first. */
  private synchronized long reserve(long count, DataType type, String name) {
    BigInteger first = next;
    BigInteger step = BigInteger.valueOf(increment);
    BigInteger last = first.add(step.multiply(BigInteger.valueOf(count - 1)));
    if (!holds(type, first) || !holds(type, last)) {
      throw new RangefoldException(
          ErrorCode.IDENTITY_EXHAUSTED,
          "Identity column \"%s\" would reach %s, which %s cannot hold"
              .formatted(name, last, type));
    }
    next = last.add(step);
    return first.longValue();
  }

  /** Whether a type is one of integers that has room for a value. */
  public static boolean holds(DataType type, BigInteger value) {
    int bits =
        switch (type.kind()) {
          case TINYINT -> Byte.SIZE;
          case SMALLINT -> Short.SIZE;
          case INTEGER -> Integer.SIZE;
          case BIGINT -> Long.SIZE;
          default -> 0;
        };
    return value.bitLength() < bits;
  }

  private static long countAsking(Chunk chunk, int asks) {
    return Arrays.stream(read(chunk, asks).words(), 0, chunk.rows()).filter(w -> w != 0).count();
  }

  private Segment numbered(Chunk chunk, int asks, int column, DataType type, long first) {
    long[] asking = read(chunk, asks).words();
    Column values = read(chunk, column);
    long[] words = values.words();
    boolean[] nulls = new boolean[chunk.rows()];
    long value = first;
    for (int row = 0; row < chunk.rows(); row++) {
      if (asking[row] != 0) {
        words[row] = value;
        value += increment;
      } else {
        nulls[row] = values.isNull(row);
      }
    }
    return Segment.of(type, Column.ofWords(words, nulls), chunk.rows());
  }

  private static Column read(Chunk chunk, int column) {
    return chunk.segment(column).read(0, chunk.rows(), new ColumnBuffer(chunk.rows()));
  }
}
