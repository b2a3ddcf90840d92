package io.rangefold.engine.file.format;

import io.rangefold.runtime.type.DataType;

/**
 * The most that a file's schema may hold. It may be deeper than a type can be, so that such a
 * column is an error only where it is used.
 */
public final class SchemaLimits {
  private static final int MAX_DEPTH = 4 * DataType.MAX_DEPTH;
  private static final int MAX_FIELDS = 16 * UniqueColumnNames.MAX_COLUMNS;

  private SchemaLimits() {}

  /** Checks the fields at all levels so far, and the depth of the latest. */
  public static void check(int fields, int depth) {
    InputFile.checkSize("the nesting of a column", depth, MAX_DEPTH);
    InputFile.checkSize("the list of nested fields", fields, MAX_FIELDS);
  }
}
