package io.rangefold.engine.file.csv;

import io.rangefold.runtime.error.RangefoldException;
import org.jspecify.annotations.Nullable;

/**
 * Whole records of a file, which can be split into fields without a look at the rest of it.
 *
 * @param linesAbove the lines of the file before the text
 * @param padded whether a quoted field has spaces around it
 * @param failure why the end of the text is not the end of the table, if it may not be
 */
record Piece(String text, long linesAbove, boolean padded, @Nullable RangefoldException failure) {}
