package io.rangefold.engine.file.json;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.json.JsonBlock.Frame;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.JsonText;
import io.rangefold.runtime.value.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/**
 * Cuts a file into blocks of whole records. This is the only part of reading that is done in turn.
 * It checks no syntax: wherever it cuts a damaged file, the parser refuses one of the blocks.
 */
final class JsonCutter implements AutoCloseable {
  static final int MAX_RECORD_BYTES = 64 << 20;
  static final String AFTER_ARRAY =
      "More follows the array. If each array is a row, give format = 'newline_delimited'";

  /** A usual block holds as many bytes for each row of a batch, and stays in the cache. */
  private static final int BYTES_PER_BATCH_ROW = 384;

  private static final int READ_BYTES = 1 << 16;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private enum State {
    START,
    SEQUENCE,
    ARRAY,
    AFTER_ARRAY
  }

  private final Query query;
  private final InputFile file;
  private final JsonOptions options;
  private final InputStream in;
  private final Reservation memory;

  /** What was read beyond the last block. */
  private final Text rest;

  private State state = State.START;
  private long bytesAbove;
  private boolean atEnd;
  private boolean wasCut;

  JsonCutter(Query query, InputFile file, JsonOptions options) throws IOException {
    this.query = query;
    this.file = file;
    this.options = options;
    in = options.coding().openAsUtf8(file);
    memory = query.memory().child();
    rest = new Text(memory);
  }

  static int usualBytes(Query query) {
    return BYTES_PER_BATCH_ROW * query.batchRows();
  }

  /** Whether the blocks so far are the whole file. */
  boolean isFinished() {
    return atEnd && rest.length() == 0;
  }

  /**
   * Fills a block with about so many bytes, or more if one record has more. It may have no record.
   */
  void next(JsonBlock block, int bytes) throws IOException {
    Text text = block.text.clear().append(rest);
    block.start(bytesAbove, this::lineAt);
    int end = 0;
    for (int wanted = text.length() + bytes;
        end == 0;
        wanted = Math.min(2 * wanted, MAX_RECORD_BYTES + READ_BYTES)) {
      fill(block, wanted);
      end = cut(block);
      if (end == 0 && atEnd) {
        break;
      } else if (end == 0 && text.length() > MAX_RECORD_BYTES) {
        throw tooLong(block);
      }
    }
    bytesAbove += end;
  }

  /** Shortens a block to its whole records, and returns how much of the file it takes. */
  private int cut(JsonBlock block) {
    Text text = block.text;
    byte[] bytes = text.bytes();
    int length = text.length();
    if (bytesAbove == 0 && Arrays.equals(bytes, 0, Math.min(3, length), BYTE_ORDER_MARK, 0, 3)) {
      Arrays.fill(bytes, 0, BYTE_ORDER_MARK.length, (byte) ' ');
    }
    int first = JsonText.skipSpaces(bytes, 0, length);
    if (first == length) {
      return keep(text, length);
    } else if (state == State.START) {
      state = options.array().orElse(bytes[first] == '[') ? State.ARRAY : State.SEQUENCE;
      if (state == State.ARRAY && bytes[first] != '[') {
        throw InputFile.damaged(
            "line %d: The file does not begin with an array".formatted(block.lineAt(first)));
      }
    }
    return switch (state) {
      case START, SEQUENCE -> keep(text, atEnd ? length : lastRecord(bytes, first, length));
      case ARRAY -> cutArray(block, first);
      case AFTER_ARRAY ->
          throw InputFile.damaged("line " + block.lineAt(first) + ": " + AFTER_ARRAY);
    };
  }

