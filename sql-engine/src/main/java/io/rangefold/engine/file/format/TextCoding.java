package io.rangefold.engine.file.format;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * The encoding and compression of a text file.
 *
 * @param gzip if absent, the file's name tells
 */
public record TextCoding(Charset charset, Optional<Boolean> gzip) {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int USUAL_GZIP_RATIO = 4;

  public static TextCoding of(FileOptions options) {
    return new TextCoding(
        options.text("encoding").map(TextCoding::charset).orElse(StandardCharsets.UTF_8),
        options.choice("compression", "none", "gzip").map("gzip"::equals));
  }

  /** A guess at a file's size without compression. */
  public long estimateBytes(InputFile file) {
    return file.size() * (isGzip(file.name()) ? USUAL_GZIP_RATIO : 1);
  }

  /** A file's bytes without compression. */
  public ReadableByteChannel open(InputFile file) throws IOException {
    FileChannel plain = file.open();
    try {
      return isGzip(file.name()) && file.size() > 0
          ? Channels.newChannel(new GZIPInputStream(Channels.newInputStream(plain), BUFFER_BYTES))
          : plain;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }

  /** A file's text in UTF-8. If that is its own encoding, the bytes are not checked. */
  public InputStream openAsUtf8(InputFile file) throws IOException {
    return charset.equals(StandardCharsets.UTF_8)
        ? Channels.newInputStream(open(file))
        : ReaderInputStream.builder()
            .setReader(Channels.newReader(open(file), charset.newDecoder(), BUFFER_BYTES))
            .setCharset(StandardCharsets.UTF_8)
            .get();
  }

  /** The stream through which to write a file. */
  public OutputStream compress(String fileName, OutputStream out) throws IOException {
    return isGzip(fileName) ? new GZIPOutputStream(out, BUFFER_BYTES) : out;
  }

  public static RangefoldException badBytes(long line, Charset charset) {
    return new RangefoldException(
        ErrorCode.INVALID_ENCODING,
        ("line %d has bytes that are not valid %s. Name the file's encoding, as in"
                + " encoding = 'windows-1252' or encoding = 'utf-16'")
            .formatted(line, charset));
  }

  private boolean isGzip(String fileName) {
    return gzip.orElse(fileName.toLowerCase(Locale.ROOT).endsWith(".gz"));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name);
    } catch (IllegalArgumentException e) {
      throw FileOptions.invalid("encoding", "a name such as 'utf-16' or 'windows-1252'");
    }
  }
}
