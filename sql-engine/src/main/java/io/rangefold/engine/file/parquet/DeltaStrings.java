package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.column.Dictionary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads strings whose lengths come first, each of which may share a prefix with the one before. */
final class DeltaStrings implements Decoder.OfStrings {
  private final Bytes page;
  private final int fixedWidth;
  private final Scratch scratch;
  private final @Nullable DeltaDecoder prefixLengths;
  private final DeltaDecoder suffixLengths;
  private Dictionary previous = Dictionary.EMPTY;

  /** The width is 0 unless all strings must have it. */
  DeltaStrings(Bytes page, boolean prefixed, int fixedWidth, Scratch scratch) {
    this.page = page;
    this.fixedWidth = fixedWidth;
    this.scratch = scratch;
    prefixLengths = prefixed ? lengths(page) : null;
    suffixLengths = lengths(page);
  }

  @Override
  public Dictionary read(Picks picks) {
    int count = picks.span();
    long[] prefixes = new long[count];
    long[] suffixes = new long[count];
    if (prefixLengths != null) {
      prefixLengths.read(Picks.all(count), prefixes);
    }
    suffixLengths.read(Picks.all(count), suffixes);
    int[] offsets = offsets(prefixes, suffixes);
    byte[] bytes = scratch.ensure(offsets[count]);
    for (int i = 0; i < count; i++) {
      int shared = i == 0 ? previous.start(previous.size() - 1) : offsets[i - 1];
      System.arraycopy(
          i == 0 ? previous.bytes() : bytes, shared, bytes, offsets[i], (int) prefixes[i]);
      System.arraycopy(
          page.array(),
          page.skip(suffixes[i]),
          bytes,
          offsets[i] + (int) prefixes[i],
          (int) suffixes[i]);
    }
    previous = new Dictionary(Arrays.copyOf(bytes, offsets[count]), offsets, count, false);
    return picks.keep(previous);
  }

  private int[] offsets(long[] prefixes, long[] suffixes) {
    int[] offsets = new int[prefixes.length + 1];
    long length = (long) previous.end(previous.size() - 1) - previous.start(previous.size() - 1);
    long stored = 0;
    for (int i = 0; i < prefixes.length; i++) {
      boolean possible = prefixes[i] >= 0 && prefixes[i] <= length && suffixes[i] >= 0;
      length = prefixes[i] + suffixes[i];
      if (!possible || (fixedWidth > 0 && length != fixedWidth)) {
        throw InputFile.damaged("a page has a string of an impossible length");
      }
      stored += suffixes[i];
      page.require(stored);
      offsets[i + 1] =
          InputFile.checkSize("a batch of text", offsets[i] + length, Pages.MAX_PAGE_BYTES);
    }
    return offsets;
  }

  /** A decoder of the integers at the page's position, which moves past them. */
  private static DeltaDecoder lengths(Bytes page) {
    DeltaDecoder decoder = new DeltaDecoder(page.copy(), Integer.SIZE);
    new DeltaDecoder(page, Integer.SIZE).skipAll();
    return decoder;
  }
}
