package io.rangefold.runtime.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import io.rangefold.runtime.column.ByteStrings;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Jackson's parser for UTF-8, with two shortcuts that are possible because all of its input is in
 * one array and known to be valid UTF-8: a string without escapes is scanned once, eight bytes at a
 * time, and an expected key takes no token of its own. Anything else, and so every error, is left
 * to Jackson.
 */
final class JsonTokenizer extends UTF8StreamJsonParser {
  /**
   * A parser copies its factory's table of keys when it meets a new one. Where keys are data, that
   * happens for each value, so the factory is replaced before its table is costly to copy.
   */
  private static final int MAX_KNOWN_KEYS = 400;

  private static final AtomicReference<Factory> STRICT = new AtomicReference<>(new Factory(false));
  private static final AtomicReference<Factory> WITH_NAN = new AtomicReference<>(new Factory(true));

  private final int from;

  /** Where the scan of the last string stopped. */
  private int scanned = -1;

  private JsonTokenizer(
      IOContext context,
      int features,
      ByteQuadsCanonicalizer keys,
      byte[] bytes,
      int from,
      int to) {
    super(context, features, null, null, keys, bytes, from, to, 0, false);
    this.from = from;
  }

  static JsonTokenizer of(byte[] bytes, int from, int to, boolean allowsNaN) throws IOException {
    AtomicReference<Factory> shared = allowsNaN ? WITH_NAN : STRICT;
    Factory factory = requireNonNull(shared.get());
    if (factory.knownKeys() > MAX_KNOWN_KEYS) {
      factory = new Factory(allowsNaN);
      shared.set(factory);
    }
    return (JsonTokenizer) factory.createParser(bytes, from, to - from);
  }

  /** Where in the array the current value begins. */
  int valueStart() {
    return from + (int) _tokenInputTotal - 1;
  }

  /** Where the current string's closing quote is, or -1 if it needs decoding or is malformed. */
  int plainStringEnd() {
    int start = valueStart() + 1;
    if (scanned < start) {
      scanned = JsonText.nextSpecial(_inputBuffer, start, _inputEnd);
    }
    return scanned < _inputEnd && _inputBuffer[scanned] == '"' ? scanned : -1;
  }

  /**
   * Moves to the value of an object's next key, if the key is written as given, with at most one
   * space on each side, and the value is a string, an unsigned number, an array or an object.
   *
   * @param written the key's JSON and a colon
   * @return false if it did not move
   */
  boolean skipKey(String key, Text written) throws IOException {
    if (_tokenIncomplete) {
      _skipString();
    }
    byte[] bytes = _inputBuffer;
    int length = written.length();
    int at = _inputPtr;
    // There must be room for a comma, two spaces and the value's first byte.
    if (_inputEnd - at < length + 4 || (_parsingContext.hasCurrentIndex() && bytes[at++] != ',')) {
      return false;
    }
    at += bytes[at] == ' ' ? 1 : 0;
    if (!ByteStrings.same(bytes, at, written.bytes(), 0, length)) {
      return false;
    }
    at += bytes[at + length] == ' ' ? length + 1 : length;
    byte first = bytes[at];
    if (first != '"' && !JsonText.opens(first) && (first < '0' || first > '9')) {
      return false;
    }
    _parsingContext.expectComma();
    _parsingContext.setCurrentName(key);
    startValue(at);
    return true;
  }

  @Override
  protected void _skipString() throws IOException {
    int end = plainStringEnd();
    if (end < 0) {
      super._skipString();
    } else {
      _tokenIncomplete = false;
      _inputPtr = end + 1;
    }
  }

  private void startValue(int at) throws IOException {
    byte first = _inputBuffer[at];
    _inputPtr = at + 1;
    _tokenInputTotal = (long) _inputPtr - from;
    _numTypesValid = NR_UNKNOWN;
    if (first == '"') {
      _tokenIncomplete = true;
      _updateToken(JsonToken.VALUE_STRING);
    } else if (first == '{') {
      createChildObjectContext(_currInputRow, _inputPtr - _currInputRowStart);
      _updateToken(JsonToken.START_OBJECT);
    } else if (first == '[') {
      createChildArrayContext(_currInputRow, _inputPtr - _currInputRowStart);
      _updateToken(JsonToken.START_ARRAY);
    } else {
      _updateToken(_parseUnsignedNumber(first));
    }
  }

  private static final class Factory extends JsonFactory {
    private static final long serialVersionUID = 1;

    Factory(boolean allowsNaN) {
      super(
          new JsonFactoryBuilder()
              .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
              .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
              .configure(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, allowsNaN)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(JsonReader.MAX_DEPTH)
                      .maxNumberLength(JsonReader.MAX_NUMBER_LENGTH)
                      .maxNameLength(JsonReader.MAX_KEY_LENGTH)
                      .maxStringLength(Text.MAX_BYTES)
                      .build()));
    }

    int knownKeys() {
      return _byteSymbolCanonicalizer.size();
    }

    @Override
    protected JsonParser _createParser(byte[] bytes, int from, int length, IOContext context) {
      ByteQuadsCanonicalizer keys = _byteSymbolCanonicalizer.makeChild(_factoryFeatures);
      return new JsonTokenizer(context, _parserFeatures, keys, bytes, from, from + length);
    }
  }
}
