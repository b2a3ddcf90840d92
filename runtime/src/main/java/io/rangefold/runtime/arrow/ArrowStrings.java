package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Copies text and binary values out of each of Arrow's layouts, one string for each row. */
final class ArrowStrings {
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE_BYTES = 12;

  /** Views may share their bytes, so a small array can spell out a great deal of text. */
  private static final long MAX_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

  private ArrowStrings() {}

  /** Throws {@link IndexOutOfBoundsException} where an offset or a length cannot be right. */
  static Dictionary copy(
      ArrowType type, ArrowArray array, int from, int count, boolean @Nullable [] nulls) {
    long[] starts = new long[count + 1];
    if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
      byte[] views = new byte[count * VIEW_BYTES];
      array.buffers().get(1).copy((long) from * VIEW_BYTES, views, 0, views.length);
      return copyViews(array, views, count, nulls);
    } else if (type instanceof ArrowType.FixedSizeBinary fixed) {
      for (int i = 0; i <= count; i++) {
        starts[i] = (long) (from + i) * fixed.getByteWidth();
      }
      return copyRuns(array.buffers().get(1), starts, count, nulls);
    }
    boolean large = type instanceof ArrowType.LargeUtf8 || type instanceof ArrowType.LargeBinary;
    int width = large ? Long.BYTES : Integer.BYTES;
    byte[] offsets = new byte[(count + 1) * width];
    array.buffers().get(1).copy((long) from * width, offsets, 0, offsets.length);
    LittleEndian.widen(offsets, 0, width, starts, count + 1);
    return copyRuns(array.buffers().get(2), starts, count, nulls);
  }

  /** Copies all the bytes at once, but for those that NULL rows have, which may be anything. */
  private static Dictionary copyRuns(
      ArrowArray.Buffer data, long[] starts, int count, boolean @Nullable [] nulls) {
    Objects.checkFromToIndex(starts[0], starts[count], data.size());
    byte[] bytes = allocate(starts[count] - starts[0]);
    int[] offsets = new int[count + 1];
    if (nulls == null && rebase(starts, count, offsets)) {
      data.copy(starts[0], bytes, 0, bytes.length);
      return new Dictionary(bytes, offsets, count, false);
    }
    int run = 0;
    for (int i = 0; i < count; i++) {
      Objects.checkFromToIndex(starts[i], starts[i + 1], starts[count]);
      int length = (int) (starts[i + 1] - starts[i]);
      if (nulls != null && nulls[i] && length > 0) {
        data.copy(starts[run], bytes, offsets[run], offsets[i] - offsets[run]);
        run = i + 1;
        length = 0;
      }
      offsets[i + 1] = offsets[i] + length;
    }
    data.copy(starts[run], bytes, offsets[run], offsets[count] - offsets[run]);
    return new Dictionary(bytes, offsets, count, false);
  }

  /** Counts offsets from the first, and returns whether none falls. */
  private static boolean rebase(long[] starts, int count, int[] offsets) {
    long first = starts[0];
    long signs = 0;
    for (int i = 1; i <= count; i++) {
      signs |= starts[i] | starts[i] - starts[i - 1];
      offsets[i] = (int) (starts[i] - first);
    }
    return signs >= 0;
  }

  private static Dictionary copyViews(
      ArrowArray array, byte[] views, int count, boolean @Nullable [] nulls) {
    int[] offsets = new int[count + 1];
    long total = 0;
    for (int i = 0; i < count; i++) {
      int length = nulls != null && nulls[i] ? 0 : LittleEndian.getInt(views, i * VIEW_BYTES);
      if (length < 0 || length > MAX_INLINE_BYTES) {
        Objects.checkFromIndexSize(0, length, bufferOf(array, views, i).size());
      }
      total += length;
      offsets[i + 1] = (int) total;
    }
    byte[] bytes = allocate(total);
    for (int i = 0; i < count; i++) {
      int length = offsets[i + 1] - offsets[i];
      if (length <= MAX_INLINE_BYTES) {
        System.arraycopy(views, i * VIEW_BYTES + 4, bytes, offsets[i], length);
      } else {
        int start = LittleEndian.getInt(views, i * VIEW_BYTES + 12);
        bufferOf(array, views, i).copy(start, bytes, offsets[i], length);
      }
    }
    return new Dictionary(bytes, offsets, count, false);
  }

  private static ArrowArray.Buffer bufferOf(ArrowArray array, byte[] views, int row) {
    int index = LittleEndian.getInt(views, row * VIEW_BYTES + 8);
    return array.buffers().get(2 + Objects.checkIndex(index, array.buffers().size() - 2));
  }

  private static byte[] allocate(long length) {
    if (length > MAX_BYTES) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "One batch of an Arrow column holds %d bytes of text, and the limit is %d"
              .formatted(length, MAX_BYTES));
    }
    return new byte[(int) length];
  }
}