  /** Cuts at the last comma between records, which closes this block and opens the next. */
  private int cutArray(JsonBlock block, int opening) {
    Text text = block.text;
    byte[] bytes = text.bytes();
    int length = text.length();
    int comma = 0;
    int at = atEnd ? length : JsonText.skipSpaces(bytes, opening + 1, length);
    while (at < length && bytes[at] != ']') {
      comma = bytes[at] == ',' ? at : comma;
      at =
          JsonText.skipSpaces(
              bytes, at == comma ? at + 1 : JsonText.skip(bytes, at, length), length);
    }
    boolean last = at < length || atEnd;
    if (!last && comma == 0) {
      return 0;
    }
    block.setFrame(last && !wasCut ? Frame.ARRAY : Frame.PART_OF_ARRAY);
    if (last) {
      state = State.AFTER_ARRAY;
      return keep(text, Math.min(at + 1, length));
    }
    wasCut = true;
    rest.clear().appendByte('[').append(bytes, comma + 1, length);
    bytes[comma] = ']';
    text.view(bytes, 0, comma + 1);
    return comma;
  }

  /**
   * Where the last record begins, or 0 if that is the first. No string holds a line break, and
   * within a value there is punctuation on one side of it, so the search can go backwards.
   */
  private static int lastRecord(byte[] bytes, int first, int length) {
    int after = length;
    boolean broken = false;
    for (int at = length - 1; at >= first; at--) {
      if (JsonText.isSpace(bytes[at])) {
        broken |= bytes[at] == '\n';
      } else if (broken
          && after < length
          && "{[,:".indexOf(bytes[at]) < 0
          && "}],:".indexOf(bytes[after]) < 0) {
        return after;
      } else {
        after = at;
        broken = false;
      }
    }
    int last = 0;
    for (int at = first, end; (end = JsonText.skip(bytes, at, length)) < length; at = last) {
      last = JsonText.skipSpaces(bytes, end, length);
      if (last == length) {
        break;
      }
    }
    return last;
  }

  /** Keeps so many bytes in a block, unless that is none of some. */
  private int keep(Text text, int count) {
    if (count > 0 || text.length() == 0) {
      rest.clear().append(text.bytes(), count, text.end());
      text.view(text.bytes(), 0, count);
    }
    return count;
  }

  private void fill(JsonBlock block, int wanted) throws IOException {
    Text text = block.text;
    while (text.length() < wanted && !atEnd) {
      query.checkCancelled();
      // The reads begin small, so that a small file takes a small buffer.
      int count = Math.min(wanted - text.length(), Math.min(READ_BYTES, text.length() + (1 << 12)));
      int at = text.extend(count);
      try {
        int read = in.readNBytes(text.bytes(), at, count);
        atEnd = read < count;
        text.view(text.bytes(), 0, at + read);
      } catch (CharacterCodingException e) {
        throw new RangefoldException(
            ErrorCode.INVALID_ENCODING,
            "line %d or a later one has bytes that are not valid %s"
                .formatted(block.lineAt(at), options.coding().charset()));
      }
    }
  }

  /** Reads the file again, which spares every sound file the counting of its lines. */
  private long lineAt(long offset) {
    long line = 1;
    try (InputStream again = options.coding().openAsUtf8(file)) {
      byte[] bytes = new byte[READ_BYTES];
      for (long left = offset; left > 0; left -= READ_BYTES) {
        query.checkCancelled();
        line +=
            countLineFeeds(bytes, 0, again.readNBytes(bytes, 0, (int) Math.min(left, READ_BYTES)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line;
  }

  static int countLineFeeds(byte[] bytes, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += bytes[at] == '\n' ? 1 : 0;
    }
    return count;
  }

  private static RangefoldException tooLong(JsonBlock block) {
    Text text = block.text;
    return new RangefoldException(
        ErrorCode.LIMIT_EXCEEDED,
        "the record at line %d is longer than the limit of %d MB, or has a quote or bracket that is never closed"
            .formatted(
                block.lineAt(JsonText.skipSpaces(text.bytes(), 0, text.end())),
                MAX_RECORD_BYTES >> 20));
  }

  @Override
  public void close() {
    memory.close();
    try {
      in.close();
    } catch (IOException ignored) {
      // Nothing was written, so nothing is lost.
    }
  }
}
