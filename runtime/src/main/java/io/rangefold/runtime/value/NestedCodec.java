package io.rangefold.runtime.value;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import java.util.Arrays;

/**
 * Reads and writes the values of one type as parts of a LIST, STRUCT or MAP.
 *
 * <p>A nested value is a byte string: its parts, one after another. A MAP's parts are STRUCTs of a
 * key and a value. The encoding is canonical and preserves order, so whatever compares, hashes,
 * sorts, stores or spills text does the same for nested values, and two lists are joined or cut as
 * bytes. A part is a tag, 1 or else 2 for NULL, followed by
 *
 * <ul>
 *   <li>for a value held in words, its sort key, big-endian and with the sign flipped. The key of
 *       -0.0 is that of 0.0. An INTERVAL's is followed by its months and days.
 *   <li>for a string, its bytes with 0 as 1 1 and 1 as 1 2, and then a 0.
 *   <li>for a LIST or MAP, its parts and then a 0; for a STRUCT, its parts.
 * </ul>
 *
 * Where a type's values all have one width, a NULL is padded to it, so that a list of them is
 * indexed in constant time. Immutable.
 */
public final class NestedCodec {
  private static final byte END = 0;
  private static final byte PRESENT = 1;
  static final byte NULL = 2;
  static final byte ESCAPE = 1;
  private static final int VARIES = 0;
  private static final int MAX_INT_DIGITS = 9;
  private static final long ONES = 0x0101010101010101L;

  enum Form {
    INTEGER,
    DOUBLE,
    WIDE,
    INTERVAL,
    STRING,
    SEQUENCE,
    RECORD
  }

  private final DataType type;
  final Form form;
  private final NestedCodec[] parts;
  private final int width;

  /** The bits of a word that a one-word value does not use. */
  final int unused;

  private final byte[] ofNull;
  private final boolean hasIntervals;

  public NestedCodec(DataType type) {
    this.type = type;
    form = formOf(type);
    parts =
        type.fields().stream()
            .map(field -> new NestedCodec(field.type()))
            .toArray(NestedCodec[]::new);
    width = measure();
    unused = Long.SIZE - Byte.SIZE * (width - 1);
    ofNull = encodeNull();
    hasIntervals = form == Form.INTERVAL || Arrays.stream(parts).anyMatch(p -> p.hasIntervals);
  }

  public DataType type() {
    return type;
  }

  /** The codec of a STRUCT's field, or of any element of a LIST or MAP. */
  public NestedCodec part(int index) {
    return parts[form == Form.RECORD ? index : 0];
  }

  /** The bytes that every part of this type takes, or 0 if that varies. */
  public int width() {
    return width;
  }

  public static boolean isNull(byte[] bytes, int at) {
    return bytes[at] == NULL;
  }

  /** Where the first part of the nested part at a place begins. */
  public static int contents(int at) {
    return at + 1;
  }

  /** Whether the elements of a LIST or MAP within another value stop at a place. */
  public static boolean endsList(byte[] bytes, int at) {
    return bytes[at] == END;
  }

  /** Where a nested part ends, whose own parts end at a place. */
  public int afterContents(int at) {
    return form == Form.RECORD ? at : at + 1;
  }

  /** Adds the part at a place to a column of this type. The view is for its own use. */
  public void addTo(ColumnBuilder column, byte[] bytes, int at, Text view) {
    if (isNull(bytes, at)) {
      column.addNull();
    } else if (form == Form.INTEGER || form == Form.DOUBLE) {
      column.addWord(word(bytes, at));
    } else if (form == Form.WIDE || form == Form.INTERVAL) {
      column.addWide(high(bytes, at), word(bytes, at));
    } else {
      view(bytes, at, view);
      column.addBytes(view.bytes(), view.start(), view.end());
    }
  }

  /** The word of the part at a place, or its low word if it has two. That of a NULL is 0. */
  public long word(byte[] bytes, int at) {
    if (form == Form.INTEGER || form == Form.DOUBLE) {
      long key = key(bytes, at + 1) >> unused;
      return form == Form.DOUBLE ? DoubleOrder.bits(key) : key;
    }
    long second = key(bytes, at + 1 + Long.BYTES);
    return form == Form.WIDE
        ? second ^ Long.MIN_VALUE
        : (key(bytes, at + 1) - Interval.orderDays(high(bytes, at), 0)) * Interval.MICROS_PER_DAY
            + second;
  }

  /**
   * A number by which one-word parts that are not NULL are ordered. It may tell equal parts apart,
   * since its low bits are whatever follows a narrow one.
   */
  public static long rank(byte[] bytes, int at) {
    return key(bytes, at + 1);
  }

