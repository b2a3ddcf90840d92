package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.Compression;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.LittleEndian;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** A message's metadata, and where its body lies in the file. */
record IpcMessage(Message metadata, long bodyStart) {
  static final int MAX_METADATA_BYTES = 64 << 20;

  /** Stands before each message's length, except in files from before Arrow 0.15. */
  private static final int CONTINUATION = -1;

  /** The key under which Arrow 0.17 named a batch's codec. */
  private static final String OLD_CODEC_KEY = "ARROW:experimental_compression";

  /** The message at a place, or null where a stream ends: at its marker, or with the file. */
  static @Nullable IpcMessage read(OpenFile file, long position) throws IOException {
    if (position == file.size()) {
      return null;
    }
    long start = position + Integer.BYTES;
    int length = LittleEndian.getInt(file.read(position, Integer.BYTES), 0);
    if (length == CONTINUATION) {
      length = LittleEndian.getInt(file.read(start, Integer.BYTES), 0);
      start += Integer.BYTES;
    }
    if (length == 0) {
      return null;
    }
    file.checkRange(start, length);
    byte[] bytes = file.read(start, InputFile.checkSize("a message", length, MAX_METADATA_BYTES));
    Message metadata = Message.getRootAsMessage(ByteBuffer.wrap(bytes));
    file.checkRange(start + length, metadata.bodyLength());
    if (metadata.version() < MetadataVersion.V4 || metadata.version() > MetadataVersion.V5) {
      throw InputFile.damaged(
          "it has metadata version %d, and only 4 and 5 are read"
              .formatted(metadata.version() + 1));
    }
    return new IpcMessage(metadata, start + length);
  }

  static IpcMessage require(OpenFile file, long position) throws IOException {
    IpcMessage message = read(file, position);
    if (message == null) {
      throw InputFile.damaged("there is no message at byte " + position);
    }
    return message;
  }

  long end() {
    return bodyStart + metadata.bodyLength();
  }

  boolean isDictionary() {
    return metadata.headerType() == MessageHeader.DictionaryBatch;
  }

  Schema schema() {
    expect(MessageHeader.Schema);
    return (Schema) metadata.header(new Schema());
  }

  DictionaryBatch dictionary() {
    expect(MessageHeader.DictionaryBatch);
    return (DictionaryBatch) metadata.header(new DictionaryBatch());
  }

  /** The rows of a record batch, or the values of a dictionary. */
  RecordBatch batch() {
    if (isDictionary()) {
      return dictionary().data();
    }
    expect(MessageHeader.RecordBatch);
    return (RecordBatch) metadata.header(new RecordBatch());
  }

  int rows() {
    return InputFile.checkSize("a record batch", batch().length(), Integer.MAX_VALUE);
  }

  boolean unionsHaveValidity() {
    return metadata.version() < MetadataVersion.V5;
  }

  /** How each buffer of the batch is compressed. */
  Compression compression() {
    String codec = codec();
    return switch (codec.toUpperCase(Locale.ROOT)) {
      case "UNCOMPRESSED" -> Compression.NONE;
      case "LZ4", "LZ4_FRAME" -> Compression.LZ4_FRAME;
      case "ZSTD" -> Compression.ZSTD;
      default ->
          throw InputFile.damaged(
              "it is compressed with " + codec + ", and only LZ4 and Zstandard are read");
    };
  }

  private String codec() {
    BodyCompression declared = batch().compression();
    if (declared != null) {
      int number = Byte.toUnsignedInt(declared.codec());
      return number < CompressionType.names.length
          ? CompressionType.name(number)
          : "codec " + number;
    }
    int entries = metadata.version() == MetadataVersion.V4 ? metadata.customMetadataLength() : 0;
    for (int i = 0; i < entries; i++) {
      if (OLD_CODEC_KEY.equals(metadata.customMetadata(i).key())) {
        return metadata.customMetadata(i).value();
      }
    }
    return "UNCOMPRESSED";
  }

  private void expect(byte kind) {
    if (metadata.headerType() != kind) {
      throw InputFile.damaged("a message is not the " + MessageHeader.name(kind) + " that is due");
    }
  }
}
