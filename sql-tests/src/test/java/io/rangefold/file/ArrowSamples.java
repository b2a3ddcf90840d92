package io.rangefold.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;

/** Arrow files with features that COPY does not write. */
final class ArrowSamples {
  private ArrowSamples() {}

  /**
   * A stream whose dictionary is extended and then replaced. Its indexes have 32 bits, and give b,
   * a, c, a, z.
   */
  static byte[] withChangingDictionary(int claimedIndexBits) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
    FieldType coded =
        new FieldType(
            true,
            ArrowType.Utf8.INSTANCE,
            new DictionaryEncoding(5, false, new ArrowType.Int(claimedIndexBits, true)));
    MessageSerializer.serialize(out, new Schema(List.of(new Field("s", coded, null))));
    try (BufferAllocator allocator = new RootAllocator()) {
      writeDictionary(out, allocator, false, "a", "b");
      writeCodes(out, allocator, 1, 0);
      writeDictionary(out, allocator, true, "c");
      writeCodes(out, allocator, 2, 0);
      writeDictionary(out, allocator, false, "z");
      writeCodes(out, allocator, 0);
    }
    ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    return bytes.toByteArray();
  }

  /** A stream of one column {@code v} that claims a type, and holds integers of 32 or 64 bits. */
  static byte[] ofIntegers(ArrowType type, int bits, long... values) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
    MessageSerializer.serialize(out, new Schema(List.of(Field.nullable("v", type))));
    try (BufferAllocator allocator = new RootAllocator();
        FieldVector vector =
            Field.nullable("v", new ArrowType.Int(bits, true)).createVector(allocator)) {
      for (int i = 0; i < values.length; i++) {
        ((BaseIntVector) vector).setWithPossibleTruncate(i, values[i]);
      }
      vector.setValueCount(values.length);
      writeBatch(out, vector);
    }
    return bytes.toByteArray();
  }

  /** A file of views {@code s} and numbers {@code n}, which count from 0. Odd rows have no text. */
  static byte[] compressed(boolean zstd, int rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Codec codec = new Codec(zstd ? CodecType.ZSTD : CodecType.LZ4_FRAME);
    try (BufferAllocator allocator = new RootAllocator();
        ViewVarCharVector texts = new ViewVarCharVector("s", allocator);
        IntVector numbers = new IntVector("n", allocator)) {
      texts.allocateNew();
      for (int row = 0; row < rows; row++) {
        numbers.setSafe(row, row);
        if (row % 2 == 0) {
          texts.setSafe(row, ("the text of row " + row).getBytes(UTF_8));
        }
      }
      VectorSchemaRoot root = VectorSchemaRoot.of(texts, numbers);
      root.setRowCount(rows);
      try (ArrowFileWriter writer =
          new ArrowFileWriter(
              root,
              null,
              Channels.newChannel(bytes),
              Map.of(),
              IpcOption.DEFAULT,
              codec,
              codec.type)) {
        writer.writeBatch();
      }
    }
    return bytes.toByteArray();
  }

  /**
   * A stream of one column {@code v} of list views, which overlap and are out of order: [2, 3],
   * NULL, [1, 2, 3], [], [1].
   */
  static byte[] listViews(boolean large) throws IOException {
    ArrowType type = large ? ArrowType.LargeListView.INSTANCE : ArrowType.ListView.INSTANCE;
    Field item = Field.nullable("item", new ArrowType.Int(Integer.SIZE, true));
    Field field = new Field("v", FieldType.nullable(type), List.of(item));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
    MessageSerializer.serialize(out, new Schema(List.of(field)));
    int width = large ? Long.BYTES : Integer.BYTES;
    try (BufferAllocator allocator = new RootAllocator();
        ArrowBuf validity = numbers(allocator, 1, 0b11101);
        ArrowBuf offsets = numbers(allocator, width, 1, 2, 0, 3, 0);
        ArrowBuf sizes = numbers(allocator, width, 2, 1, 3, 0, 1);
        ArrowBuf values = numbers(allocator, Integer.BYTES, 1, 2, 3);
        ArrowRecordBatch batch =
            new ArrowRecordBatch(
                5,
                List.of(new ArrowFieldNode(5, 1), new ArrowFieldNode(3, 0)),
                List.of(validity, offsets, sizes, allocator.getEmpty(), values))) {
      MessageSerializer.serialize(out, batch);
    }
    return bytes.toByteArray();
  }

  /** A short stream whose one row {@code v} is a list of two billion NULLs. */
  static byte[] hugeList() throws IOException {
    int size = 2_000_000_000;
    FieldType type = FieldType.nullable(new ArrowType.FixedSizeList(size));
    Field field = new Field("v", type, List.of(Field.nullable("item", ArrowType.Null.INSTANCE)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
    MessageSerializer.serialize(out, new Schema(List.of(field)));
    List<ArrowFieldNode> nodes = List.of(new ArrowFieldNode(1, 0), new ArrowFieldNode(size, size));
    try (BufferAllocator allocator = new RootAllocator();
        ArrowRecordBatch batch = new ArrowRecordBatch(1, nodes, List.of(allocator.getEmpty()))) {
      MessageSerializer.serialize(out, batch);
    }
    return bytes.toByteArray();
  }

  private static ArrowBuf numbers(BufferAllocator allocator, int width, int... values) {
    ArrowBuf buffer = allocator.buffer((long) width * values.length);
    for (int value : values) {
      buffer.writeBytes(Arrays.copyOf(new byte[] {(byte) value}, width));
    }
    return buffer;
  }

  private static void writeDictionary(
      WriteChannel out, BufferAllocator allocator, boolean delta, String... values)
      throws IOException {
    try (VarCharVector vector = new VarCharVector("values", allocator)) {
      for (int i = 0; i < values.length; i++) {
        vector.setSafe(i, values[i].getBytes(UTF_8));
      }
      vector.setValueCount(values.length);
      ArrowRecordBatch batch = new VectorUnloader(VectorSchemaRoot.of(vector)).getRecordBatch();
      try (ArrowDictionaryBatch dictionary = new ArrowDictionaryBatch(5, batch, delta)) {
        MessageSerializer.serialize(out, dictionary);
      }
    }
  }

  private static void writeCodes(WriteChannel out, BufferAllocator allocator, int... codes)
      throws IOException {
    try (IntVector vector = new IntVector("s", allocator)) {
      for (int i = 0; i < codes.length; i++) {
        vector.setSafe(i, codes[i]);
      }
      vector.setValueCount(codes.length);
      writeBatch(out, vector);
    }
  }

  private static void writeBatch(WriteChannel out, FieldVector vector) throws IOException {
    try (ArrowRecordBatch batch =
        new VectorUnloader(VectorSchemaRoot.of(vector)).getRecordBatch()) {
      MessageSerializer.serialize(out, batch);
    }
  }

  private static final class Codec extends AbstractCompressionCodec
      implements CompressionCodec.Factory {
    private final CodecType type;

    Codec(CodecType type) {
      this.type = type;
    }

    @Override
    protected ArrowBuf doCompress(BufferAllocator allocator, ArrowBuf buffer) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bytes.writeBytes(new byte[Long.BYTES]);
      try (OutputStream out =
          type == CodecType.ZSTD
              ? new ZstdOutputStream(bytes)
              : new FramedLZ4CompressorOutputStream(bytes)) {
        buffer.getBytes(0, out, (int) buffer.writerIndex());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      ArrowBuf result = allocator.buffer(bytes.size());
      result.writeBytes(bytes.toByteArray());
      return result;
    }

    @Override
    protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf buffer) {
      throw new UnsupportedOperationException("Samples are only written");
    }

    @Override
    public CodecType getCodecType() {
      return type;
    }

    @Override
    public CompressionCodec createCodec(CodecType wanted) {
      return this;
    }

    @Override
    public CompressionCodec createCodec(CodecType wanted, int level) {
      return this;
    }
  }
}