  /** The same as {@link #word} for a REAL or DOUBLE, but without a look at the type. */
  public static double floating(byte[] bytes, int at) {
    return Double.longBitsToDouble(DoubleOrder.bits(key(bytes, at + 1)));
  }

  /** The high word of a two-word part. */
  public long high(byte[] bytes, int at) {
    return key(bytes, at + 1 + (form == Form.INTERVAL ? 2 * Long.BYTES : 0));
  }

  /** A string or nested part that is not NULL, as a column holds it. It is seldom copied. */
  public Text view(byte[] bytes, int at, Text out) {
    if (form != Form.STRING) {
      return out.view(bytes, at + 1, skip(bytes, at) - (form == Form.SEQUENCE ? 1 : 0));
    }
    int stop = nextSpecial(bytes, at + 1, bytes.length);
    return bytes[stop] == END ? out.view(bytes, at + 1, stop) : unescape(bytes, at + 1, out);
  }

  /** Where the part that begins at a place ends. */
  public int skip(byte[] bytes, int at) {
    if (width != VARIES || isNull(bytes, at)) {
      return at + Math.max(1, width);
    }
    return form == Form.STRING ? skipString(bytes, at + 1) : skipParts(bytes, at + 1);
  }

  /**
   * A value of this nested type in a form whose bytes are equal and ordered exactly as values are.
   * That is the value itself, unless it holds intervals: 1 month equals 30 days, so their months
   * and days are blanked in a copy. The parts keep their offsets, but those intervals cannot be
   * read.
   */
  public Text comparable(Text value, Text buffer) {
    if (!hasIntervals) {
      return value;
    }
    buffer.clear().append(value);
    for (int at = 0, index = 0; at < buffer.end(); index++) {
      at = part(index).blankIntervals(buffer.bytes(), at);
    }
    return buffer;
  }

  /** Where a part of a value of this nested type begins, or the value's end if it has too few. */
  public int locate(Text value, long index) {
    if (form == Form.SEQUENCE && parts[0].width != VARIES) {
      return value.start() + parts[0].width * (int) Math.min(index, count(value));
    }
    int at = value.start();
    for (int passed = 0; passed < index && at < value.end(); passed++) {
      at = part(passed).skip(value.bytes(), at);
    }
    return at;
  }

  /** The number of elements in a value of this LIST or MAP type. */
  public int count(Text value) {
    NestedCodec element = parts[0];
    if (element.width != VARIES) {
      return value.length() / element.width;
    }
    int count = 0;
    for (int at = value.start(); at < value.end(); at = element.skip(value.bytes(), at)) {
      count++;
    }
    return count;
  }

  public void appendNull(Text out) {
    out.append(ofNull, 0, ofNull.length);
  }

  /** Appends a value that is held in words. Only a two-word type reads {@code high}. */
  public void appendWords(long high, long word, Text out) {
    int at = out.extend(width);
    byte[] bytes = out.bytes();
    bytes[at++] = PRESENT;
    if (form == Form.INTEGER || form == Form.DOUBLE) {
      putKey(bytes, at, (form == Form.DOUBLE ? DoubleOrder.key(word) : word) << unused);
    } else if (form == Form.WIDE) {
      putKey(bytes, at, high);
      putKey(bytes, at + Long.BYTES, word ^ Long.MIN_VALUE);
    } else {
      putKey(bytes, at, Interval.orderDays(high, word));
      putKey(bytes, at + Long.BYTES, Interval.orderMicros(word));
      putKey(bytes, at + 2 * Long.BYTES, high);
    }
  }

  /** Appends a string or a nested value, as a column holds it. */
  public void appendBytes(byte[] bytes, int from, int to, Text out) {
    open(out);
    int rest = from;
    if (form == Form.STRING) {
      for (int at; (at = nextSpecial(bytes, rest, to)) < to; rest = at + 1) {
        out.append(bytes, rest, at).appendByte(ESCAPE).appendByte(bytes[at] + 1);
      }
    }
    close(out.append(bytes, rest, to));
  }

  public void appendText(Text value, Text out) {
    appendBytes(value.bytes(), value.start(), value.end(), out);
  }

  /** Appends one row of a column of this type. */
  public void append(Column column, int row, Text out) {
    if (column.isNull(row)) {
      appendNull(out);
    } else if (column.hasDictionary()) {
      Dictionary strings = column.dictionary();
      int code = (int) column.words()[row];
      appendBytes(strings.bytes(), strings.start(code), strings.end(code), out);
    } else {
      appendWords(column.high(row), column.words()[row], out);
    }
  }

  /** Appends the rows {@code rows[from, to)} of a column of this type. */
  public void append(Column column, int[] rows, int from, int to, Text out) {
    if (column.isOneWord()) {
      appendWords(column, rows, from, to, out);
    } else {
      for (int i = from; i < to; i++) {
        append(column, rows[i], out);
      }
    }
  }

