package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/** Decoders of values that lie one after another. */
final class Plain {
  private Plain() {}

  static Decoder decoder(ParquetColumn column, Bytes page) {
    int width = column.width();
    if (column.physical() == Type.BOOLEAN) {
      return HybridDecoder.ofBits(page, 1);
    } else if (column.physical() == Type.BYTE_ARRAY) {
      return (Decoder.OfStrings) picks -> strings(page, picks);
    } else if (column.storesBytes()) {
      return (Decoder.OfStrings) picks -> picks.keep(fixedStrings(page, picks.span(), width));
    }
    return (Decoder.OfWords) (picks, words) -> numbers(page, width, picks, words);
  }

  private static void numbers(Bytes page, int width, Picks picks, long[] words) {
    int from = page.skip((long) picks.span() * width);
    if (picks.isAll()) {
      LittleEndian.widen(page.array(), from, width, words, picks.count());
    } else {
      pickNumbers(page.array(), from, width, picks.rows(), picks.count(), words);
    }
  }

  private static void pickNumbers(
      byte[] bytes, int from, int width, int[] rows, int count, long[] words) {
    int unusedBits = Long.SIZE - Byte.SIZE * width;
    for (int i = 0; i < count; i++) {
      words[i] = LittleEndian.getLong(bytes, from + rows[i] * width) << unusedBits >> unusedBits;
    }
  }

  private static Dictionary fixedStrings(Bytes page, int count, int width) {
    if (width <= 0) {
      throw InputFile.damaged("a column has values of " + width + " bytes");
    }
    int from = page.skip((long) count * width);
    int[] offsets = new int[count + 1];
    Arrays.setAll(offsets, i -> i * width);
    return new Dictionary(
        Arrays.copyOfRange(page.array(), from, page.position()), offsets, count, false);
  }

  /** Each string follows its length. */
  private static Dictionary strings(Bytes page, Picks picks) {
    int[] bounds = bounds(page, picks.span());
    int[] offsets = offsets(bounds, picks);
    byte[] bytes = new byte[offsets[picks.count()]];
    for (int i = 0; i < picks.count(); i++) {
      int from = bounds[picks.row(i)] + Integer.BYTES;
      ByteStrings.append(page.array(), from, bytes, offsets[i], offsets[i + 1] - offsets[i]);
    }
    return new Dictionary(bytes, offsets, picks.count(), false);
  }

  /** Moves past so many strings, and returns where each one's length lies, and where they end. */
  private static int[] bounds(Bytes page, int count) {
    int[] bounds = new int[count + 1];
    byte[] array = page.array();
    int at = page.position();
    int signs = 0;
    for (int i = 0; i < count; i++) {
      bounds[i] = at;
      int length = LittleEndian.getInt(array, at);
      at += Integer.BYTES + length;
      signs |= length | at;
    }
    bounds[count] = at;
    page.skip(signs < 0 ? -1 : at - page.position());
    return bounds;
  }

  private static int[] offsets(int[] bounds, Picks picks) {
    int[] offsets = new int[picks.count() + 1];
    for (int i = 0; i < picks.count(); i++) {
      int row = picks.row(i);
      offsets[i + 1] = offsets[i] + bounds[row + 1] - bounds[row] - Integer.BYTES;
    }
    return offsets;
  }
}
