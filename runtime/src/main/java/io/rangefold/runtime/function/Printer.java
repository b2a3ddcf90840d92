package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.STRUCT;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * One thread's {@code printf} or {@code format}. Its arguments are the fields of a STRUCT. None is
 * NULL, and each is a text, a BOOLEAN, an exact number, or a STRUCT of a floating number and its
 * sign, which the encoding of -0.0 lacks.
 */
public final class Printer {
  private static final int MAX_PRECISION = 10_000;

  /** A DECIMAL with no more digits survives the trip through a double, and is printed as one. */
  private static final int DOUBLE_DIGITS = 15;

  private final NestedCodec codec;

  /** The current value's text, without its sign and padding. */
  private final Text body;

  private final Text view;
  private boolean negative;

  private Printer(NestedCodec codec, Query query) {
    this.codec = codec;
    body = new Text(query);
    view = new Text(query);
  }

  /** The STRUCT has one field more than there are values, because it cannot be empty. */
  public static Text print(
      @Sql(STRUCT) Text arguments,
      Text format,
      boolean isC,
      NestedCodec codec,
      Derived<Printer> kept,
      Derived<List<Placeholder>> parsed,
      Text out) {
    Printer printer = kept.once(query -> new Printer(codec, query));
    for (Placeholder placeholder : parsed.from(format, text -> Placeholder.parse(text, isC))) {
      out.append(placeholder.before());
      if (placeholder.argument() != Placeholder.NONE) {
        printer.append(placeholder, arguments, out);
      }
    }
    return out;
  }

  private void append(Placeholder place, Text arguments, Text out) {
    int at = locate(place.argument(), arguments);
    NestedCodec value = codec.part(place.argument());
    TypeKind kind = value.type().kind();
    long width = size(place.width(), arguments, 0);
    long precision = size(place.precision(), arguments, Placeholder.NONE);
    char conversion = Character.toLowerCase(place.conversion());
    boolean isText =
        conversion == 's'
            || (conversion == '\0' && (kind == TypeKind.VARCHAR || kind == TypeKind.BOOLEAN));
    body.clear();
    negative = false;
    if (isText) {
      Text text = asText(value, arguments.bytes(), at);
      int end = precision < 0 ? text.end() : CodePoints.forward(text, text.start(), precision);
      body.append(text.bytes(), text.start(), end);
    } else if (kind == TypeKind.VARCHAR) {
      throw mismatch(place, "a number");
    } else if (precision > MAX_PRECISION) {
      throw Mathematics.undefined("A format", "a precision above " + MAX_PRECISION);
    } else {
      writeNumber(place, value, arguments.bytes(), at, (int) Math.max(-1, precision));
    }
    char align = width < 0 ? '<' : place.align();
    if (isText || conversion == 'c') {
      long missing = Math.abs(width) - CodePoints.count(body);
      align = align != '\0' ? align : place.isC() ? '>' : '<';
      pad(place, missing, align, true, out).append(body);
      pad(place, missing, align, false, out);
    } else {
      // As in C, the precision of an integer replaces the flag 0.
      boolean zeros = place.has('0') && (precision < 0 || "fega\0".indexOf(conversion) >= 0);
      appendNumber(place, Math.abs(width), align, zeros, out);
    }
  }

  private void writeNumber(
      Placeholder place, NestedCodec value, byte[] bytes, int at, int precision) {
    char written = Character.toLowerCase(place.conversion());
    char conversion = written == '\0' && precision >= 0 ? 'g' : written;
    boolean floating = value.type().isNested();
    if (conversion == '\0' || ((conversion == 'd' || conversion == 'i') && isInteger(value))) {
      Text text = asText(value, bytes, at);
      negative = text.bytes()[text.start()] == '-';
      writeDigits(text, negative ? 1 : 0, precision);
    } else if ("fega".indexOf(conversion) < 0) {
      if (floating || value.type().scale() > 0) {
        throw mismatch(place, "an integer");
      }
      writeInteger(place, exact(value, bytes, at).toBigInteger(), precision);
    } else if (floating) {
      negative = isNegative(value, bytes, at);
      double size = Math.abs(Double.longBitsToDouble(value.part(0).word(bytes, at + 1)));
      Notations.append(size, conversion, precision, place.has('#'), body);
    } else {
      BigDecimal exact = exact(value, bytes, at);
      negative = exact.signum() < 0;
      if (conversion != 'a' && exact.stripTrailingZeros().precision() > DOUBLE_DIGITS) {
        Notations.append(exact.abs(), conversion, precision, place.has('#'), body);
      } else {
        Notations.append(exact.abs().doubleValue(), conversion, precision, place.has('#'), body);
      }
    }
  }

