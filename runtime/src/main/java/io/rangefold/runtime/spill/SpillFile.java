package io.rangefold.runtime.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An append-only temporary file that only its owner may read. It is made by the first write and
 * goes when the query ends at the latest. Thread-safe.
 */
final class SpillFile implements AutoCloseable {
  /** The JDK keeps, for each thread, a native buffer as large as its largest transfer. */
  private static final int MAX_TRANSFER = 1 << 18;

  private final Query query;
  private final AtomicLong size = new AtomicLong();
  private @Nullable FileChannel channel;

  SpillFile(Query query) {
    this.query = query;
  }

  /** Writes {@code bytes[0, length)} and returns their offset in the file. */
  long append(byte[] bytes, int length) {
    long offset = size.getAndAdd(length);
    try {
      query.options().memory().beforeSpill(length);
      FileChannel file = channel();
      for (int done = 0; done < length; ) {
        done += file.write(transfer(bytes, done, length), offset + done);
      }
    } catch (IOException e) {
      // Java has no exception of its own for ENOSPC; only the system's wording tells.
      boolean full = String.valueOf(e.getMessage()).matches(".*(No space|not enough space).*");
      throw failure(full ? ErrorCode.DISK_FULL : ErrorCode.IO, "write", e);
    }
    return offset;
  }

  void read(long offset, byte[] bytes, int length) {
    try {
      FileChannel file = channel();
      for (int done = 0; done < length; ) {
        int count = file.read(transfer(bytes, done, length), offset + done);
        if (count < 0) {
          throw new EOFException("The file was cut short");
        }
        done += count;
      }
    } catch (IOException e) {
      throw failure(ErrorCode.IO, "read", e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Closing can only report that contents were lost, and nobody wants them any more.
    }
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      Path path = Files.createTempFile(query.options().tempDirectory(), "rangefold-", ".spill");
      try {
        channel = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
      } catch (IOException e) {
        Files.deleteIfExists(path);
        throw e;
      }
      query.onClose(this::close);
    }
    return channel;
  }

  private static ByteBuffer transfer(byte[] bytes, int from, int to) {
    return ByteBuffer.wrap(bytes, from, Math.min(MAX_TRANSFER, to - from));
  }

  private RangefoldException failure(ErrorCode code, String verb, IOException cause) {
    // Interrupting a thread closes the channel under it.
    query.checkCancelled();
    Path directory = query.options().tempDirectory();
    String reason = Files.isDirectory(directory) ? cause.getMessage() : "There is no such folder";
    return new RangefoldException(
        code,
        "Cannot %s a spill file in %s: %s. Change temp_directory or raise memory_limit"
            .formatted(verb, directory, reason),
        cause);
  }
}
