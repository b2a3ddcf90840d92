package io.rangefold.engine.file.csv;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Doubles;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads the cells of a column that is not text. A declared type takes whatever a cast takes. */
final class ValueConverter extends ColumnConverter {
  private final DataType type;
  private final TypeKind kind;
  private final int kindBit;

  /** A literal must have one of these kinds for its word to be used. */
  private final int wordKinds;

  /** The bits of a word that a narrow integer lacks. */
  private final int spareBits;

  private final long @Nullable [] highs;
  private final TextParser parser;
  private final Literal literal = new Literal();
  private final Text bytes = new Text();
  private final Spelling[] spellings;
  private final int keptPlaces;
  private final boolean takesAnyCast;

  /** The batch's first bad cell. It is reported last, since a malformed row would explain it. */
  private @Nullable String misfit;

  private int misfitRow;

  ValueConverter(String name, ColumnReading reading, ZoneId zone) {
    super(name, reading);
    this.type = reading.type();
    this.kind = type.kind();
    this.kindBit = TypeCandidates.bits(kind);
    this.highs = type.isWide() ? output.highs() : null;
    this.wordKinds =
        kind.isInteger() ? Literal.BIGINT : highs != null || kind.isZoned() ? 0 : kindBit;
    this.spareBits =
        Map.of(TypeKind.TINYINT, 56, TypeKind.SMALLINT, 48, TypeKind.INTEGER, 32)
            .getOrDefault(kind, 0);
    this.parser = new TextParser(type, zone);
    spellings = reading.spellings().toArray(Spelling[]::new);
    keptPlaces = spellings[0].keptPlaces();
    boolean foreign = keptPlaces < 0 || (keptPlaces == 0 && kind.isNumber());
    takesAnyCast = !reading.inferred() && !foreign;
  }

  @Override
  void addNull(int row) {
    super.addNull(row);
    if (highs != null) {
      highs[row] = 0;
    }
  }

  @Override
  void add(int row, char[] text, int from, int to, boolean quoted) {
    nulls[row] = false;
    if (from == to && reading.emptyTextIsNull()) {
      addNull(row);
    } else if ((from == to || !read(row, text, from, to)) && misfit == null) {
      misfit = new String(text, from, to - from);
      misfitRow = row;
    }
  }

  @Override
  Column finish(int rows, IntToLongFunction lines) {
    if (misfit != null) {
      boolean doubtful =
          reading.inferred()
              || (spellings.length > 1
                  && !Objects.equals(
                      spellings[0].read(misfit, literal), spellings[1].read(misfit, literal)));
      throw misfit(lines.applyAsLong(misfitRow), misfit, doubtful);
    }
    return Column.of(type.layout(), output::words, null, takeNulls());
  }

  private boolean read(int row, char[] text, int from, int to) {
    if (literal.scan(text, from, to, kindBit) && literal.fractionDigits <= keptPlaces) {
      return storeWord(row, text[from] == '-') || (fits() && cast(row, text, from, to));
    }
    return (takesAnyCast && cast(row, text, from, to))
        || readRespelt(row, new String(text, from, to - from));
  }

  private boolean readRespelt(int row, String cell) {
    String text = spellings[0].respell(cell);
    return text != null
        && kind != TypeKind.INTERVAL
        && (spellings.length == 1 || text.equals(spellings[1].respell(cell)))
        && literal.scan(text)
        && (storeWord(row, text.startsWith("-"))
            || (fits() && cast(row, text.toCharArray(), 0, text.length())));
  }

  /** Whether the literal may be cast: an inferred type must hold it without loss. */
  private boolean fits() {
    return !reading.inferred()
        || ((literal.kinds & kindBit) != 0
            && (kind != TypeKind.DECIMAL || literal.fractionDigits <= type.scale()));
  }

  /** Takes a usual value from the scan, as a cast would read it, and declines any other. */
  private boolean storeWord(int row, boolean negative) {
    long word = literal.word;
    int places = literal.fractionDigits;
    if (!literal.hasWord || (literal.kinds & wordKinds) == 0) {
      return false;
    } else if (kind == TypeKind.DOUBLE) {
      double size = Doubles.of(Math.abs(word), -places);
      word = Double.doubleToRawLongBits(negative ? -size : size);
    } else if (kind == TypeKind.DECIMAL) {
      if (places > type.scale() || literal.wholeDigits > type.precision() - type.scale()) {
        return false;
      }
      word *= Decimals.power(type.scale() - places);
    } else if (kind == TypeKind.DATE) {
      word /= Interval.MICROS_PER_DAY;
    } else if (kind == TypeKind.TIMESTAMP_NS) {
      word = word * Nanos.PER_MICRO + literal.nanos;
    } else if (word != (word << spareBits) >> spareBits) {
      return false;
    }
    words[row] = word;
    return true;
  }

  /** No value of these types has a character beyond ASCII. */
  private boolean cast(int row, char[] text, int from, int to) {
    int start = bytes.clear().extend(to - from);
    byte[] ascii = bytes.bytes();
    for (int at = from; at < to; at++) {
      ascii[start + at - from] = (byte) Math.min(text[at], Byte.MAX_VALUE);
    }
    // A detour through floats leaves an integer with .0.
    int end = bytes.end();
    while (kind.isInteger() && end > start + 1 && ascii[end - 1] == '0') {
      end--;
    }
    boolean parsed =
        parser.parse(
            ascii, start, kind.isInteger() && ascii[end - 1] == '.' ? end - 1 : bytes.end());
    words[row] = parser.word();
    if (highs != null) {
      highs[row] = parser.high();
    }
    return parsed;
  }
}
