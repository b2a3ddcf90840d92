package io.rangefold.engine.file.format;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** One thread's random access to one file after another, of which only the latest is open. */
public final class OpenFile implements AutoCloseable {
  /** The JDK reads through a native buffer of the same size, which it keeps for each thread. */
  private static final int MAX_READ_BYTES = 1 << 18;

  private @Nullable InputFile file;
  private @Nullable FileChannel channel;

  /** Reads from this file from now on. It must be as it was when its offsets were learnt. */
  public OpenFile use(InputFile next) throws IOException {
    if (channel == null || !next.equals(file)) {
      close();
      channel = next.open();
      file = next;
      if (!InputFile.of(next.name(), next.path()).equals(next)) {
        throw new RangefoldException(
            ErrorCode.IO, "'" + next.name() + "' changed while it was being read");
      }
    }
    return this;
  }

  /** Reads bytes after checking that the file has so many, so that no claim is allocated. */
  public byte[] read(long position, int length) throws IOException {
    checkRange(position, length);
    byte[] bytes = new byte[length];
    read(position, bytes, 0, length);
    return bytes;
  }

  /** As {@link #read(long, int)}, into the start of a reusable array. */
  public byte[] read(long position, int length, Scratch scratch) throws IOException {
    checkRange(position, length);
    byte[] bytes = scratch.ensure(length);
    read(position, bytes, 0, length);
    return bytes;
  }

  public void read(long position, byte[] target, int at, int length) throws IOException {
    checkRange(position, length);
    for (int done = 0; done < length; ) {
      ByteBuffer part = ByteBuffer.wrap(target, at + done, Math.min(MAX_READ_BYTES, length - done));
      int count = channel == null ? -1 : channel.read(part, position + done);
      if (count < 0) {
        throw new EOFException();
      }
      done += count;
    }
  }

  public long size() {
    return file == null ? 0 : file.size();
  }

  public void checkRange(long position, long length) throws EOFException {
    if (position < 0 || length < 0 || length > size() - position) {
      throw new EOFException();
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Nothing was written, so nothing is lost.
    } finally {
      channel = null;
    }
  }
}
