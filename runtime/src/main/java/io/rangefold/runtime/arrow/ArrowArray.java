package io.rangefold.runtime.arrow;

import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow array, in a vector or read from a file.
 *
 * @param buffers in the order of the format: validity, which is empty if no row is NULL, then
 *     offsets or views if the type has them, then sizes or data
 * @param children those that are {@linkplain ArrowField#wanted wanted}; none if it is coded
 * @param dictionary the values of a coded array
 */
public record ArrowArray(
    int rows,
    List<Buffer> buffers,
    List<ArrowArray> children,
    DictionaryValues.@Nullable Snapshot dictionary) {
  /** Bytes that can only be copied out, so that no offset can reach memory outside them. */
  public interface Buffer {
    long size();

    /** Throws {@link IndexOutOfBoundsException} if the bytes lie outside the buffer. */
    void copy(long from, byte[] target, int at, int length);
  }

  /** The size of the buffers of its children, and a byte for each of their values. */
  public long childBytes() {
    long bytes = 0;
    for (ArrowArray child : children) {
      bytes +=
          child.rows + child.childBytes() + child.buffers.stream().mapToLong(Buffer::size).sum();
    }
    return bytes;
  }

  /** The first {@code size} bytes of an array. */
  public static Buffer wrap(byte[] bytes, int size) {
    return new Buffer() {
      @Override
      public long size() {
        return size;
      }

      @Override
      public void copy(long from, byte[] target, int at, int length) {
        Objects.checkFromIndexSize(from, length, size);
        System.arraycopy(bytes, (int) from, target, at, length);
      }
    };
  }

  static Buffer wrap(ArrowBuf buffer) {
    return new Buffer() {
      @Override
      public long size() {
        return buffer.capacity();
      }

      @Override
      public void copy(long from, byte[] target, int at, int length) {
        // The host may have turned Arrow's own checks off.
        Objects.checkFromIndexSize(from, length, buffer.capacity());
        if (length > 0) {
          buffer.getBytes(from, target, at, length);
        }
      }
    };
  }
}