  /**
   * Appends the rows {@code [from, from + count)} of a column of this type.
   *
   * @param ends receives where each part ends, from {@code first} on
   */
  void appendAll(Column column, int from, int count, Text out, int[] ends, int first) {
    if (column.isOneWord()) {
      appendAllWords(column, from, count, out, ends, first);
    } else if (form != Form.STRING || !appendPlainStrings(column, from, count, out, ends, first)) {
      for (int i = 0; i < count; i++) {
        append(column, from + i, out);
        ends[first + i] = out.end();
      }
    }
  }

  /** Writes a NULL into room that is known to be there, and returns where it ends. */
  int putNull(byte[] target, int at) {
    target[at] = NULL;
    if (width != VARIES) {
      System.arraycopy(ofNull, 0, target, at, width);
    }
    return at + ofNull.length;
  }

  /** Likewise for the beginning of a nested part. */
  static int putOpen(byte[] target, int at) {
    target[at] = PRESENT;
    return at + 1;
  }

  /** Likewise for the LIST or MAP of some encoded elements. */
  static int putList(byte[] elements, int from, int to, byte[] target, int at) {
    ByteStrings.append(elements, from, target, putOpen(target, at), to - from);
    target[at + 1 + to - from] = END;
    return at + 2 + to - from;
  }

  /** Begins a nested part in place. Its own parts are appended next, and then it is closed. */
  public void open(Text out) {
    out.appendByte(PRESENT);
  }

  public void close(Text out) {
    if (form != Form.RECORD) {
      out.appendByte(END);
    }
  }

  /** Returns where the part ends. */
  private int blankIntervals(byte[] bytes, int from) {
    int end = skip(bytes, from);
    if (form == Form.INTERVAL) {
      putKey(bytes, end - Long.BYTES, 0);
    } else if (hasIntervals) {
      for (int at = from + 1, index = 0; at < end && bytes[at] != END; index++) {
        at = part(index).blankIntervals(bytes, at);
      }
    }
    return end;
  }

  private void appendAllWords(Column column, int from, int count, Text out, int[] ends, int first) {
    int at = out.extend((long) width * count);
    byte[] bytes = out.bytes();
    long[] words = column.words();
    boolean[] nulls = column.nulls();
    for (int i = 0; i < count; i++) {
      at = putWord(words[from + i], nulls != null && nulls[from + i], bytes, at);
      ends[first + i] = at;
    }
  }

  private void appendWords(Column column, int[] rows, int from, int to, Text out) {
    int at = out.extend((long) width * (to - from));
    byte[] bytes = out.bytes();
    long[] words = column.words();
    boolean[] nulls = column.nulls();
    for (int i = from; i < to; i++) {
      at = putWord(words[rows[i]], nulls != null && nulls[rows[i]], bytes, at);
    }
  }

  private int putWord(long word, boolean isNull, byte[] bytes, int at) {
    bytes[at] = isNull ? NULL : PRESENT;
    putKey(bytes, at + 1, (form == Form.DOUBLE ? DoubleOrder.key(word) : word) << unused);
    return at + width;
  }

  /**
   * Copies strings as if none needed escapes, which is quicker than to look first. If the copies
   * then hold any 0 or 1 besides their own tags and ends, it takes them back and returns false.
   */
  private static boolean appendPlainStrings(
      Column column, int from, int count, Text out, int[] ends, int first) {
    int start = out.extend(column.textBytes(from, from + count) + 2L * count);
    byte[] target = out.bytes();
    byte[] source = column.dictionary().bytes();
    int[] offsets = column.dictionary().offsets();
    long[] codes = column.words();
    boolean[] nulls = column.nulls();
    int at = start;
    int present = 0;
    for (int i = 0; i < count; ends[first + i++] = at) {
      if (nulls != null && nulls[from + i]) {
        target[at++] = NULL;
      } else {
        int code = (int) codes[from + i];
        at = putList(source, offsets[code], offsets[code + 1], target, at);
        present++;
      }
    }
    boolean plain = countSpecial(target, start, at) == 2 * present;
    out.view(target, out.start(), plain ? at : start);
    return plain;
  }

