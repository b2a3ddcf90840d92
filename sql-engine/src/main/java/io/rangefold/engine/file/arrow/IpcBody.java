package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.Compression;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.arrow.ArrowArray;
import io.rangefold.runtime.arrow.ArrowField;
import io.rangefold.runtime.arrow.DictionaryValues;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * The arrays in one message. A buffer is read from the file a stretch at a time, unless it is
 * compressed or is read out of order, as the text behind views is.
 */
record IpcBody(
    OpenFile file,
    IpcMessage message,
    Function<ArrowField, DictionaryValues.@Nullable Snapshot> dictionaries,
    Reservation memory) {
  private static final int MAX_BUFFER_BYTES = Integer.MAX_VALUE - 2 * Scratch.PADDING;

  /** The size that a buffer of a compressed batch claims if it was left as it is. */
  private static final long NOT_COMPRESSED = -1;

  /** The array of a field, with those of its children that are wanted. */
  ArrowArray array(ArrowField field, IpcColumn.Place place) throws IOException {
    Objects.checkIndex(place.nodes(), message.batch().nodesLength());
    long length = message.batch().nodes(place.nodes()).length();
    int rows = InputFile.checkSize("an array", length, Integer.MAX_VALUE);
    List<ArrowArray.Buffer> buffers = buffers(field.stored(), place);
    if (field.coding() != null) {
      return new ArrowArray(rows, buffers, List.of(), dictionaries.apply(field));
    }
    List<ArrowArray> children = new ArrayList<>();
    IpcColumn.Place next = place.within(field.stored());
    for (int i = 0; i < field.children().size(); next = next.after(field.children().get(i++))) {
      if (field.selected() == ArrowField.WHOLE || field.selected() == i) {
        children.add(array(field.children().get(i), next));
      }
    }
    return new ArrowArray(rows, buffers, children, null);
  }

  private List<ArrowArray.Buffer> buffers(ArrowType type, IpcColumn.Place place)
      throws IOException {
    RecordBatch batch = message.batch();
    long first = (long) place.buffers() + (message.unionsHaveValidity() ? place.unions() : 0);
    for (int view = 0; view < place.views(); view++) {
      first += textBuffers(batch, view);
    }
    int fixed = TypeLayout.getTypeBufferCount(type);
    long count = fixed + (IpcColumn.isView(type) ? textBuffers(batch, place.views()) : 0);
    Objects.checkFromIndexSize(first, count, batch.buffersLength());
    boolean someNull = batch.nodes(place.nodes()).nullCount() != 0;
    List<ArrowArray.Buffer> buffers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Buffer buffer = batch.buffers((int) first + i);
      buffers.add(i > 0 || someNull ? open(buffer, i >= fixed) : ArrowArray.wrap(new byte[0], 0));
    }
    if (someNull && count > 0 && buffers.get(0).size() == 0) {
      throw InputFile.damaged("an array has NULLs, and does not say where");
    }
    return buffers;
  }

  private static long textBuffers(RecordBatch batch, int view) {
    return batch.variadicBufferCounts(Objects.checkIndex(view, batch.variadicBufferCountsLength()));
  }

  private ArrowArray.Buffer open(Buffer buffer, boolean whole) throws IOException {
    Objects.checkFromIndexSize(buffer.offset(), buffer.length(), message.metadata().bodyLength());
    long start = message.bodyStart() + buffer.offset();
    long length = buffer.length();
    Compression compression = message.compression();
    if (compression != Compression.NONE && length > 0) {
      long size = LittleEndian.getLong(file.read(start, Long.BYTES), 0);
      start += Long.BYTES;
      length -= Long.BYTES;
      if (size != NOT_COMPRESSED) {
        return expand(compression, start, checked(length), checked(size));
      }
    }
    return whole
        ? ArrowArray.wrap(load(start, checked(length)), (int) length)
        : new Region(file, start, length);
  }

  private ArrowArray.Buffer expand(Compression compression, long start, int length, int size)
      throws IOException {
    try (Reservation scratch = memory.child()) {
      byte[] stored = file.read(start, length, new Scratch(scratch));
      return ArrowArray.wrap(
          compression.expand(stored, 0, length, size, new Scratch(memory)), size);
    }
  }

  private byte[] load(long start, int length) throws IOException {
    memory.grow(length);
    return file.read(start, length);
  }

  private static int checked(long size) {
    return InputFile.checkSize("a buffer", size, MAX_BUFFER_BYTES);
  }

  private record Region(OpenFile file, long start, long size) implements ArrowArray.Buffer {
    @Override
    public void copy(long from, byte[] target, int at, int length) {
      Objects.checkFromIndexSize(from, length, size);
      try {
        file.read(start + from, target, at, length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
