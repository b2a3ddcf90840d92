package io.rangefold.engine.file.csv;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Doubles;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import java.time.ZoneId;
import java.util.List;

/** Reads the cells of a column that is not text. A declared type takes whatever a cast takes. */
final class CellParser {
  private final ColumnReading reading;
  private final TypeKind kind;
  private final TextParser parser;
  private final List<? extends Respeller> respellers;
  private final boolean sqlSpellingApplies;

  CellParser(ColumnReading reading, CsvOptions options, ZoneId zone) {
    this.reading = reading;
    this.kind = reading.type().kind();
    this.parser = new TextParser(reading.type(), zone);
    if (reading.isNumber()) {
      respellers = reading.styles().stream().map(NumberRespeller::new).toList();
      sqlSpellingApplies = reading.styles().contains(NumberStyle.POINT);
    } else if (reading.isTime()) {
      respellers =
          reading.orders().stream().map(order -> new TimeRespeller(order, options)).toList();
      sqlSpellingApplies = !options.hasTimeFormat();
    } else {
      respellers = List.of();
      sqlSpellingApplies = true;
    }
  }

  /** Whether a value that is spelt as SQL spells it means what it means there. */
  boolean takesSqlSpelling() {
    return sqlSpellingApplies;
  }

  /** Holds the words of the value last parsed. */
  TextParser result() {
    return parser;
  }

  /** Returns whether the text, which is not empty and has no spaces around it, is a value. */
  boolean parse(byte[] bytes, int from, int to) {
    boolean direct = sqlSpellingApplies && (!reading.inferred() || losesNothing(bytes, from, to));
    return (direct && parser.parse(bytes, from, to)) || parseRespelt(bytes, from, to);
  }

  /** A quick test, which most values pass, that a cast drops no digit and no part of a time. */
  private boolean losesNothing(byte[] bytes, int from, int to) {
    if (kind == TypeKind.BIGINT || kind == TypeKind.DOUBLE) {
      int first = bytes[from] == '-' && to - from > 1 ? from + 1 : from;
      boolean loneZero = bytes[first] == '0' && (to - first == 1 || bytes[first + 1] == '.');
      return to - from <= Doubles.SAFE_DIGITS && (bytes[first] > '0' || loneZero);
    } else if (kind == TypeKind.BOOLEAN) {
      return ColumnProfile.isBoolean(bytes, from, to);
    }
    return IsoShape.of(bytes, from, to) == kind;
  }

  private boolean parseRespelt(byte[] bytes, int from, int to) {
    if (respellers.isEmpty()) {
      return false;
    }
    Respeller first = respellers.get(0);
    if (!first.read(bytes, from, to) || (reading.inferred() && !fits(first))) {
      return false;
    }
    Text text = first.result;
    Respeller last = respellers.get(respellers.size() - 1);
    boolean asWritten = sqlSpellingApplies && text.bytes() == bytes;
    if (respellers.size() > 1
        && !asWritten
        && !(last.read(bytes, from, to) && last.result.sameAs(text))) {
      return false;
    }
    return parser.parse(text.bytes(), text.start(), withoutZeroFraction(text));
  }

  private boolean fits(Respeller respeller) {
    if (respeller instanceof TimeRespeller time) {
      return IsoShape.common(time.kind, kind) == kind;
    }
    PlainNumber number = ((NumberRespeller) respeller).number;
    DataType type = reading.type();
    return switch (kind) {
      case BIGINT -> number.fitsBigint();
      case DOUBLE -> number.fitsDouble();
      default -> number.isExact() && number.fractionDigits <= type.scale();
    };
  }

  /** Where the text ends; for an integer, without the .0 that a detour through floats leaves. */
  private int withoutZeroFraction(Text text) {
    int end = text.end();
    while (kind.isInteger() && end > text.start() + 1 && text.bytes()[end - 1] == '0') {
      end--;
    }
    return kind.isInteger() && text.bytes()[end - 1] == '.' ? end - 1 : text.end();
  }
}
