package io.rangefold.engine.codegen;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Int128;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Java expressions that hold a term's value for the current row. The numbers of a NULL are 0.
 *
 * @param main the word, the low word, the double or the text
 * @param high the high word; for a one-word number, its sign
 * @param isNull {@link #NEVER} if the variant rules NULL out
 * @param coded for a text, its place in a dictionary if that is known
 */
record Value(DataType type, String main, String high, String isNull, @Nullable Coded coded) {
  static final String NEVER = "false";

  /** A dictionary and a code in it. */
  record Coded(String dictionary, String code) {}

  /** A value in one variable. */
  static Value of(DataType type, String main, String isNull) {
    return new Value(type, main, "(" + main + " >> 63)", isNull, null);
  }

  /** Declares variables that hold 0 until {@link #assign} is written. */
  static Value declare(JavaMethod method, DataType type, String isNull) {
    Representation held = Representation.of(type);
    String main = method.variable(held.javaType, "value", held.zero);
    return held.isWide()
        ? new Value(type, main, method.variable("long", "high", "0L"), isNull, null)
        : of(type, main, isNull);
  }

  /** The fields of a {@link Cell}. */
  static Value inCell(DataType type, String cell) {
    Representation held = Representation.of(type);
    String main = held == Representation.TEXT ? cell + ".text" : fromWord(type, cell + ".word");
    return new Value(type, main, cell + ".high", cell + ".isNull", null);
  }

  /** The value of a word that is not a text's code. */
  static String fromWord(DataType type, String word) {
    return type.kind().isFloating() ? "Double.longBitsToDouble(" + word + ")" : word;
  }

  /** Whether any of the values is NULL. */
  static String anyNull(List<Value> values) {
    String tests =
        values.stream()
            .filter(Value::isNullable)
            .map(Value::isNull)
            .distinct()
            .collect(Collectors.joining(" | "));
    return tests.isEmpty() ? NEVER : tests;
  }

  boolean isNullable() {
    return !isNull.equals(NEVER);
  }

  Representation representation() {
    return Representation.of(type);
  }

  Value withNull(String test) {
    return new Value(type, main, high, test, coded);
  }

  /** The word that a column holds for a value other than a text. */
  String word() {
    return type.kind().isFloating() ? "Double.doubleToRawLongBits(" + main + ")" : main;
  }

  /** The value as an argument for a routine's parameter. */
  String as(Class<?> parameter) {
    if (parameter == Int128.class) {
      return "new Int128(" + high + ", " + main + ")";
    } else if (parameter == Interval.class) {
      return "Interval.ofWords(" + high + ", " + main + ")";
    } else if (parameter == boolean.class) {
      return main + " != 0";
    }
    return parameter == int.class || parameter == float.class
        ? "(" + parameter + ") " + main
        : main;
  }

  /** Writes the copying of another value, without its NULL flag, to these variables. */
  void assign(JavaMethod method, Value source) {
    method.add("%s = %s;", main, source.main);
    if (representation().isWide()) {
      method.add("%s = %s;", high, source.high);
    }
  }

  /** Writes the copying of this value to a {@link Cell}. */
  void store(JavaMethod method, String cell) {
    method.add("%s.isNull = %s;", cell, isNull);
    if (representation() == Representation.TEXT) {
      method.add("%s.text = %s;", cell, main);
    } else {
      method.add("%s.word = %s;", cell, word());
    }
    if (type.isIntegerWord() || representation().isWide()) {
      method.add("%s.high = %s;", cell, high);
    }
  }
}
