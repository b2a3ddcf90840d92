package io.rangefold.engine.file.format;

import io.airlift.compress.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Expands Zstandard frames (RFC 8878) of any window size.
 *
 * <p>Aircompressor refuses a frame that declares a window of over 8 MB, as levels from 20 do. The
 * window only tells a streaming decoder how much output to keep. Here all of it is kept, so each
 * frame's declaration is overwritten with one that is accepted.
 */
final class Zstandard {
  private static final int MAGIC = 0xFD2FB528;
  private static final int SKIPPABLE_MAGIC = 0x184D2A50;
  private static final int SINGLE_SEGMENT = 1 << 5;
  private static final int HAS_CHECKSUM = 1 << 2;
  private static final int RLE_BLOCK = 1;

  /** 2 ^ (10 + 13) bytes. */
  private static final byte ACCEPTED_WINDOW = 13 << 3;

  private Zstandard() {}

  /** Returns the number of bytes written, at most {@code size}. The input is changed. */
  static int expand(byte[] input, int from, int to, byte[] target, int size) {
    ByteBuffer frames = ByteBuffer.wrap(input, from, to - from).order(ByteOrder.LITTLE_ENDIAN);
    ZstdDecompressor decompressor = new ZstdDecompressor();
    int done = 0;
    while (frames.hasRemaining()) {
      int start = frames.position();
      int magic = frames.getInt();
      if ((magic & ~0xF) == SKIPPABLE_MAGIC) {
        skip(frames, Integer.toUnsignedLong(frames.getInt()));
      } else if (magic == MAGIC) {
        passFrame(frames);
        done +=
            decompressor.decompress(
                input, start, frames.position() - start, target, done, size - done);
      } else {
        throw InputFile.damaged("a compressed block is damaged");
      }
    }
    return done;
  }

  /** Moves from a frame's descriptor to its end, and replaces its window on the way. */
  private static void passFrame(ByteBuffer frame) {
    int descriptor = Byte.toUnsignedInt(frame.get());
    boolean singleSegment = (descriptor & SINGLE_SEGMENT) != 0;
    if (!singleSegment) {
      frame.put(ACCEPTED_WINDOW);
    }
    int dictionaryIdBytes = (1 << (descriptor & 3)) >> 1;
    int contentSizeBytes = singleSegment || descriptor >> 6 > 0 ? 1 << (descriptor >> 6) : 0;
    skip(frame, dictionaryIdBytes + contentSizeBytes);
    for (boolean last = false; !last; ) {
      int header = Short.toUnsignedInt(frame.getShort()) | Byte.toUnsignedInt(frame.get()) << 16;
      last = (header & 1) != 0;
      skip(frame, (header >> 1 & 3) == RLE_BLOCK ? 1 : header >> 3);
    }
    skip(frame, (descriptor & HAS_CHECKSUM) == 0 ? 0 : Integer.BYTES);
  }

  private static void skip(ByteBuffer buffer, long bytes) {
    buffer.position(Math.toIntExact(buffer.position() + bytes));
  }
}
