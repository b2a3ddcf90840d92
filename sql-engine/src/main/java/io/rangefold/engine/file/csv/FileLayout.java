package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.UniqueColumnNames;
import java.util.List;

/**
 * How the table lies in one file.
 *
 * @param spaced whether each delimiter is followed by a space that is no part of the next value
 * @param linesAbove the lines of notes, title and header, which come before the first row
 */
record FileLayout(
    InputFile file, Dialect dialect, boolean spaced, long linesAbove, UniqueColumnNames names) {
  /** A guess at the length of the text in some files. */
  static long characters(List<FileLayout> files, CsvOptions options) {
    return files.stream()
        .map(FileLayout::file)
        .mapToLong(options.syntax().coding()::estimateBytes)
        .sum();
  }

  int width() {
    return names.list().size();
  }
}
