package io.rangefold.engine.codegen;

import io.rangefold.engine.function.Routine;
import io.rangefold.runtime.function.Comparisons;
import io.rangefold.runtime.function.TextCasts;
import io.rangefold.runtime.type.DataType;

/** How generated code holds a value, and the routines that differ by that alone. */
enum Representation {
  WORD("long", "0L", "Words", "Word"),
  DOUBLE("double", "0.0", "Doubles", "Double"),
  /** A DECIMAL or UUID in two variables, the low word and the high. */
  WIDE("long", "0L", "Wide", "Wide"),
  INTERVAL("long", "0L", "Intervals", "Interval"),
  TEXT("Text", "null", "Texts", "Binary");

  final String javaType;

  /** What the variable of a NULL holds. */
  final String zero;

  private final String comparisonSuffix;
  private final String castSuffix;

  Representation(String javaType, String zero, String comparisonSuffix, String castSuffix) {
    this.javaType = javaType;
    this.zero = zero;
    this.comparisonSuffix = comparisonSuffix;
    this.castSuffix = castSuffix;
  }

  static Representation of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT -> WORD;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> WORD;
      case REAL, DOUBLE -> DOUBLE;
      case DECIMAL, UUID -> type.isWide() ? WIDE : WORD;
      case INTERVAL -> INTERVAL;
      case VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP -> TEXT;
    };
  }

  boolean isWide() {
    return this == WIDE || this == INTERVAL;
  }

  Routine equal() {
    return Routine.of(Comparisons.class, "equal" + comparisonSuffix);
  }

  Routine less() {
    return Routine.of(Comparisons.class, "less" + comparisonSuffix);
  }

  Routine format() {
    return Routine.of(TextCasts.class, "format" + castSuffix);
  }

  Routine parse() {
    return Routine.of(TextCasts.class, "parse" + castSuffix);
  }
}
