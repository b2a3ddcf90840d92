package io.rangefold.runtime.function;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Json;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedParser;
import io.rangefold.runtime.value.NestedText;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Zone;

/** Casts to and from VARCHAR. */
public final class TextCasts {
  private TextCasts() {}

  @Total
  public static Text formatWord(long value, DataType type, Text out) {
    return TextForm.append(type, 0, value, out);
  }

  @Total
  public static Text formatDouble(double value, DataType type, Text out) {
    return TextForm.append(type, 0, Double.doubleToRawLongBits(value), out);
  }

  @Total
  public static Text formatWide(Int128 value, DataType type, Text out) {
    return TextForm.append(type, value.high(), value.low(), out);
  }

  @Total
  public static Text formatInterval(Interval value, Text out) {
    return TextForm.append(DataType.INTERVAL, value.highWord(), value.micros(), out);
  }

  public static Text formatInstant(long value, DataType type, Zone zone, Text out) {
    return TextForm.append(type, 0, value, zone, out);
  }

  @Total
  public static Text formatBinary(Text value, Text out) {
    return TextForm.appendBinary(value, out);
  }

  /** Lets TRY_CAST refuse a text without the cost of an exception. */
  @Total
  public static boolean parses(Text text, TextParser parser) {
    return parser.parse(text.bytes(), text.start(), text.end());
  }

  public static long parseWord(Text text, TextParser parser) {
    return parser.require(text.bytes(), text.start(), text.end());
  }

  public static double parseDouble(Text text, TextParser parser) {
    return Double.longBitsToDouble(parseWord(text, parser));
  }

  public static Int128 parseWide(Text text, TextParser parser) {
    long low = parseWord(text, parser);
    return new Int128(parser.high(), low);
  }

  public static Interval parseInterval(Text text, TextParser parser) {
    long low = parseWord(text, parser);
    return Interval.ofWords(parser.high(), low);
  }

  public static Text parseBinary(Text text, Text out) {
    return TextParser.parseBinary(text, out);
  }

  /** Checks that a text has no more characters than its new type allows. */
  public static Text limited(Text text, DataType from, DataType to, Text out) {
    boolean fits = text.length() <= to.precision() || CodePoints.count(text) <= to.precision();
    return fits ? text : Conversions.checkLength(text, to);
  }

  public static Text formatNested(Text value, NestedCodec codec, Zone zone, Text out) {
    return NestedText.append(codec, value, zone, out);
  }

  public static Text parseNested(Text text, NestedParser parser, Text out) {
    return parser.parse(text, out);
  }

  public static Text parseJson(Text text, Text out) {
    return Json.check(text);
  }
}
