package io.rangefold.runtime.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;

/** The boxed form of JSON: a text that has been checked. */
public record Json(String text) {
  private static final JsonFactory FACTORY = new JsonFactory();

  /** Returns a text if it is one JSON value, and throws otherwise. */
  public static Text check(Text text) {
    try (JsonParser parser = FACTORY.createParser(text.bytes(), text.start(), text.length())) {
      if (parser.nextToken() != null && parser.skipChildren().nextToken() == null) {
        return text;
      }
    } catch (IOException e) {
      throw invalid(text);
    }
    throw invalid(text);
  }

  @Override
  public String toString() {
    return text;
  }

  private static RangefoldException invalid(Text text) {
    return new RangefoldException(
        ErrorCode.INVALID_CAST,
        TextParser.quote(text.bytes(), text.start(), text.end()) + " is not valid JSON");
  }
}
