package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.format.SampleTooSmall;
import io.rangefold.runtime.arrow.TimeScale;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Nanos;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;

/**
 * The timestamps of Impala, Hive and Spark: nanoseconds of the day, then the Julian day.
 *
 * <p>They have both the range of TIMESTAMP and the digits of TIMESTAMP_NS, and no statistics to
 * tell which a column uses. So a column is a TIMESTAMP until a value with nanoseconds is found: in
 * a sample, or else by the scan, whose error has the statement planned again.
 */
final class Int96 {
  static final long SAMPLE_ROWS = 64 * Batch.MAX_ROWS;

  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  /** The last microsecond of 9999. With 999 nanoseconds more it is Hive's greatest timestamp. */
  private static final long END_OF_9999 = 253_402_300_799_999_999L;

  private Int96() {}

  static long word(byte[] bytes, int at, TimeScale times) {
    long nanosOfDay = LittleEndian.getLong(bytes, at);
    long day = LittleEndian.getInt(bytes, at + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
    // Spark lets this sum wrap when it writes distant dates, and wrapping again undoes that.
    long sum = day * Interval.MICROS_PER_DAY + Math.floorDiv(nanosOfDay, Nanos.PER_MICRO);
    long micros = Math.max(sum, -Infinity.TIMESTAMP);
    int rest = Math.floorMod(nanosOfDay, Nanos.PER_MICRO);
    if (times.type().kind().hasNanos()) {
      if (!Nanos.holds(micros, rest)) {
        throw times.outOfRange();
      }
      return Nanos.of(micros, rest);
    } else if (rest == 0 || times.floorsNanos() || micros == END_OF_9999) {
      return micros;
    }
    throw new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        ("column \"%s\" has nanoseconds, and its first rows had none. To keep them, set"
                + " sample_size = -1, and to drop them, %s = true")
            .formatted(times.column(), TimeScale.FLOOR_OPTION),
        new SampleTooSmall());
  }

  /** The file with each INT96 column typed by so many of its first rows. */
  static ParquetFile inferTypes(Query query, ParquetFile file, long rows) {
    return file.withColumns(
        column ->
            column.physical() == Type.INT96 && hasNanos(query, file, column, rows)
                ? column.readAs(DataType.TIMESTAMP_NS, false)
                : column);
  }

  /** Any other fault in the column is left for a query that reads it. */
  private static boolean hasNanos(Query query, ParquetFile file, ParquetColumn column, long rows) {
    try (OpenFile open = new OpenFile();
        Reservation memory = query.memory().child()) {
      ColumnChunkReader reader =
          new ColumnChunkReader(query, open, column, ColumnFacts.UNKNOWN, memory);
      return file.file()
          .read(
              () -> {
                open.use(file.file());
                decode(reader, column, file.rowGroups(), rows);
                return false;
              });
    } catch (RangefoldException e) {
      if (!e.code().isDataError()) {
        throw e;
      }
      return e.getCause() instanceof SampleTooSmall;
    }
  }

  private static void decode(
      ColumnChunkReader reader, ParquetColumn column, List<RowGroup> groups, long entries)
      throws IOException {
    long left = entries;
    for (RowGroup group : groups) {
      reader.start(group);
      long end = Math.min(left, column.chunkIn(group).getNum_values());
      for (long entry = 0, count; entry < end; entry += count) {
        count = Math.min(Math.min(Batch.MAX_ROWS, end - entry), reader.seek(entry));
        reader.read(entry, Picks.all((int) count));
      }
      left -= end;
    }
  }
}
