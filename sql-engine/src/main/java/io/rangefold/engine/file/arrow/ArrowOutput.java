package io.rangefold.engine.file.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.flatbuffers.FlatBufferBuilder;
import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.runtime.arrow.ArrayEncoder;
import io.rangefold.runtime.arrow.ArrowTypes;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * Writes an IPC file or stream. Arrow's classes write the metadata, and the bodies come straight
 * from columns: vectors would need an allocator, which is the application's to choose.
 */
public final class ArrowOutput implements BatchWriter {
  private static final int RECORD_BATCH_ROWS = 64 * Batch.MAX_ROWS;
  private static final int ALIGNMENT = 8;

  private final Query query;
  private final List<Field> fields;
  private final boolean stream;
  private final WriteChannel out;
  private final List<ArrowBlock> blocks = new ArrayList<>();

  private ArrowOutput(Query query, List<Field> fields, boolean stream, OutputStream target)
      throws IOException {
    this.query = query;
    this.fields = fields;
    this.stream = stream;
    this.out = new WriteChannel(Channels.newChannel(target));
    if (!stream) {
      out.write(IpcFile.MAGIC.getBytes(US_ASCII));
      out.align();
    }
    MessageSerializer.serialize(out, ArrowTypes.toSchema(fields));
  }

  /** A name that ends in {@code .arrows} or {@code .stream} gets the streaming form. */
  public static BatchWriter.Factory factory(String fileName) {
    boolean stream = fileName.matches("(?is).*\\.(arrows|stream)");
    return (query, fields, out) -> new ArrowOutput(query, fields, stream, out);
  }

  @Override
  public int groupRows() {
    return RECORD_BATCH_ROWS;
  }

  @Override
  public void write(List<Batch> group) throws IOException {
    int rows = group.stream().mapToInt(Batch::rows).sum();
    List<ArrowFieldNode> nodes = new ArrayList<>();
    List<ByteBuffer> buffers = new ArrayList<>();
    try (Reservation memory = query.memory().child()) {
      for (int column = 0; column < fields.size(); column++) {
        encode(new ArrayEncoder(fields.get(column), group, column), nodes, buffers, memory);
      }
      writeMessage(metadata(rows, nodes, buffers), buffers);
    }
  }

  @Override
  public void finish() throws IOException {
    ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    if (!stream) {
      ArrowFooter footer = new ArrowFooter(ArrowTypes.toSchema(fields), List.of(), blocks);
      out.writeIntLittleEndian(Math.toIntExact(out.write(footer, false)));
      out.write(IpcFile.MAGIC.getBytes(US_ASCII));
    }
  }

  private static void encode(
      ArrayEncoder array,
      List<ArrowFieldNode> nodes,
      List<ByteBuffer> buffers,
      Reservation memory) {
    nodes.add(new ArrowFieldNode(array.rows(), array.nullCount()));
    for (ByteBuffer buffer : array.buffers()) {
      memory.grow(buffer.remaining());
      buffers.add(buffer);
    }
    List<ArrayEncoder> children = array.children();
    long copied = children.stream().mapToLong(ArrayEncoder::valueBytes).sum();
    memory.grow(copied);
    children.forEach(child -> encode(child, nodes, buffers, memory));
    memory.shrink(copied);
  }

  private void writeMessage(ByteBuffer metadata, List<ByteBuffer> buffers) throws IOException {
    long start = out.getCurrentPosition();
    int metadataBytes = MessageSerializer.writeMessageBuffer(out, metadata.remaining(), metadata);
    for (ByteBuffer buffer : buffers) {
      out.write(buffer);
      out.align();
    }
    blocks.add(
        new ArrowBlock(start, metadataBytes, out.getCurrentPosition() - start - metadataBytes));
  }

  private static ByteBuffer metadata(
      int rows, List<ArrowFieldNode> nodes, List<ByteBuffer> buffers) {
    List<ArrowBuffer> places = new ArrayList<>();
    long bodyBytes = 0;
    for (ByteBuffer buffer : buffers) {
      places.add(new ArrowBuffer(bodyBytes, buffer.remaining()));
      bodyBytes += (buffer.remaining() + ALIGNMENT - 1L) & -ALIGNMENT;
    }
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, nodes.size());
    int nodesOffset = FBSerializables.writeAllStructsToVector(builder, nodes);
    RecordBatch.startBuffersVector(builder, places.size());
    int buffersOffset = FBSerializables.writeAllStructsToVector(builder, places);
    RecordBatch.startRecordBatch(builder);
    RecordBatch.addLength(builder, rows);
    RecordBatch.addNodes(builder, nodesOffset);
    RecordBatch.addBuffers(builder, buffersOffset);
    int header = RecordBatch.endRecordBatch(builder);
    return MessageSerializer.serializeMessage(
        builder, MessageHeader.RecordBatch, header, bodyBytes, IpcOption.DEFAULT);
  }
}
