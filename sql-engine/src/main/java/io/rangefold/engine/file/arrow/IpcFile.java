package io.rangefold.engine.file.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.exec.Query;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Footer;

/**
 * A file's columns, and where its messages are.
 *
 * @param messages the places of dictionaries and record batches, in the order in which they apply
 */
record IpcFile(
    InputFile file, List<IpcColumn> columns, List<Long> messages, int batches, long rows) {
  static final String MAGIC = "ARROW1";

  private static final String FEATHER_1_MAGIC = "FEA1";

  /** Reads either form: a file, which has a footer, or a stream. */
  static IpcFile read(Query query, InputFile file) throws IOException {
    try (OpenFile open = new OpenFile()) {
      open.use(file);
      List<Long> messages = new ArrayList<>();
      if (hasText(open, 0, FEATHER_1_MAGIC)) {
        throw InputFile.damaged("it is Feather version 1, and only version 2 is read");
      }
      List<IpcColumn> columns =
          hasText(open, 0, MAGIC) ? readFooter(open, messages) : readStream(query, open, messages);
      int batches = 0;
      long rows = 0;
      for (long position : messages) {
        query.checkCancelled();
        IpcMessage message = IpcMessage.require(open, position);
        if (!message.isDictionary()) {
          checkLengths(message, columns);
          batches++;
          rows += message.rows();
        }
      }
      return new IpcFile(file, columns, messages, batches, rows);
    }
  }

  IpcFile withColumns(List<IpcColumn> others) {
    return new IpcFile(file, others, messages, batches, rows);
  }

  private static boolean hasText(OpenFile open, long position, String text) throws IOException {
    return new String(open.read(position, text.length()), US_ASCII).equals(text);
  }

  private static List<IpcColumn> readFooter(OpenFile open, List<Long> messages) throws IOException {
    long end = open.size() - MAGIC.length() - Integer.BYTES;
    if (!hasText(open, end + Integer.BYTES, MAGIC)) {
      throw InputFile.damaged("it is cut short");
    }
    int claimed = LittleEndian.getInt(open.read(end, Integer.BYTES), 0);
    int length = InputFile.checkSize("its footer", claimed, IpcMessage.MAX_METADATA_BYTES);
    Footer footer = Footer.getRootAsFooter(ByteBuffer.wrap(open.read(end - length, length)));
    for (int i = 0; i < footer.dictionariesLength(); i++) {
      messages.add(footer.dictionaries(i).offset());
    }
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      messages.add(footer.recordBatches(i).offset());
    }
    return IpcSchema.columns(footer.schema());
  }

  private static List<IpcColumn> readStream(Query query, OpenFile open, List<Long> messages)
      throws IOException {
    IpcMessage schema = IpcMessage.require(open, 0);
    List<IpcColumn> columns = IpcSchema.columns(schema.schema());
    long position = schema.end();
    for (IpcMessage next; (next = IpcMessage.read(open, position)) != null; position = next.end()) {
      query.checkCancelled();
      messages.add(position);
    }
    return columns;
  }

  /** A count of rows reads no column, so it must not rest on one number alone. */
  private static void checkLengths(IpcMessage message, List<IpcColumn> columns) {
    for (IpcColumn column : columns) {
      int node = column.place().nodes();
      if (node >= message.batch().nodesLength()
          || message.batch().nodes(node).length() != message.rows()) {
        throw InputFile.damaged("a record batch disagrees with column \"" + column.name() + "\"");
      }
    }
  }
}
