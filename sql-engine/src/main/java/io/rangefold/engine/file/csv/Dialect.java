package io.rangefold.engine.file.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.StringReader;
import java.util.Iterator;

/** The characters that split a file into records and fields. */
record Dialect(char delimiter, char quote, char comment) {
  // FastCSV needs a character for each, and Unicode keeps these out of text.
  static final char NO_DELIMITER = '\uFFFE';
  static final char NO_QUOTE = '\uFFFF';
  static final char NO_COMMENT = '\uFDD0';

  /** Those that are found without being named; the comma last, since it turns up by chance most. */
  static final String USUAL_DELIMITERS = "\t|;,";

  /**
   * Each step of the iterator passes one record, blank or not, to the handler.
   *
   * @param padded whether a quoted field has spaces around it, which only the slower parser allows
   */
  Iterator<Boolean> split(String text, boolean padded, FieldHandler handler) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote)
        .commentCharacter(comment)
        .commentStrategy(comment == NO_COMMENT ? CommentStrategy.NONE : CommentStrategy.SKIP)
        .trimWhitespacesAroundQuotes(padded)
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .maxBufferSize(Integer.MAX_VALUE)
        .build(handler, new StringReader(text))
        .iterator();
  }
}
