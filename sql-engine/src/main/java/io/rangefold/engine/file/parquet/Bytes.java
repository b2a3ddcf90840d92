package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.column.LittleEndian;

/**
 * A place in part of a page. The array goes on for {@link Scratch#PADDING} bytes after the part.
 */
final class Bytes {
  private final byte[] array;
  private final int end;
  private int position;

  Bytes(byte[] array, int from, int to) {
    this.array = array;
    this.position = from;
    this.end = to;
  }

  byte[] array() {
    return array;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Moves past so many bytes, which must be there, and returns where they start. */
  int skip(long count) {
    require(count);
    position += (int) count;
    return position - (int) count;
  }

  void require(long count) {
    if (count < 0 || count > end - position) {
      throw InputFile.damaged("a page ends before its values do");
    }
  }

  /** Moves past so many bytes, and returns them. */
  Bytes take(long count) {
    int from = skip(count);
    return new Bytes(array, from, position);
  }

  Bytes copy() {
    return new Bytes(array, position, end);
  }

  int nextByte() {
    return array[skip(1)] & 0xFF;
  }

  int nextInt() {
    return LittleEndian.getInt(array, skip(Integer.BYTES));
  }

  long nextVarint() {
    long value = 0;
    int next;
    int shift = 0;
    do {
      next = nextByte();
      value |= (long) (next & 0x7F) << shift;
      shift += 7;
    } while (next >= 0x80 && shift < Long.SIZE);
    return value;
  }

  long nextZigzag() {
    long value = nextVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
