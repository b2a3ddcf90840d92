package io.rangefold.runtime.value;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;

/**
 * Reads JSON's scalars as one type that is held in words. A number is never rounded to fit an exact
 * type, nor a whole number to fit a floating one. It serves one thread.
 */
public final class JsonScalars {
  private static final int DATE_LENGTH = "2026-04-03".length();
  private static final int MINUTES_LENGTH = "2026-04-03 10:30".length();

  private final TypeKind kind;
  private final boolean inferred;
  private final TextParser parser;
  private long word;

  /**
   * Makes a reader.
   *
   * @param inferred whether to take only the values from which the type may be inferred: those of
   *     its own JSON type, in ISO form, of which it keeps every digit
   */
  public JsonScalars(DataType type, boolean inferred, ZoneId zone) {
    this.kind = type.kind();
    this.inferred = inferred;
    parser =
        new TextParser(kind.isInteger() ? DataType.decimal(DataType.MAX_DIGITS, 0) : type, zone);
  }

  /** Returns whether the current value fits. If it does, {@link #word} gives it. */
  public boolean read(JsonReader in) {
    JsonToken token = in.token();
    if (token == JsonToken.VALUE_STRING) {
      Text text = in.string();
      return text != null && (inferred ? readInferred(text) : read(text));
    } else if (token.isBoolean()) {
      word = token == JsonToken.VALUE_TRUE ? 1 : 0;
      return kind == TypeKind.BOOLEAN || (kind.isInteger() && !inferred);
    } else if (token == JsonToken.VALUE_NUMBER_INT
        && kind.isInteger()
        && in.length() <= DataType.MAX_WORD_DIGITS) {
      word = in.smallInteger();
      return Conversions.fits(word, kind);
    }
    boolean suits =
        inferred
            ? kind.isNumber() && (token == JsonToken.VALUE_NUMBER_INT || !kind.isInteger())
            : kind.isNumber() || kind == TypeKind.BOOLEAN;
    return token.isNumeric() && suits && read(in.literal());
  }

  public long word() {
    return word;
  }

  public long high() {
    return parser.high();
  }

  /** Reads the text of a number, a string or a key. */
  boolean read(Text text) {
    if (!parser.parse(text.bytes(), text.start(), text.end())) {
      return false;
    }
    word = parser.word();
    if (kind.isInteger() && (parser.high() != word >> 63 || !Conversions.fits(word, kind))) {
      return false;
    }
    return parser.isExact() || (kind.isFloating() && !inferred && !isWhole(text));
  }

  private boolean readInferred(Text text) {
    if (kind == TypeKind.DOUBLE) {
      return isNamedDouble(text) && read(text);
    }
    TypeKind form = formOf(text);
    boolean suits =
        switch (kind) {
          case DATE, TIME -> form == kind;
          case TIMESTAMP, TIMESTAMP_NS -> form == TypeKind.TIMESTAMP || form == TypeKind.DATE;
          case TIMESTAMPTZ, TIMESTAMPTZ_NS -> form == TypeKind.TIMESTAMPTZ;
          default -> false;
        };
    return suits && read(text) && parser.fractionDigits() <= (kind.hasNanos() ? 9 : 6);
  }

  /** The strings that stand for the doubles that JSON lacks. */
  private static boolean isNamedDouble(Text text) {
    return text.length() <= "-Infinity".length()
        && switch (text.toString()) {
          case "NaN", "Infinity", "-Infinity" -> true;
          default -> false;
        };
  }

  /**
   * DATE, TIME, TIMESTAMP or TIMESTAMPTZ if a text has the outline of its ISO form, else VARCHAR.
   */
  private static TypeKind formOf(Text text) {
    byte[] bytes = text.bytes();
    int start = text.start();
    int end = text.end();
    if (text.length() >= "10:30:00".length()
        && bytes[start + 2] == ':'
        && bytes[start + 5] == ':') {
      return skipClock(bytes, start, end) == end ? TypeKind.TIME : TypeKind.VARCHAR;
    } else if (text.length() < DATE_LENGTH || !isDate(bytes, start)) {
      return TypeKind.VARCHAR;
    } else if (text.length() < MINUTES_LENGTH) {
      return text.length() == DATE_LENGTH ? TypeKind.DATE : TypeKind.VARCHAR;
    }
    int zone = skipClock(bytes, start + DATE_LENGTH + 1, end);
    if (zone < start + MINUTES_LENGTH) {
      return TypeKind.VARCHAR;
    } else if (zone == end) {
      return TypeKind.TIMESTAMP;
    }
    boolean zoned = bytes[zone] == 'Z' || bytes[zone] == '+' || bytes[zone] == '-';
    return zoned && skipClock(bytes, zone + 1, end) == end
        ? TypeKind.TIMESTAMPTZ
        : TypeKind.VARCHAR;
  }

  private static boolean isDate(byte[] bytes, int at) {
    return bytes[at + 4] == '-' && bytes[at + 7] == '-' && isDigit(bytes[at + 9]);
  }

  private static int skipClock(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && (isDigit(bytes[at]) || bytes[at] == ':' || bytes[at] == '.')) {
      at++;
    }
    return at;
  }

  private static boolean isWhole(Text number) {
    for (int at = number.start(); at < number.end(); at++) {
      if (number.bytes()[at] == '.' || (number.bytes()[at] | ' ') == 'e') {
        return false;
      }
    }
    return true;
  }

  private static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }
}
