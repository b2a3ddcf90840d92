package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.LittleEndian;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** A message's metadata, and where its body lies in the file. */
record IpcMessage(Message metadata, long bodyStart) {
  static final int MAX_METADATA_BYTES = 64 << 20;

  /** Stands before each message's length, except in files from before Arrow 0.15. */
  private static final int CONTINUATION = -1;

  /** The message at a place, or null for the marker that ends a stream. */
  static @Nullable IpcMessage read(OpenFile file, long position) throws IOException {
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

  private void expect(byte kind) {
    if (metadata.headerType() != kind) {
      throw InputFile.damaged("a message is not the " + MessageHeader.name(kind) + " that is due");
    }
  }
}
