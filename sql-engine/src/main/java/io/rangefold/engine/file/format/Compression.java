package io.rangefold.engine.file.format;

import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** The ways in which Parquet and Arrow compress a block of bytes. */
public enum Compression {
  NONE(1),
  SNAPPY(32),
  GZIP(1_040),
  ZSTD(1 << 16),
  LZ4_RAW(256),
  /** Parquet's first LZ4, which some writers framed as Hadoop does and others left raw. */
  LZ4_HADOOP(256),
  LZ4_FRAME(256);

  private static final int STREAM_BUFFER_BYTES = 1 << 13;

  /** No input of this kind grows by more. */
  private final int maxRatio;

  Compression(int maxRatio) {
    this.maxRatio = maxRatio;
  }

  /**
   * Expands {@code input[from, to)} to exactly {@code size} bytes at the start of the output. A
   * size that so little input cannot reach is refused before anything is allocated. The input must
   * be a {@link Scratch} array, and may be changed.
   */
  public byte[] expand(byte[] input, int from, int to, int size, Scratch output) {
    byte[] target = output.ensure(checkClaim(to - from, size));
    try {
      if (size > 0 && expand(input, from, to, target, size) != size) {
        throw InputFile.damaged("a compressed block does not have the size that it claims");
      }
      return target;
    } catch (IOException e) {
      throw InputFile.damaged("a compressed block is damaged");
    }
  }

  /** As {@link #expand} for Snappy, of whose output only the first so many bytes are wanted. */
  public static byte[] expandSnappyStart(
      byte[] input, int from, int to, int size, int wanted, Scratch output) {
    byte[] target = output.ensure(SNAPPY.checkClaim(to - from, size));
    if (Snappy.expandFirst(input, from, to, target, wanted) < wanted) {
      throw InputFile.damaged("a compressed block does not have the size that it claims");
    }
    return target;
  }

  public byte[] compress(byte[] input, int length) throws IOException {
    return switch (this) {
      case NONE -> Arrays.copyOf(input, length);
      case SNAPPY -> compress(new SnappyCompressor(), input, length);
      case ZSTD -> compress(new ZstdCompressor(), input, length);
      case LZ4_RAW -> compress(new Lz4Compressor(), input, length);
      case GZIP -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes, STREAM_BUFFER_BYTES)) {
          out.write(input, 0, length);
        }
        yield bytes.toByteArray();
      }
      case LZ4_HADOOP, LZ4_FRAME -> throw new IllegalStateException(this + " is only read");
    };
  }

  private int checkClaim(int length, int size) {
    if (size < 0 || size > (long) maxRatio * length) {
      throw InputFile.damaged("%d bytes claim to expand to %d".formatted(length, size));
    }
    return size;
  }

  private int expand(byte[] input, int from, int to, byte[] target, int size) throws IOException {
    InputStream stream = new ByteArrayInputStream(input, from, to - from);
    return switch (this) {
      case NONE -> fill(stream, target, size);
      case GZIP -> fill(new GZIPInputStream(stream, STREAM_BUFFER_BYTES), target, size);
      case LZ4_FRAME -> fill(new FramedLZ4CompressorInputStream(stream, true), target, size);
      case SNAPPY -> Snappy.expand(input, from, to, target);
      case ZSTD -> Zstandard.expand(input, from, to, target, size);
      case LZ4_RAW -> new Lz4Decompressor().decompress(input, from, to - from, target, 0, size);
      case LZ4_HADOOP ->
          isHadoopFramed(ByteBuffer.wrap(input, from, to - from), size)
              ? expandHadoop(ByteBuffer.wrap(input, from, to - from), target, size)
              : LZ4_RAW.expand(input, from, to, target, size);
    };
  }

  /** Hadoop puts the expanded size before a group of blocks, and the size of each before it. */
  private static boolean isHadoopFramed(ByteBuffer input, int size) {
    if (input.remaining() < 2 * Integer.BYTES) {
      return false;
    }
    int expanded = input.getInt();
    int compressed = input.getInt();
    return expanded > 0 && expanded <= size && compressed > 0 && compressed <= input.remaining();
  }

  private static int expandHadoop(ByteBuffer input, byte[] target, int size) {
    Decompressor lz4 = new Lz4Decompressor();
    int done = 0;
    while (input.hasRemaining()) {
      for (int groupEnd = done + input.getInt(); done < groupEnd; ) {
        int length = input.getInt();
        int start = input.position();
        input.position(start + length);
        done +=
            lz4.decompress(
                input.array(), input.arrayOffset() + start, length, target, done, size - done);
      }
    }
    return done;
  }

  /** Reads one byte more than is due, so that the stream's checksum is reached. */
  private static int fill(InputStream stream, byte[] target, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(target, 0, size + 1);
    }
  }

  private static byte[] compress(Compressor compressor, byte[] input, int length) {
    byte[] output = new byte[compressor.maxCompressedLength(length)];
    return Arrays.copyOf(output, compressor.compress(input, 0, length, output, 0, output.length));
  }
}