  private void writeInteger(Placeholder place, BigInteger value, int precision) {
    char conversion = Character.toLowerCase(place.conversion());
    if (conversion == 'c') {
      Texts.chr(value.bitLength() < Integer.SIZE ? value.intValue() : -1, body);
      return;
    }
    boolean unsigned = place.isC() && "uoxb".indexOf(conversion) >= 0;
    BigInteger shown =
        unsigned && value.signum() < 0 && value.bitLength() < Long.SIZE
            ? value.add(BigInteger.ONE.shiftLeft(Long.SIZE))
            : value;
    negative = shown.signum() < 0;
    int radix = conversion == 'x' ? 16 : conversion == 'o' ? 8 : conversion == 'b' ? 2 : 10;
    writeDigits(view.clear().append(shown.abs().toString(radix)), 0, precision);
  }

  private void writeDigits(Text text, int skipped, int minDigits) {
    for (int count = text.length() - skipped; count < minDigits; count++) {
      body.appendByte('0');
    }
    body.append(text.bytes(), text.start() + skipped, text.end());
  }

  /** Appends the body with its sign, its base, its groups of digits and its padding. */
  private void appendNumber(Placeholder place, long width, char align, boolean zeros, Text out) {
    char conversion = Character.toLowerCase(place.conversion());
    byte[] bytes = body.bytes();
    String sign = negative ? "-" : place.has('+') ? "+" : place.has(' ') ? " " : "";
    boolean isZero = body.length() == 1 && bytes[0] == '0';
    String base = place.has('#') && !(isZero && place.isC()) ? base(place.conversion()) : "";
    int whole = 0;
    while (whole < body.length() && Character.isDigit(bytes[whole])) {
      whole++;
    }
    boolean groups = (place.has(',') || place.has('_')) && "xoba".indexOf(conversion) < 0;
    int separators = groups ? (whole - 1) / 3 : 0;
    long missing = width - sign.length() - base.length() - body.length() - separators;
    boolean fillsWithZeros = zeros && align == '\0' && (whole > 0 || conversion == 'x');
    pad(place, fillsWithZeros ? 0 : missing, align, true, out).append(sign).append(base);
    for (long i = 0; fillsWithZeros && i < missing; i++) {
      out.appendByte('0');
    }
    boolean upper = conversion != place.conversion();
    for (int i = 0; i < body.length(); i++) {
      if (groups && i > 0 && i < whole && (whole - i) % 3 == 0) {
        out.appendByte(place.has(',') ? ',' : '_');
      }
      out.appendByte(upper ? Character.toUpperCase(bytes[i]) : bytes[i]);
    }
    pad(place, fillsWithZeros ? 0 : missing, align, false, out);
  }

  private static String base(char conversion) {
    return conversion == 'o' ? "0" : "xXbB".indexOf(conversion) >= 0 ? "0" + conversion : "";
  }

  /** Appends the part of the missing characters that belongs before a value, or after it. */
  private static Text pad(Placeholder place, long missing, char align, boolean before, Text out) {
    long leading = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
    for (long left = before ? leading : missing - leading; left > 0; left--) {
      out.append(place.fill());
    }
    return out;
  }

  /** A value as CAST gives it. */
  private Text asText(NestedCodec value, byte[] bytes, int at) {
    DataType type = value.type();
    if (type.isNested()) {
      long sign = isNegative(value, bytes, at) ? Long.MIN_VALUE : 0;
      return TextForm.append(
          type.part(0), 0, value.part(0).word(bytes, at + 1) | sign, view.clear());
    } else if (type.hasDictionary()) {
      return value.view(bytes, at, view);
    }
    long high = type.isWide() ? value.high(bytes, at) : 0;
    return TextForm.append(type, high, value.word(bytes, at), view.clear());
  }

  private static boolean isNegative(NestedCodec floating, byte[] bytes, int at) {
    return floating.part(1).word(bytes, floating.part(0).skip(bytes, at + 1)) != 0;
  }

  private static boolean isInteger(NestedCodec value) {
    return value.type().kind().isInteger();
  }

  private static BigDecimal exact(NestedCodec value, byte[] bytes, int at) {
    long low = value.word(bytes, at);
    long high = value.type().isWide() ? value.high(bytes, at) : low >> 63;
    return Decimals.toBigDecimal(high, low, value.type().scale());
  }

  private long size(Placeholder.Size size, Text arguments, int otherwise) {
    if (!size.isArgument()) {
      return size.value() == Placeholder.NONE ? otherwise : size.value();
    }
    int at = locate(size.value(), arguments);
    if (!isInteger(codec.part(size.value()))) {
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, "A * in a format needs an integer");
    }
    return Math.max(-Long.MAX_VALUE, codec.part(size.value()).word(arguments.bytes(), at));
  }

  private int locate(int argument, Text arguments) {
    int given = codec.type().fields().size() - 1;
    if (argument >= given) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "The format needs more values than the %d that it is given".formatted(given));
    }
    return codec.locate(arguments, argument);
  }

  private static RangefoldException mismatch(Placeholder place, String needed) {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT,
        "The conversion '%s' of a format needs %s as value %d"
            .formatted(place.conversion(), needed, place.argument() + 1));
  }
}
