package io.rangefold.engine.file.json;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.TextCoding;
import io.rangefold.runtime.column.Utf8;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.JsonReader;
import io.rangefold.runtime.value.Text;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One thread's buffer for some whole records of a file, and its place among them. Those of an array
 * have brackets of their own. Errors get their line and field here.
 */
final class JsonBlock {
  /** Further into a line, an error also says at which byte of the file it is. */
  private static final int LONG_LINE_BYTES = 1 << 12;

  /** What surrounds the records. */
  enum Frame {
    NONE,
    ARRAY,
    /** An array in which a bracket stands for a comma of the file, so that it cannot be empty. */
    PART_OF_ARRAY
  }

  final Text text;
  private Frame frame = Frame.NONE;
  private LongUnaryOperator lines = offset -> 1;
  private long bytesAbove;
  private @Nullable JsonReader reader;
  private boolean unread;
  private int records;
  private int recordStart;

  JsonBlock(Reservation memory) {
    text = new Text(memory);
  }

  /**
   * Starts on new contents of {@link #text}.
   *
   * @param lines gives the line of a place in the file
   */
  void start(long bytesAbove, LongUnaryOperator lines) {
    this.bytesAbove = bytesAbove;
    this.lines = lines;
    frame = Frame.NONE;
    reader = null;
    unread = true;
    records = 0;
  }

  void setFrame(Frame frame) {
    this.frame = frame;
  }

  /** The records read so far. */
  int records() {
    return records;
  }

  /** Has the next record read, from its first token to its last. Returns false if there is none. */
  boolean next(Consumer<JsonReader> record) {
    if (unread) {
      open();
    }
    JsonReader in = reader;
    if (in == null) {
      return false;
    }
    recordStart = -1;
    try {
      JsonToken token = in.next();
      if (token == null || token == JsonToken.END_ARRAY) {
        finish(in);
        return false;
      }
      recordStart = in.tokenStart();
      record.accept(in);
      records++;
      return true;
    } catch (RangefoldException e) {
      throw e.code().isDataError() || e.code() == ErrorCode.LIMIT_EXCEEDED ? locate(e, in) : e;
    }
  }

  /** The line of a place in the text. It is costly, and meant for errors. */
  long lineAt(int place) {
    return lines.applyAsLong(bytesAbove + place);
  }

  private void open() {
    unread = false;
    int bad = Utf8.indexOfInvalid(text.bytes(), 0, text.end());
    if (bad >= 0) {
      throw TextCoding.badBytes(lineAt(bad), StandardCharsets.UTF_8);
    }
    reader = new JsonReader(text.bytes(), 0, text.end(), true);
    if (frame != Frame.NONE) {
      reader.next();
    }
  }

  private void finish(JsonReader in) {
    if (frame == Frame.PART_OF_ARRAY && records == 0) {
      throw InputFile.damaged("A comma has no value beside it");
    } else if (in.next() != null) {
      throw InputFile.damaged(JsonCutter.AFTER_ARRAY);
    }
    in.close();
    reader = null;
  }

  private RangefoldException locate(RangefoldException failure, JsonReader in) {
    int place = in.position();
    long line = lineAt(place);
    boolean syntax = failure.code() == ErrorCode.BAD_FILE;
    if (syntax && text.bytes()[place] == 0) {
      return new RangefoldException(
          ErrorCode.INVALID_ENCODING,
          "line %d has a zero byte. The file is damaged, or needs an option such as encoding = 'utf-16le'"
              .formatted(line));
    }
    StringBuilder where = new StringBuilder("line " + line);
    if (place >= LONG_LINE_BYTES && lineFeeds(place - LONG_LINE_BYTES, place) == 0) {
      where.append(", byte ").append(bytesAbove + place + 1);
    }
    if (syntax && recordStart >= 0 && lineFeeds(recordStart, place) > 0) {
      where
          .append(", in the record that begins in line ")
          .append(line - lineFeeds(recordStart, place));
    }
    String path = in.path(frame == Frame.NONE ? 0 : 1).replaceFirst("^\\.", "");
    if (!path.isEmpty() && failure.code() != ErrorCode.LIMIT_EXCEEDED) {
      where.append(syntax ? ", at or after the field \"" : ", field \"").append(path).append('"');
    }
    return new RangefoldException(
        failure.code(), where + ": " + failure.reason(), failure.getCause());
  }

  private int lineFeeds(int from, int to) {
    return JsonCutter.countLineFeeds(text.bytes(), from, to);
  }
}
