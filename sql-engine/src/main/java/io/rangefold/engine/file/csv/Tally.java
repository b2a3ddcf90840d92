package io.rangefold.engine.file.csv;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The narrowest type that holds a column's values without loss, as one convention reads them. */
abstract class Tally<T extends Tally<T>> {
  /** Whether the convention has read every value so far. */
  boolean alive = true;

  abstract Respeller respeller();

  /** Counts the value that the respeller has just read, and returns whether it is a valid one. */
  abstract boolean count();

  abstract void include(T other);

  /** Null if no type holds them all. */
  abstract @Nullable DataType type();

  final void add(byte[] bytes, int from, int to) {
    alive = alive && respeller().read(bytes, from, to) && count();
  }

  static final class Numbers extends Tally<Numbers> {
    private final NumberRespeller respeller;
    private boolean someDigits;
    private boolean someInteger;
    private boolean bigints = true;
    private boolean doubles = true;
    private boolean exact = true;
    private int wholeDigits;
    private int fractionDigits;

    Numbers(NumberStyle style) {
      respeller = new NumberRespeller(style);
    }

    @Override
    NumberRespeller respeller() {
      return respeller;
    }

    @Override
    boolean count() {
      PlainNumber number = respeller.number;
      someDigits |= number.kind != PlainNumber.Kind.NAME;
      someInteger |= number.kind == PlainNumber.Kind.INTEGER;
      bigints = bigints && number.fitsBigint();
      doubles = doubles && number.fitsDouble();
      exact &= number.isExact();
      wholeDigits = Math.max(wholeDigits, number.wholeDigits);
      fractionDigits = Math.max(fractionDigits, number.fractionDigits);
      return true;
    }

    /** Whether some number has no fraction. */
    boolean hasInteger() {
      return someInteger;
    }

    @Override
    void include(Numbers other) {
      someDigits |= other.someDigits;
      someInteger |= other.someInteger;
      bigints &= other.bigints;
      doubles &= other.doubles;
      exact &= other.exact;
      wholeDigits = Math.max(wholeDigits, other.wholeDigits);
      fractionDigits = Math.max(fractionDigits, other.fractionDigits);
    }

    @Override
    @Nullable DataType type() {
      boolean identifiers = exact && fractionDigits == 0 && wholeDigits > DataType.MAX_WORD_DIGITS;
      if (!someDigits) {
        return null;
      } else if (bigints) {
        return DataType.BIGINT;
      } else if (doubles && !identifiers) {
        return DataType.DOUBLE;
      }
      return exact && wholeDigits + fractionDigits <= DataType.MAX_DIGITS
          ? DataType.decimal(DataType.MAX_DIGITS, fractionDigits)
          : null;
    }
  }

  static final class Times extends Tally<Times> {
    private final TimeRespeller respeller;
    private final TextParser timestamps = new TextParser(DataType.TIMESTAMP, ZoneOffset.UTC);
    private final TextParser times = new TextParser(DataType.TIME, ZoneOffset.UTC);
    private @Nullable TypeKind kind;

    Times(DateOrder order, CsvOptions options) {
      respeller = new TimeRespeller(order, options);
    }

    @Override
    TimeRespeller respeller() {
      return respeller;
    }

    @Override
    boolean count() {
      Text iso = respeller.result;
      TextParser parser = respeller.kind == TypeKind.TIME ? times : timestamps;
      return parser.parse(iso.bytes(), iso.start(), iso.end()) && widen(respeller.kind);
    }

    @Override
    void include(Times other) {
      alive = alive && (other.kind == null || widen(other.kind));
    }

    @Override
    @Nullable DataType type() {
      return kind == null ? null : DataType.of(kind);
    }

    private boolean widen(TypeKind other) {
      kind = kind == null ? other : IsoShape.common(kind, other);
      return kind != null;
    }
  }
}
