package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;

/** Reads integers stored as differences, which are bit-packed in blocks of miniblocks. */
final class DeltaDecoder implements Decoder.OfWords {
  private final Bytes input;
  private final int unusedBits;
  private final int miniblocks;
  private final int miniblockValues;
  private long remaining;
  private long value;
  private boolean started;

  private long minDelta;
  private Bytes widths;
  private int width;
  private int leftInMiniblock;
  private long nextBit;

  /** Sums wrap at so many bits, as they did for the writer. */
  DeltaDecoder(Bytes input, int bits) {
    this.input = input;
    this.unusedBits = Long.SIZE - bits;
    int blockValues = (int) input.nextVarint();
    miniblocks = (int) input.nextVarint();
    remaining = input.nextVarint();
    value = input.nextZigzag();
    miniblockValues = miniblocks > 0 ? blockValues / miniblocks : 0;
    if (miniblockValues <= 0 || miniblockValues % BitPacking.GROUP != 0) {
      throw InputFile.damaged("a page has blocks of an impossible size");
    }
    widths = input.take(0);
  }

  @Override
  public void read(Picks picks, long[] words) {
    int count = picks.span();
    if (count > remaining) {
      throw InputFile.damaged("a page has fewer values than it claims");
    }
    remaining -= count;
    int done = 0;
    if (!started && count > 0) {
      started = true;
      words[done++] = value << unusedBits >> unusedBits;
    }
    while (done < count) {
      if (leftInMiniblock == 0) {
        startMiniblock(remaining + count - done);
      }
      int step = Math.min(leftInMiniblock, count - done);
      BitPacking.unpack(input.array(), nextBit, width, words, done, step);
      accumulate(words, done, done + step);
      nextBit += (long) step * width;
      leftInMiniblock -= step;
      done += step;
    }
    picks.keep(words);
  }

  /** Moves the input past all the values, none of which has been read. */
  void skipAll() {
    for (long left = remaining - 1; left > 0; left -= miniblockValues) {
      startMiniblock(left);
    }
  }

  private void accumulate(long[] words, int from, int to) {
    long sum = value;
    for (int i = from; i < to; i++) {
      sum += minDelta + words[i];
      words[i] = sum << unusedBits >> unusedBits;
    }
    value = sum;
  }

  /** The last miniblock of a page need not be padded to its full size. */
  private void startMiniblock(long valuesLeft) {
    if (widths.remaining() == 0) {
      minDelta = input.nextZigzag();
      widths = input.take(miniblocks);
    }
    width = widths.nextByte();
    if (width > Long.SIZE) {
      throw InputFile.damaged("a page has differences of " + width + " bits");
    }
    input.require((Math.min(valuesLeft, miniblockValues) * width + 7) / Byte.SIZE);
    long bytes = Math.min(input.remaining(), (long) miniblockValues * width / Byte.SIZE);
    nextBit = (long) Byte.SIZE * input.skip(bytes);
    leftInMiniblock = miniblockValues;
  }
}
