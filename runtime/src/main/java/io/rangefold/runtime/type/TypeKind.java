package io.rangefold.runtime.type;

/** The SQL types, each with the meaning of its word. */
public enum TypeKind {
  /** 0 or 1. */
  BOOLEAN,
  TINYINT,
  SMALLINT,
  INTEGER,
  BIGINT,
  /** The bits of the double that equals the float. */
  REAL,
  /** The double's bits. */
  DOUBLE,
  /** The unscaled value: one word up to 18 digits, else two. */
  DECIMAL,
  /** UTF-8. */
  VARCHAR,
  VARBINARY,
  /** Days since 1970-01-01. */
  DATE,
  /** Microseconds since midnight. */
  TIME,
  /** Microseconds since 1970-01-01 00:00 on the wall clock. */
  TIMESTAMP,
  /** Microseconds since 1970-01-01 00:00 UTC. */
  TIMESTAMPTZ,
  /** Nanoseconds since 1970-01-01 00:00 on the wall clock. */
  TIMESTAMP_NS,
  /** Nanoseconds since 1970-01-01 00:00 UTC. */
  TIMESTAMPTZ_NS,
  /** Microseconds in the low word; months and days in the high word. See {@link Interval}. */
  INTERVAL,
  /** 128 bits in two words, with the top bit flipped. */
  UUID,
  /** UTF-8 that has been checked to be one JSON value. */
  JSON,
  /** The encoded elements. */
  LIST,
  /** The encoded fields. */
  STRUCT,
  /** The encoded entries, each a STRUCT of a key and a value. Keys are distinct and not NULL. */
  MAP;

  public boolean isNested() {
    return this == LIST || this == STRUCT || this == MAP;
  }

  public boolean isInteger() {
    return this == TINYINT || this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isNumber() {
    return isInteger() || isFloating() || this == DECIMAL;
  }

  public boolean isFloating() {
    return this == REAL || this == DOUBLE;
  }

  /** Whether this is VARCHAR or VARBINARY. */
  public boolean isString() {
    return this == VARCHAR || this == VARBINARY;
  }

  /** Whether this is DATE or a timestamp type. These have {@code infinity}. */
  public boolean isDated() {
    return this == DATE || isTimestamp();
  }

  public boolean isTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMPTZ || hasNanos();
  }

  /** Whether values are instants, which are shown in the session's time zone. */
  public boolean isZoned() {
    return this == TIMESTAMPTZ || this == TIMESTAMPTZ_NS;
  }

  public boolean hasNanos() {
    return this == TIMESTAMP_NS || this == TIMESTAMPTZ_NS;
  }
}
