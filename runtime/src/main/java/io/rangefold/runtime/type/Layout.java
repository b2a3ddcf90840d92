package io.rangefold.runtime.type;

/** How a column holds its values. Every layout has one 64-bit word a row. */
public enum Layout {
  /** The word is the value. */
  WORD,
  /** The word is the low half of a 128-bit value, and a second array has the high halves. */
  WIDE,
  /** The word is a code in a dictionary of byte strings. */
  BYTES;

  /** What a row takes in a column, with its NULL flag and without its text. */
  public int rowBytes() {
    return (this == WIDE ? 2 * Long.BYTES : Long.BYTES) + 1;
  }
}
