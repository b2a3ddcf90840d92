package io.rangefold.runtime.value;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's streaming parser over some UTF-8, with scalars as views of those bytes. Bad syntax is
 * an error with the code {@code BAD_FILE}, to which the caller adds the place. It serves one
 * thread.
 */
public final class JsonReader implements AutoCloseable {
  public static final int MAX_DEPTH = 1_000;
  public static final int MAX_NUMBER_LENGTH = 1_000;
  public static final int MAX_KEY_LENGTH = 50_000;

  /** Where a message goes on to speak of Jackson's settings, or of a place within these bytes. */
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?s)(: enable `| \\((not recognized as|start marker|for \\w+ starting|consider)|, from `).*");

  private final byte[] bytes;
  private final int from;
  private final int to;
  private final JsonTokenizer parser;
  private final Text view = new Text();

  /** With {@code allowsNaN}, NaN and Infinity are numbers, as Python writes them. */
  public JsonReader(byte[] bytes, int from, int to, boolean allowsNaN) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    try {
      parser = JsonTokenizer.of(bytes, from, to, allowsNaN);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  public JsonReader(Text text) {
    this(text.bytes(), text.start(), text.end(), false);
  }

  /** Moves to the next token, and returns it; null at the end. */
  public @Nullable JsonToken next() {
    try {
      return parser.nextToken();
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /**
   * Tries to move to the value of an object's next key, which is quicker than decoding the key. It
   * stays where it is if the key is another, and may do so anyway.
   *
   * @param written the key's JSON and a colon
   */
  boolean skipKey(String key, Text written) {
    try {
      return parser.skipKey(key, written);
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  public JsonToken token() {
    return parser.currentToken();
  }

  /** The key that is the current token, or whose value is. */
  public String key() {
    try {
      return parser.currentName();
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** Moves to the last token of the current value. */
  public void skip() {
    try {
      parser.skipChildren();
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** The number of arrays and objects that are open. */
  int depth() {
    return parser.getParsingContext().getNestingDepth();
  }

  /** The current number, if it is whole and has at most 18 characters. */
  long smallInteger() {
    try {
      return parser.getLongValue();
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** The characters of the current number or Boolean. */
  int length() {
    try {
      return parser.getTextLength();
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** The current number or Boolean as it is written. It is valid until the next call. */
  public Text literal() {
    int start = tokenStart();
    return view.view(bytes, start, start + length());
  }

  /**
   * The contents of the current string, or null if they are no Unicode. Only escapes make a copy.
   */
  public @Nullable Text string() {
    int end = parser.plainStringEnd();
    if (end >= 0) {
      return view.view(bytes, tokenStart() + 1, end);
    }
    try {
      return encode(parser.getText());
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** The current key, as {@link #string} gives a value. */
  @Nullable Text keyText() {
    return encode(key());
  }

  /** Appends the current value as compact JSON, and moves to its last token. */
  Text appendValue(Text out) {
    int start = tokenStart();
    try {
      parser.skipChildren().finishToken();
    } catch (IOException e) {
      throw malformed(e);
    }
    return JsonText.appendCompact(bytes, start, JsonText.skip(bytes, start, to), out);
  }

  /** Where in the array the current value begins. */
  public int tokenStart() {
    return parser.valueStart();
  }

  /** Where the last byte that was looked at is. */
  public int position() {
    long offset = parser.currentLocation().getByteOffset() - 1;
    return (int) Math.max(from, Math.min(to - 1, from + offset));
  }

  /**
   * The way to the current value, such as {@code .items[2].price}, without the outermost levels.
   */
  public String path(int outerLevels) {
    StringBuilder path = new StringBuilder();
    for (JsonStreamContext level = parser.getParsingContext();
        level.getNestingDepth() > outerLevels;
        level = level.getParent()) {
      if (level.hasPathSegment()) {
        path.insert(
            0,
            level.inArray() ? "[" + level.getCurrentIndex() + "]" : "." + level.getCurrentName());
      }
    }
    return path.toString();
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An escape may name half of a surrogate pair, which UTF-8 cannot hold. */
  private @Nullable Text encode(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && Character.isBmpCodePoint(text.codePointAt(at++))) {
        return null;
      }
    }
    return view.clear().append(text);
  }

  private static RangefoldException malformed(IOException failure) {
    if (failure instanceof StreamConstraintsException) {
      return new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "JSON may be nested %d levels deep, with numbers of %d digits and keys of %d bytes"
              .formatted(MAX_DEPTH, MAX_NUMBER_LENGTH, MAX_KEY_LENGTH));
    }
    String message =
        failure instanceof JsonProcessingException syntax
            ? syntax.getOriginalMessage()
            : failure.toString();
    return new RangefoldException(ErrorCode.BAD_FILE, ADVICE.matcher(message).replaceFirst(""));
  }
}