  /** The number of 0s and 1s in {@code bytes[from, to)}, after which a word may be overwritten. */
  private static int countSpecial(byte[] bytes, int from, int to) {
    LittleEndian.putLong(bytes, to, -1);
    long count = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long halves = (LittleEndian.getLong(bytes, at) >>> 1) & (0x7F * ONES);
      count += (((~(halves + 0x7F * ONES) >>> 7) & ONES) * ONES) >>> (Long.SIZE - Byte.SIZE);
    }
    return (int) count;
  }

  private int skipParts(byte[] bytes, int from) {
    int at = from;
    if (form == Form.RECORD) {
      for (NestedCodec field : parts) {
        // A call back to skip is not inlined, and most fields need none.
        if (field.width != VARIES) {
          at += field.width;
        } else if (field.form == Form.STRING && !isNull(bytes, at)) {
          at = skipString(bytes, at + 1);
        } else {
          at = field.skip(bytes, at);
        }
      }
      return at;
    }
    while (bytes[at] != END) {
      at = parts[0].skip(bytes, at);
    }
    return at + 1;
  }

  /** No escape has a 0 in it, so the first 0 is the end. */
  private static int skipString(byte[] bytes, int from) {
    if (from <= bytes.length - Long.BYTES) {
      // Most strings are short, and entering the loop costs more than its first round.
      long word = LittleEndian.getLong(bytes, from);
      long zeros = (word - ONES) & ~word & (ONES << 7);
      if (zeros != 0) {
        return from + (Long.numberOfTrailingZeros(zeros) >>> 3) + 1;
      }
    }
    return nextBelow(ESCAPE, bytes, from, bytes.length) + 1;
  }

  private static Text unescape(byte[] bytes, int from, Text out) {
    out.clear();
    for (int at = from; bytes[at] != END; at++) {
      out.appendByte(bytes[at] == ESCAPE ? bytes[++at] - 1 : bytes[at]);
    }
    return out;
  }

  /** The first 0 or 1 in {@code bytes[from, to)}, or {@code to}. */
  static int nextSpecial(byte[] bytes, int from, int to) {
    return nextBelow(ESCAPE + 1, bytes, from, to);
  }

  /** The first byte below a small bound, or {@code to}. Eight are tested at once. */
  private static int nextBelow(int bound, byte[] bytes, int from, int to) {
    int at = from;
    for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long word = LittleEndian.getLong(bytes, at);
      long below = (word - bound * ONES) & ~word & (ONES << 7);
      if (below != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(below) >>> 3));
      }
    }
    while (at < to && Byte.toUnsignedInt(bytes[at]) >= bound) {
      at++;
    }
    return Math.min(at, to);
  }

  /** Eight bytes as a signed key. Any beyond the array are 0, and belong to no value. */
  static long key(byte[] bytes, int at) {
    long word =
        at <= bytes.length - Long.BYTES
            ? LittleEndian.getLong(bytes, at)
            : ByteStrings.word(bytes, at, bytes.length);
    return Long.reverseBytes(word) ^ Long.MIN_VALUE;
  }

  private static void putKey(byte[] bytes, int at, long key) {
    LittleEndian.putLong(bytes, at, Long.reverseBytes(key ^ Long.MIN_VALUE));
  }

  private static Form formOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME -> Form.INTEGER;
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> Form.INTEGER;
      case DECIMAL, UUID -> type.isWide() ? Form.WIDE : Form.INTEGER;
      case REAL, DOUBLE -> Form.DOUBLE;
      case INTERVAL -> Form.INTERVAL;
      case VARCHAR, VARBINARY, JSON -> Form.STRING;
      case LIST, MAP -> Form.SEQUENCE;
      case STRUCT -> Form.RECORD;
    };
  }

  private int measure() {
    return switch (form) {
      case INTEGER -> 1 + integerBytes();
      case DOUBLE -> 1 + Long.BYTES;
      case WIDE -> 1 + 2 * Long.BYTES;
      case INTERVAL -> 1 + 3 * Long.BYTES;
      case STRING, SEQUENCE -> VARIES;
      case RECORD ->
          Arrays.stream(parts).anyMatch(field -> field.width == VARIES)
              ? VARIES
              : 1 + Arrays.stream(parts).mapToInt(NestedCodec::width).sum();
    };
  }

  private int integerBytes() {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT -> Byte.BYTES;
      case SMALLINT -> Short.BYTES;
      case INTEGER, DATE -> Integer.BYTES;
      case DECIMAL -> type.precision() <= MAX_INT_DIGITS ? Integer.BYTES : Long.BYTES;
      default -> Long.BYTES;
    };
  }

  /** The padding reads as 0, or as NULL fields, so that a reader needs no branch for NULL. */
  private byte[] encodeNull() {
    Text out = new Text();
    if (width != VARIES && form != Form.RECORD) {
      appendWords(0, 0, out);
    } else {
      open(out);
      for (int i = 0; width != VARIES && i < parts.length; i++) {
        parts[i].appendNull(out);
      }
    }
    out.bytes()[0] = NULL;
    return out.toBytes();
  }
}
