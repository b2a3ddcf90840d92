package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.zip.GZIPInputStream;

/** The next characters of a file. Decoding stops short of the first bytes that are not valid. */
final class TextWindow implements AutoCloseable {
  private static final int READ_BYTES = 1 << 16;

  /** The window, and the strings that are made of it. */
  private static final int BYTES_PER_CHARACTER = 6;

  private final InputStream input;
  private final CharsetDecoder decoder;
  private final Reservation memory;
  private final ByteBuffer bytes = ByteBuffer.allocate(READ_BYTES).limit(0);
  private CharBuffer characters = CharBuffer.allocate(0);
  private boolean drained;
  private CoderResult result = CoderResult.OVERFLOW;

  TextWindow(InputFile file, CsvSyntax syntax, Reservation memory) throws IOException {
    InputStream plain = Channels.newInputStream(file.open());
    try {
      input = syntax.isGzip(file.name()) ? new GZIPInputStream(plain, READ_BYTES) : plain;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
    this.decoder = syntax.encoding().newDecoder();
    this.memory = memory.child();
  }

  /** At least so many characters, give or take a surrogate, unless the text ends first. */
  String peek(int count) throws IOException {
    while (characters.position() < count - 1 && !isAtEnd() && !isAtBadBytes()) {
      if (characters.remaining() < 2) {
        grow(Math.min(count, Math.max(READ_BYTES, 4 * characters.capacity())));
      } else if (result.isUnderflow()) {
        readBytes();
      }
      result = decoder.decode(bytes, characters, drained);
    }
    return new String(characters.array(), 0, characters.position());
  }

  int length() {
    return characters.position();
  }

  void skip(int count) {
    characters.flip().position(count).compact();
  }

  /** Whether the window reaches the end of the file. */
  boolean isAtEnd() {
    return drained && result.isUnderflow();
  }

  /** Whether the window is followed by bytes that do not decode. */
  boolean isAtBadBytes() {
    return result.isError();
  }

  private void grow(int capacity) {
    memory.grow((long) BYTES_PER_CHARACTER * (capacity - characters.capacity()));
    characters = CharBuffer.allocate(capacity).put(characters.flip());
  }

  private void readBytes() throws IOException {
    bytes.compact();
    int count = input.read(bytes.array(), bytes.position(), bytes.remaining());
    drained = count < 0;
    bytes.position(bytes.position() + Math.max(0, count)).flip();
  }

  @Override
  public void close() {
    memory.close();
    try {
      input.close();
    } catch (IOException ignored) {
      // Nothing was written, so nothing is lost.
    }
  }
}
