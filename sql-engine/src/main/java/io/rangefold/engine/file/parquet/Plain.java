package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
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
      return HybridDecoder.ofBits(page);
    } else if (column.physical() == Type.BYTE_ARRAY) {
      return (Decoder.OfStrings) count -> strings(page, count);
    } else if (column.storesBytes()) {
      return (Decoder.OfStrings) count -> fixedStrings(page, count, width);
    }
    return (Decoder.OfWords)
        (words, count) ->
            LittleEndian.widen(page.array(), page.skip((long) count * width), width, words, count);
  }

  static Dictionary fixedStrings(Bytes page, int count, int width) {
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
  private static Dictionary strings(Bytes page, int count) {
    int first = page.position();
    int[] offsets = new int[count + 1];
    for (int i = 0; i < count; i++) {
      int length = page.nextInt();
      page.skip(length);
      offsets[i + 1] = offsets[i] + length;
    }
    byte[] source = page.array();
    byte[] bytes = new byte[offsets[count]];
    for (int i = 0; i < count; i++) {
      int from = first + Integer.BYTES * (i + 1) + offsets[i];
      System.arraycopy(source, from, bytes, offsets[i], offsets[i + 1] - offsets[i]);
    }
    return new Dictionary(bytes, offsets, count, false);
  }
}
