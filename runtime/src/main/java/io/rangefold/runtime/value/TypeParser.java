package io.rangefold.runtime.value;

/** Reads one family of types for {@link TextParser}, and holds the value last read. */
abstract class TypeParser {
  long high;
  long word;

  /** Whether the last failure was of a well-formed value that the type has no room for. */
  boolean outOfRange;

  /** Reads all of the input, and returns whether it was a value. */
  abstract boolean parse(Scanner in);

  final boolean inRange(boolean fits) {
    outOfRange = !fits;
    return fits;
  }
}
