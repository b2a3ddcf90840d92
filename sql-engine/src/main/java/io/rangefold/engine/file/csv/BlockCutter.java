package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.TextCoding;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into blocks of whole records. This is the only part of reading that is done in turn,
 * and all of it runs on the JDK's vectorised loops.
 */
final class BlockCutter implements AutoCloseable {
  static final int MAX_LINE_CHARACTERS = 16 << 20;

  /** A block holds as many characters for each row of a batch, and stays in the cache. */
  private static final int CHARACTERS_PER_BATCH_ROW = 384;

  private static final int HEAD_CHARACTERS = 1 << 15;
  private static final int SLACK = 1 << 12;

  private final Query query;
  private final TextWindow window;
  private final CsvOptions options;
  private long linesAbove;
  private boolean finished;

  BlockCutter(Query query, InputFile file, CsvOptions options) throws IOException {
    this.query = query;
    this.options = options;
    this.window = new TextWindow(file, options.syntax(), query.memory());
  }

  /** The usual length of a block. */
  static int characters(Query query) {
    return CHARACTERS_PER_BATCH_ROW * query.batchRows();
  }

  /**
   * Starts the file: passes over any byte-order mark, so many lines, and the lines after them that
   * pass a test.
   */
  void start(long lines, Predicate<String> alsoSkipped) throws IOException {
    window.skip(window.peek(SLACK).startsWith("\uFEFF") ? 1 : 0);
    for (int wanted = SLACK + 1; wanted < 2 * MAX_LINE_CHARACTERS; ) {
      String text = peek(wanted);
      int at = 0;
      for (int end = RecordEnds.endOfLine(text, at);
          at < end && (end < text.length() || window.isAtEnd());
          end = RecordEnds.endOfLine(text, at)) {
        if (linesAbove >= lines
            && !alsoSkipped.test(text.substring(at, end).lines().findFirst().orElseThrow())) {
          window.skip(at);
          return;
        }
        at = end;
        linesAbove++;
      }
      window.skip(at);
      if (window.isAtEnd()) {
        return;
      }
      wanted *= at == 0 ? 2 : 1;
    }
    throw tooLong(linesAbove + 1);
  }

  /** The next few records, from which to tell the layout. */
  RecordBlock head(Dialect dialect) throws IOException {
    return cut(HEAD_CHARACTERS, dialect);
  }

  /** The next block, or null. */
  @Nullable RecordBlock next(FileLayout layout) throws IOException {
    if (finished) {
      return null;
    }
    int target = Math.max(characters(query), window.length() - SLACK);
    RecordBlock block = cut(target, layout.dialect());
    block = finished ? last(block.text(), layout) : block;
    linesAbove += RecordEnds.countLineBreaks(block.text());
    window.skip(block.text().length());
    return block;
  }

  /** The lines that may be a footer are held back for the last block. */
  private RecordBlock cut(int target, Dialect dialect) throws IOException {
    int footer = options.skipFooter().orElse(0);
    for (int slack = SLACK; ; slack *= 4) {
      String text = peek(target + slack);
      RecordEnds ends = new RecordEnds(text, dialect);
      int end = ends.after(target);
      boolean full = slack >= MAX_LINE_CHARACTERS && !window.isAtEnd();
      finished =
          end == text.length()
              || !((full && footer == 0) || end <= ends.endBefore(options.skipFooter().orElse(1)));
      if (!finished) {
        return block(text.substring(0, end), ends);
      } else if (full || window.isAtEnd()) {
        return block(full || footer == 0 ? text : text.substring(0, ends.endBefore(footer)), ends);
      }
    }
  }

  /** Checks that the text is the end of the table, and leaves out any padding. */
  private RecordBlock last(String text, FileLayout layout) {
    RecordEnds ends = new RecordEnds(text, layout.dialect());
    ends.after(text.length());
    int unclosed = ends.unclosedQuote();
    if (!window.isAtEnd()) {
      throw tooLong(lineAt(text, unclosed < 0 ? text.length() - 1 : unclosed));
    } else if (unclosed >= 0) {
      throw InputFile.damaged(
          ("the quote that opens in line %d is never closed. The file is cut short, or its"
                  + " quotes are plain text, which quote = '' allows")
              .formatted(lineAt(text, unclosed)));
    } else if (options.skipFooter().isPresent()) {
      return block(text, ends);
    }
    int start = ends.endBefore(1);
    RecordBlock lastLine =
        new RecordBlock(text.substring(start, ends.endBefore(0)), 0, ends.isPadded());
    if (linesAbove + start > 0
        && HeadRow.of(lastLine, layout.dialect()).stream().anyMatch(row -> row.isTotals(options))) {
      throw InputFile.damaged(
          ("line %d is ambiguous: it may hold the totals of the rows above it, or be one of them."
                  + " Give skip_footer = 1 to pass over it, or skip_footer = 0 to read it")
              .formatted(lineAt(text, start + lastLine.text().stripTrailing().length())));
    }
    return block(ends.withoutPadding(layout.width() == 1), ends);
  }

  private RecordBlock block(String text, RecordEnds ends) {
    int bad = TextWindow.indexOfBadBytes(text);
    if (bad >= 0) {
      throw TextCoding.badBytes(lineAt(text, bad), options.syntax().encoding());
    }
    return new RecordBlock(text, linesAbove, ends.isPadded());
  }

  private String peek(int characters) throws IOException {
    query.checkCancelled();
    return window.peek(characters);
  }

  private long lineAt(String text, int place) {
    return linesAbove + 1 + RecordEnds.countLineBreaks(text.substring(0, place));
  }

  private static RangefoldException tooLong(long line) {
    return new RangefoldException(
        ErrorCode.LIMIT_EXCEEDED,
        "line %d, with any quoted line breaks, is longer than the limit of %d characters"
            .formatted(line, MAX_LINE_CHARACTERS));
  }

  @Override
  public void close() {
    window.close();
  }
}
