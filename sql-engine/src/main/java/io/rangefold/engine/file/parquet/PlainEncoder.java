package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import java.time.ZoneOffset;

/** Writes a column's values one after another, as {@link Schemas} declares them. */
record PlainEncoder(ParquetColumn column) {
  private static final long MAX_INTERVAL_MILLIS = 0xFFFF_FFFFL;

  /** Appends the values of the rows {@code [from, to)} that are not NULL. */
  void append(Column values, int from, int to, Text out) {
    int bits = 0;
    for (int row = from; row < to; row++) {
      if (values.isNull(row)) {
        continue;
      }
      long word = values.words()[row];
      switch (column.physical()) {
        case BOOLEAN -> appendBit(word, bits++, out);
        case INT32 -> appendInt((int) word, out);
        case INT64, DOUBLE -> appendLong(word, out);
        case FLOAT ->
            appendInt(Float.floatToRawIntBits((float) Double.longBitsToDouble(word)), out);
        case BYTE_ARRAY -> appendString(values.dictionary(), (int) word, out);
        default -> appendWide(values.highs()[row], word, out);
      }
    }
  }

  static void appendInt(int value, Text out) {
    int at = out.extend(Integer.BYTES);
    LittleEndian.putInt(out.bytes(), at, value);
  }

  private static void appendLong(long value, Text out) {
    int at = out.extend(Long.BYTES);
    LittleEndian.putLong(out.bytes(), at, value);
  }

  private static void appendBit(long bit, int index, Text out) {
    if (index % Byte.SIZE == 0) {
      out.appendByte(0);
    }
    out.bytes()[out.end() - 1] |= (byte) (bit << (index % Byte.SIZE));
  }

  private static void appendString(Dictionary strings, int code, Text out) {
    appendInt(strings.end(code) - strings.start(code), out);
    out.append(strings.bytes(), strings.start(code), strings.end(code));
  }

  private void appendWide(long high, long low, Text out) {
    if (column.readable().form() == Meaning.Form.BIG_ENDIAN) {
      appendLong(Long.reverseBytes(high), out);
      appendLong(Long.reverseBytes(low), out);
      return;
    }
    Interval interval = Interval.ofWords(high, low);
    boolean negative = interval.months() < 0 || interval.days() < 0 || low < 0;
    if (negative || low % 1000 != 0 || low / 1000 > MAX_INTERVAL_MILLIS) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE,
          ("column \"%s\" holds the INTERVAL '%s', and Parquet's has no negative parts, no"
                  + " fractions of a millisecond and at most 1193 hours. Cast it to VARCHAR")
              .formatted(
                  column.name(), TextForm.format(DataType.INTERVAL, interval, ZoneOffset.UTC)));
    }
    appendInt(interval.months(), out);
    appendInt(interval.days(), out);
    appendInt((int) (low / 1000), out);
  }
}
