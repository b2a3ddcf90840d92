package io.rangefold.runtime.arrow;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.ValueVector;

/**
 * The buffers of a flat Arrow array, in a vector or read from a file, in the order of the format:
 * validity, then offsets or views if the type has them, then data.
 *
 * @param buffers of which the first is empty if no row is NULL
 */
public record ArrowArray(int rows, List<Buffer> buffers) {
  /** Bytes that can only be copied out, so that no offset can reach memory outside them. */
  public interface Buffer {
    long size();

    /** Throws {@link IndexOutOfBoundsException} if the bytes lie outside the buffer. */
    void copy(long from, byte[] target, int at, int length);
  }

  /** The buffers that a vector has now. Each is given to {@code retain} before it is used. */
  public static ArrowArray of(ValueVector vector, Consumer<ArrowBuf> retain) {
    if (vector instanceof ExtensionTypeVector<?> extension) {
      return of(extension.getUnderlyingVector(), retain);
    }
    List<ArrowBuf> buffers = new ArrayList<>();
    if (vector instanceof BaseVariableWidthViewVector views) {
      buffers.addAll(List.of(views.getValidityBuffer(), views.getDataBuffer()));
      buffers.addAll(views.getDataBuffers());
    } else if (vector instanceof BaseFixedWidthVector) {
      buffers.addAll(List.of(vector.getValidityBuffer(), vector.getDataBuffer()));
    } else if (!(vector instanceof NullVector)) {
      buffers.addAll(
          List.of(vector.getValidityBuffer(), vector.getOffsetBuffer(), vector.getDataBuffer()));
    }
    buffers.forEach(retain);
    return new ArrowArray(vector.getValueCount(), buffers.stream().map(ArrowArray::wrap).toList());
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

  private static Buffer wrap(ArrowBuf buffer) {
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
