package io.rangefold.engine.file.format;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.zip.ZipException;

/**
 * A file that may be read, as it was when it was found.
 *
 * @param name what the user called it
 * @param path where it really is
 */
public record InputFile(String name, Path path, long size, FileTime modified) {
  /** Work on a file's contents. */
  public interface Reading<T> {
    T run() throws IOException;
  }

  public static InputFile of(String name, Path path) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!attributes.isRegularFile()) {
        throw new IOException("it is a folder, a pipe or a device");
      }
      return new InputFile(name, path, attributes.size(), attributes.lastModifiedTime());
    } catch (IOException e) {
      throw explain(name, e);
    }
  }

  /** An error about a file's contents, to which {@link #read} adds the file's name. */
  public static RangefoldException damaged(String problem) {
    return new RangefoldException(ErrorCode.BAD_FILE, problem);
  }

  /** Refuses a size that a file claims, if it is above a limit. */
  public static int checkSize(String what, long claimed, int limit) {
    if (claimed < 0) {
      throw damaged(what + " has a negative size");
    } else if (claimed > limit) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s claims a size of %d, and the limit is %d".formatted(what, claimed, limit));
    }
    return (int) claimed;
  }

  /** Opens the file itself: a link that has taken its place since the check is not followed. */
  public FileChannel open() throws IOException {
    return FileChannel.open(path, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
  }

  /**
   * Runs a decoder, and gives whatever goes wrong this file's name. Decoders leave it to Java's
   * bounds checks to catch an offset that cannot be right, so here those mean damage.
   */
  public <T> T read(Reading<T> reading) {
    try {
      return reading.run();
    } catch (UncheckedIOException e) {
      throw explain(name, requireNonNull(e.getCause()));
    } catch (IOException | RuntimeException e) {
      throw explain(name, e);
    }
  }

  /** An error about this file's contents, with its name added. */
  public RangefoldException named(RangefoldException failure) {
    return explain(name, failure);
  }

  private static RangefoldException explain(String name, Exception failure) {
    String cannot = "Cannot read '" + name + "': ";
    if (failure instanceof RangefoldException known) {
      return known.code().isDataError() || known.code() == ErrorCode.LIMIT_EXCEEDED
          ? new RangefoldException(known.code(), cannot + known.getMessage(), known.getCause())
          : known;
    } else if (failure instanceof ClosedByInterruptException) {
      return new RangefoldException(ErrorCode.CANCELLED, "The statement was cancelled", failure);
    } else if (failure instanceof NoSuchFileException) {
      return new RangefoldException(ErrorCode.FILE_NOT_FOUND, cannot + "there is no such file");
    } else if (failure instanceof AccessDeniedException) {
      return new RangefoldException(ErrorCode.IO, cannot + "the system denies permission");
    } else if (failure instanceof RuntimeException
        || failure instanceof EOFException
        || failure instanceof ZipException) {
      return new RangefoldException(
          ErrorCode.BAD_FILE, cannot + "it is damaged or cut short", failure);
    }
    return new RangefoldException(ErrorCode.IO, cannot + failure.getMessage(), failure);
  }
}
