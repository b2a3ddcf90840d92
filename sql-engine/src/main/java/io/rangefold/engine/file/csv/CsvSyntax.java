package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.engine.file.format.TextCoding;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * The options that reading and writing have in common.
 *
 * @param nullTexts what stands for NULL when it is not in quotes, as an empty field does
 */
record CsvSyntax(
    Optional<Character> delimiter,
    char quote,
    Optional<Boolean> header,
    List<String> nullTexts,
    TextCoding coding) {
  static CsvSyntax of(FileOptions options) {
    char quote =
        options
            .text("quote")
            .map(text -> text.isEmpty() ? Dialect.NO_QUOTE : one("quote", text))
            .orElse('"');
    Optional<Character> delimiter =
        options
            .text("delim", "delimiter", "sep")
            .map(text -> text.equals("\\t") ? '\t' : one("delim", text));
    if (delimiter.isPresent()
        ? delimiter.get() == quote
        : Dialect.USUAL_DELIMITERS.indexOf(quote) >= 0) {
      throw FileOptions.invalid("quote", "different from the delimiter");
    }
    if (options
        .text("escape")
        .filter(text -> !text.isEmpty() && text.charAt(0) != quote)
        .isPresent()) {
      throw FileOptions.invalid("escape", "the quote itself, which is escaped by doubling it");
    }
    return new CsvSyntax(
        delimiter,
        quote,
        options.flag("header"),
        options.texts("nullstr", "null"),
        TextCoding.of(options));
  }

  /** What is written for NULL. */
  String nullText() {
    return nullTexts.isEmpty() ? "" : nullTexts.get(0);
  }

  Charset encoding() {
    return coding.charset();
  }

  static char one(String option, String text) {
    if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
      throw FileOptions.invalid(option, "one character, other than a line break");
    }
    return text.charAt(0);
  }
}
