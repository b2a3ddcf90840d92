package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.column.Dictionary;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Reads the values that one page stores, a stretch at a time. NULLs are not stored. */
sealed interface Decoder {
  /** For booleans, integers and the bits of floating-point numbers. */
  non-sealed interface OfWords extends Decoder {
    /** Writes the wanted values to the start of an array that has room for the whole span. */
    void read(Picks picks, long[] words);
  }

  /** For byte arrays. */
  non-sealed interface OfStrings extends Decoder {
    /** The wanted values, with the codes from 0. */
    Dictionary read(Picks picks);
  }

  /**
   * The decoder of any encoding that has no dictionary.
   *
   * @param scratch for an encoding whose bytes must be put in order first
   */
  static Decoder of(Encoding encoding, ParquetColumn column, Bytes page, Scratch scratch) {
    Type physical = column.physical();
    boolean integers = physical == Type.INT32 || physical == Type.INT64;
    boolean arrays = physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
    if (encoding == Encoding.PLAIN) {
      return Plain.decoder(column, page);
    } else if (encoding == Encoding.RLE && physical == Type.BOOLEAN) {
      return new HybridDecoder(page.take(page.nextInt()), 1);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED && integers) {
      return new DeltaDecoder(page, Byte.SIZE * column.width());
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && arrays) {
      return new DeltaStrings(page, false, column.width(), scratch);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY && arrays) {
      return new DeltaStrings(page, true, column.width(), scratch);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && column.width() > 0) {
      return Plain.decoder(column, interleave(page, column.width(), scratch));
    }
    throw InputFile.damaged(
        "column \"%s\" has the encoding %s, which does not go with %s"
            .formatted(column.name(), encoding, physical));
  }

  /** Joins the streams of first bytes, second bytes and so on into whole values. */
  private static Bytes interleave(Bytes page, int width, Scratch scratch) {
    int count = page.remaining() / width;
    int from = page.position();
    byte[] streams = page.array();
    byte[] values = scratch.ensure(count * width);
    for (int stream = 0; stream < width && count > 0; stream++) {
      for (int i = 0; i < count; i++) {
        values[i * width + stream] = streams[from + stream * count + i];
      }
    }
    return new Bytes(values, 0, count * width);
  }
}
