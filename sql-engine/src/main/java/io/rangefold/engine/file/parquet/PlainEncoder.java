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
import io.rangefold.runtime.value.Uuids;
import java.time.ZoneOffset;

/** Writes one page's values one after another, as {@link Schemas} declares them. */
final class PlainEncoder {
  private static final long MAX_INTERVAL_MILLIS = 0xFFFF_FFFFL;

  private final ParquetColumn column;
  private int bits;

  PlainEncoder(ParquetColumn column) {
    this.column = column;
  }

  /** Appends values, none of them NULL. */
  void append(Column values, int count, Text out) {
    long[] words = values.words();
    switch (column.physical()) {
      case INT32, INT64, DOUBLE -> {
        int at = out.extend((long) count * column.width());
        LittleEndian.narrow(words, count, column.width(), out.bytes(), at);
      }
      case BYTE_ARRAY -> appendStrings(values.dictionary(), words, count, out);
      default -> appendEach(values, count, out);
    }
  }

  private void appendEach(Column values, int count, Text out) {
    for (int row = 0; row < count; row++) {
      long word = values.words()[row];
      switch (column.physical()) {
        case BOOLEAN -> appendBit(word, bits++, out);
        case FLOAT ->
            appendInt(Float.floatToRawIntBits((float) Double.longBitsToDouble(word)), out);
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

  private static void appendStrings(Dictionary strings, long[] codes, int count, Text out) {
    for (int row = 0; row < count; row++) {
      int code = (int) codes[row];
      appendInt(strings.end(code) - strings.start(code), out);
      out.append(strings.bytes(), strings.start(code), strings.end(code));
    }
  }

  private void appendWide(long high, long low, Text out) {
    Meaning.Form form = column.readable().form();
    if (form != Meaning.Form.INTERVAL) {
      appendLong(Long.reverseBytes(form == Meaning.Form.UUID ? Uuids.flip(high) : high), out);
      appendLong(Long.reverseBytes(low), out);
      return;
    }
    Interval interval = Interval.ofWords(high, low);
    boolean negative = interval.months() < 0 || interval.days() < 0 || low < 0;
    if (negative || low % 1000 != 0 || low / 1000 > MAX_INTERVAL_MILLIS) {
      throw unwritable(interval);
    }
    appendInt(interval.months(), out);
    appendInt(interval.days(), out);
    appendInt((int) (low / 1000), out);
  }

  private RangefoldException unwritable(Interval interval) {
    String name = '"' + column.name().replace("\"", "\"\"") + '"';
    String advice =
        column.path().size() > 1
            ? "Cast the column to a type that has VARCHAR in its place"
            : "Write its seconds with epoch(%1$s), or its text with CAST(%1$s AS VARCHAR)"
                .formatted(name);
    return new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        ("column %s holds the INTERVAL '%s', and Parquet's has no negative parts, no"
                + " fractions of a millisecond and at most 1193 hours. %s")
            .formatted(name, TextForm.format(DataType.INTERVAL, interval, ZoneOffset.UTC), advice));
  }
}
