package io.rangefold.engine.file.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import io.rangefold.runtime.error.RangefoldException;
import java.io.StringReader;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Whole records of a file, which can be split into fields without a look at the rest of it.
 *
 * @param firstLine the line of the file at which the text starts, counted from 1
 * @param padded whether a quoted field has spaces around it, which only the slower parser allows
 * @param failure why the end of the text is not the end of a record, if it is not
 */
record Piece(
    String text,
    char delimiter,
    char quote,
    long firstLine,
    boolean padded,
    @Nullable RangefoldException failure) {

  /** Each step of the iterator passes one record, blank or not, to the handler. */
  <T> Iterator<T> split(CsvCallbackHandler<T> handler) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote)
        .trimWhitespacesAroundQuotes(padded)
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .maxBufferSize(Integer.MAX_VALUE)
        .build(handler, new StringReader(text))
        .iterator();
  }
}
