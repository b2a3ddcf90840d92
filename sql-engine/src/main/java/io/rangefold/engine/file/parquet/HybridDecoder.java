package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.LittleEndian;
import java.util.Arrays;

/** Reads runs that each repeat one value or pack several: levels, dictionary codes and booleans. */
final class HybridDecoder implements Decoder.OfWords {
  private final Bytes input;
  private final int width;
  private long leftInRun;
  private boolean packed;
  private long repeated;
  private long nextBit;

  HybridDecoder(Bytes input, int width) {
    if (width > Integer.SIZE) {
      throw InputFile.damaged("a page has codes of " + width + " bits");
    }
    this.input = input;
    this.width = width;
  }

  /** Reads values that are packed with no header, as plain booleans are. */
  static HybridDecoder ofBits(Bytes input, int width) {
    HybridDecoder decoder = new HybridDecoder(input, width);
    decoder.startPacked(input.remaining());
    return decoder;
  }

  /** Moves past the next values if one run says that all equal a value, and tells if it did. */
  boolean skipAll(long value, int count) {
    if (leftInRun == 0) {
      startRun();
    }
    boolean same = !packed && repeated == value && leftInRun >= count;
    leftInRun -= same ? count : 0;
    return same;
  }

  @Override
  public void read(Picks picks, long[] words) {
    int written = 0;
    for (int done = 0; done < picks.span(); ) {
      if (leftInRun == 0) {
        startRun();
      }
      int step = (int) Math.min(leftInRun, picks.span() - done);
      int end = picks.countBefore(done + step);
      if (!packed) {
        Arrays.fill(words, written, end, repeated);
      } else if (picks.isAll()) {
        BitPacking.unpack(input.array(), nextBit, width, words, done, step);
      } else {
        long firstBit = nextBit - (long) done * width;
        BitPacking.pick(input.array(), firstBit, width, picks.rows(), written, end, words);
      }
      nextBit += (long) step * width;
      leftInRun -= step;
      done += step;
      written = end;
    }
  }

  /** Reads values of at most 8 bits into an array that has 8 bytes to spare. */
  void readBytes(int count, byte[] values) {
    for (int done = 0, step; done < count; done += step) {
      if (leftInRun == 0) {
        startRun();
      }
      step = (int) Math.min(leftInRun, count - done);
      if (packed) {
        BitPacking.unpackBytes(input.array(), nextBit, width, values, done, step);
      } else {
        Arrays.fill(values, done, done + step, (byte) repeated);
      }
      nextBit += (long) step * width;
      leftInRun -= step;
    }
  }

  private void startRun() {
    long header = input.nextVarint();
    long length = header >>> 1 & Integer.MAX_VALUE;
    if ((header & 1) == 1) {
      startPacked(length);
    } else {
      packed = false;
      leftInRun = length;
      repeated =
          LittleEndian.getLong(input.array(), input.skip((width + 7) / 8)) & ((1L << width) - 1);
    }
  }

  /** Some writers leave out the bytes at the end of the last run, which hold no value. */
  private void startPacked(long groups) {
    long bytes = Math.min(groups * width, input.remaining());
    packed = true;
    nextBit = (long) Byte.SIZE * input.skip(bytes);
    leftInRun = width == 0 ? groups * BitPacking.GROUP : bytes * Byte.SIZE / width;
  }
}
