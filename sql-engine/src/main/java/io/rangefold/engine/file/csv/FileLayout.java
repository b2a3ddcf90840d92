package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.ColumnNames;
import io.rangefold.engine.file.format.InputFile;

/**
 * How the table lies in one file.
 *
 * @param spaced whether each delimiter is followed by a space that is no part of the next value
 * @param leadingRecords the title's, the header and blank ones, which come before the first row
 */
record FileLayout(
    InputFile file, char delimiter, boolean spaced, int leadingRecords, ColumnNames names) {
  int width() {
    return names.list().size();
  }
}
