package io.rangefold.runtime.value;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;

/** The boxed form of JSON: a text that has been checked. */
public record Json(String text) {
  /** Returns a text if it is one JSON value, and throws otherwise. */
  public static Text check(Text text) {
    try (JsonReader in = new JsonReader(text)) {
      if (in.next() == null) {
        throw new RangefoldException(ErrorCode.BAD_FILE, "It has no value");
      }
      in.skip();
      if (in.next() != null) {
        throw new RangefoldException(ErrorCode.BAD_FILE, "It has more than one value");
      }
      return text;
    } catch (RangefoldException e) {
      throw e.code() != ErrorCode.BAD_FILE
          ? e
          : new RangefoldException(
              ErrorCode.INVALID_CAST,
              "%s is not valid JSON. %s"
                  .formatted(TextParser.quote(text.bytes(), text.start(), text.end()), e.reason()));
    }
  }

  /** Throws unless each of the first rows of a column is NULL or one JSON value. */
  public static void check(Column texts, int rows) {
    Text text = new Text();
    for (int row = 0; row < rows; row++) {
      if (!texts.isNull(row)) {
        check(text.view(texts.dictionary(), texts.words()[row]));
      }
    }
  }

  @Override
  public String toString() {
    return text;
  }
}
