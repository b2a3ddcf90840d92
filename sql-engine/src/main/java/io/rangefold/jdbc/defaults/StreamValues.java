package io.rangefold.jdbc.defaults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.runtime.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the stream that is given for a parameter, up to a length, and leaves it open. */
final class StreamValues {
  private static final int BUFFER_CHARACTERS = 4096;

  private StreamValues() {}

  static byte @Nullable [] bytes(@Nullable InputStream stream, long length) throws SQLException {
    try {
      return stream == null ? null : stream.readNBytes(StatementDefaults.narrow(length));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static @Nullable String ascii(@Nullable InputStream stream, long length) throws SQLException {
    byte[] bytes = bytes(stream, length);
    return bytes == null ? null : new String(bytes, US_ASCII);
  }

  static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
    if (reader == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[BUFFER_CHARACTERS];
    try {
      for (int read = 0; read >= 0 && text.length() < length; ) {
        read = reader.read(buffer, 0, (int) Math.min(buffer.length, length - text.length()));
        text.append(buffer, 0, Math.max(0, read));
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return text.toString();
  }

  private static SQLException unreadable(IOException cause) {
    return new SQLException(
        "A parameter's stream cannot be read: " + cause.getMessage(),
        ErrorCode.IO.sqlState(),
        cause);
  }
}
