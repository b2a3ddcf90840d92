package io.rangefold.engine.file.csv;

/** Takes one column's cells straight from the splitter's buffer. A row may be given again. */
abstract class CellSink {
  abstract void addNull(int row);

  /** The text has no spaces around it, unless the sink {@linkplain #keepsSpaces keeps them}. */
  abstract void add(int row, char[] text, int from, int to, boolean quoted);

  boolean keepsSpaces() {
    return false;
  }
}
