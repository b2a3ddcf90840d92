package io.rangefold.engine.codegen;

/**
 * What a kernel may assume of a batch. Each mask has a bit for each of the first few sources of
 * values, and one for all the others, which bounds the variants of a program.
 *
 * @param nullable the columns and parameters that may be NULL
 * @param unrepeated the text columns for which a {@link Memo} would not pay
 */
record Variant(int nullable, int unrepeated) {
  private static final int OWN_BITS = 3;

  static int bit(int source) {
    return 1 << Math.min(source, OWN_BITS);
  }
}
