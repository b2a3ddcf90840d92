package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;

/**
 * Reads the text of one type's values into words, as a cast from VARCHAR does. White space around a
 * value is ignored. It serves one thread, and allocates nothing for usual numbers and dates.
 */
public final class TextParser {
  private static final int MAX_QUOTED_BYTES = 80;

  private final DataType type;
  private final TypeParser parser;
  private final Scanner scanner = new Scanner();

  /**
   * Makes a parser for any type that is held in words.
   *
   * @param zone where a TIMESTAMPTZ without an offset lies
   */
  public TextParser(DataType type, ZoneId zone) {
    this.type = type;
    parser =
        switch (type.kind()) {
          case BOOLEAN -> new BooleanParser();
          case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL -> new NumberParser(type);
          case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
              new DateTimeParser(type.kind(), new Zone(zone));
          case INTERVAL -> new IntervalParser();
          case UUID -> new Uuids.Parser();
          case VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP ->
              throw new IllegalArgumentException(type + " has no word");
        };
  }

  /** Returns whether {@code bytes[from, to)} is a value, which {@link #word} then gives. */
  public boolean parse(byte[] bytes, int from, int to) {
    scanner.reset(bytes, from, to);
    parser.outOfRange = false;
    return parser.parse(scanner);
  }

  /** Parses text that must be a value, and returns its word. */
  public long require(byte[] bytes, int from, int to) {
    if (!parse(bytes, from, to)) {
      throw failure(bytes, from, to);
    }
    return parser.word;
  }

  public long word() {
    return parser.word;
  }

  /**
   * The digits after the point that the seconds of the last time or timestamp need: 0, 6 or 9, or
   * 10 for any more. Those that the type lacks were dropped from {@link #word}.
   */
  public int fractionDigits() {
    return parser instanceof DateTimeParser times ? times.fractionDigits() : 0;
  }

  /** Whether the last value, if it is a number, was not rounded to fit the type. */
  public boolean isExact() {
    return !(parser instanceof NumberParser numbers) || numbers.isExact(scanner);
  }

  /** The high word of a two-word value. */
  public long high() {
    return parser.high;
  }

  /** The error for the text that {@link #parse} last refused. */
  public RangefoldException failure(byte[] bytes, int from, int to) {
    boolean temporal = parser instanceof DateTimeParser || parser instanceof IntervalParser;
    String text = quote(bytes, from, to);
    if (parser instanceof IntervalParser intervals && intervals.tooFine) {
      return new RangefoldException(
          ErrorCode.INVALID_DATETIME,
          "An INTERVAL holds whole microseconds, not "
              + text
              + "; use timestampadd(NANOSECOND, n, x)");
    } else if (parser.outOfRange) {
      return new RangefoldException(
          temporal ? ErrorCode.DATETIME_OUT_OF_RANGE : ErrorCode.NUMBER_OUT_OF_RANGE,
          "The value " + text + " is out of range for " + type);
    }
    return new RangefoldException(
        temporal ? ErrorCode.INVALID_DATETIME : ErrorCode.INVALID_CAST,
        text + " is not a valid " + type);
  }

  /** The timestamp type that keeps a text's digits: that with nanoseconds only if it needs them. */
  public static DataType timestampType(String text, boolean zoned) {
    byte[] bytes = text.getBytes(UTF_8);
    TextParser parser = new TextParser(DataType.timestamp(zoned, true), ZoneOffset.UTC);
    return DataType.timestamp(
        zoned, parser.parse(bytes, 0, bytes.length) && parser.fractionDigits() > 6);
  }

  /** Appends the VARBINARY that a text stands for: {@code \x} and hex digits, or its own bytes. */
  public static Text parseBinary(Text text, Text out) {
    byte[] bytes = text.bytes();
    int at = text.start();
    if (text.length() < 2 || bytes[at] != '\\' || bytes[at + 1] != 'x') {
      return out.append(text);
    }
    for (; at < text.end(); at += 2) {
      boolean paired = at + 1 < text.end();
      if (paired && HexFormat.isHexDigit(bytes[at]) && HexFormat.isHexDigit(bytes[at + 1])) {
        out.appendByte(
            HexFormat.fromHexDigit(bytes[at]) << 4 | HexFormat.fromHexDigit(bytes[at + 1]));
      } else if (!paired || bytes[at] != '\\' || bytes[at + 1] != 'x') {
        throw new RangefoldException(
            ErrorCode.INVALID_CAST,
            quote(bytes, text.start(), text.end()) + " is not a valid VARBINARY");
      }
    }
    return out;
  }

  /** The beginning of a text in quotes, for an error message. */
  public static String quote(byte[] bytes, int from, int to) {
    String shown = new String(bytes, from, Math.min(to - from, MAX_QUOTED_BYTES), UTF_8);
    return "'" + shown + (to - from > MAX_QUOTED_BYTES ? "...'" : "'");
  }

  private static final class BooleanParser extends TypeParser {
    /** False and true in turn. */
    private static final List<String> SPELLINGS =
        List.of("false", "true", "f", "t", "0", "1", "no", "yes", "n", "y", "off", "on");

    @Override
    boolean parse(Scanner in) {
      for (int i = 0; i < SPELLINGS.size(); i++) {
        if (in.acceptLast(SPELLINGS.get(i))) {
          word = i % 2;
          return true;
        }
      }
      return false;
    }
  }
}
