package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into pieces of whole records. This is the only part of reading that is done in turn,
 * and all of it runs on the JDK's vectorised loops.
 */
final class Pieces implements AutoCloseable {
  static final int MAX_LINE_CHARACTERS = 16 << 20;

  /** A piece holds as many characters for each row of a batch, and stays in the cache. */
  private static final int CHARACTERS_PER_BATCH_ROW = 384;

  private static final int HEAD_CHARACTERS = 1 << 15;
  private static final int SLACK = 1 << 12;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Query query;
  private final TextWindow window;
  private final CsvOptions options;
  private final CsvSyntax syntax;
  private final char delimiter;
  private int linesToSkip;
  private long line = 1;
  private boolean started;
  private boolean finished;

  Pieces(Query query, InputFile file, CsvOptions options, char delimiter) throws IOException {
    this.query = query;
    this.options = options;
    this.syntax = options.syntax();
    this.delimiter = delimiter;
    this.linesToSkip = options.skip().orElse(0);
    this.window = new TextWindow(file, syntax, query.memory());
  }

  /** The usual length of a piece. */
  static int characters(Query query) {
    return CHARACTERS_PER_BATCH_ROW * query.batchRows();
  }

  /** A short first piece, from which to tell the layout; null if there is no text. */
  @Nullable Piece head() throws IOException {
    return next(HEAD_CHARACTERS);
  }

  /** The next piece, or null. The first has all that {@link #head} would have. */
  @Nullable Piece next() throws IOException {
    return next(Math.max(started ? 0 : HEAD_CHARACTERS, characters(query)));
  }

  private @Nullable Piece next(int characters) throws IOException {
    if (!started && window.peek(SLACK).startsWith(BYTE_ORDER_MARK)) {
      window.skip(1);
    }
    started = true;
    for (; linesToSkip > 0 && !finished; linesToSkip--) {
      skipLine();
    }
    return finished ? null : cut(Math.max(characters, window.length() - SLACK));
  }

  private void skipLine() throws IOException {
    for (int wanted = SLACK; ; wanted *= 2) {
      String text = peek(wanted);
      int end = RecordEnds.endOfLine(text, 0);
      if (end < text.length() || window.isAtEnd()) {
        finished = end == text.length();
        window.skip(end);
        line++;
        return;
      }
      checkDecodes(text);
      if (wanted > MAX_LINE_CHARACTERS) {
        throw tooLong(line);
      }
    }
  }

  /** The lines that may be a footer are held back for the last piece. */
  private Piece cut(int target) throws IOException {
    for (int slack = SLACK; ; slack *= 4) {
      String text = peek(target + slack);
      RecordEnds ends = new RecordEnds(text, delimiter, syntax.quote());
      int end = ends.after(target);
      boolean full = slack >= MAX_LINE_CHARACTERS && !window.isAtEnd();
      int footer = options.skipFooter().orElse(0);
      boolean waitedEnough = full && footer == 0;
      if (end < text.length()
          && (waitedEnough || end <= ends.endBefore(options.skipFooter().orElse(1)))) {
        return take(text.substring(0, end), ends, null);
      }
      checkDecodes(text);
      if (full || window.isAtEnd()) {
        finished = true;
        return takeLast(full || footer == 0 ? text : text.substring(0, ends.endBefore(footer)));
      }
    }
  }

  private Piece takeLast(String text) {
    RecordEnds ends = new RecordEnds(text, delimiter, syntax.quote());
    ends.after(text.length());
    RangefoldException failure = failure(text, ends.unclosedQuote());
    boolean doubtful = failure == null && options.skipFooter().isEmpty();
    return take(ends.withoutPadding(), ends, doubtful ? totals(text, ends) : failure);
  }

  /** A row of totals would be counted twice, and yet it may be a row like the others. */
  private @Nullable RangefoldException totals(String text, RecordEnds ends) {
    int start = ends.endBefore(1);
    int end = ends.endBefore(0);
    Piece last =
        new Piece(
            text.substring(start, end), delimiter, syntax.quote(), line, ends.isPadded(), null);
    if ((start == 0 && line == 1)
        || HeadRow.of(last).stream().noneMatch(row -> row.isTotals(options))) {
      return null;
    }
    return InputFile.damaged(
        ("line %d is ambiguous: it may hold the totals of the rows above it, or be one of them. Give"
                + " skip_footer = 1 to pass over it, or skip_footer = 0 to read it")
            .formatted(lineAt(text, text.substring(0, end).stripTrailing().length())));
  }

  private Piece take(String text, RecordEnds ends, @Nullable RangefoldException failure) {
    Piece piece = new Piece(text, delimiter, syntax.quote(), line, ends.isPadded(), failure);
    line += RecordEnds.countLineBreaks(text);
    window.skip(text.length());
    return piece;
  }

  private String peek(int characters) throws IOException {
    query.checkCancelled();
    return window.peek(characters);
  }

  private void checkDecodes(String text) {
    if (window.isAtBadBytes()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ENCODING,
          ("line %d has bytes that are not valid %s. Name the file's encoding, as in"
                  + " encoding = 'windows-1252' or encoding = 'utf-16'")
              .formatted(lineAt(text, text.length()), syntax.encoding()));
    }
  }

  private @Nullable RangefoldException failure(String text, int unclosedQuote) {
    if (!window.isAtEnd()) {
      return tooLong(lineAt(text, unclosedQuote < 0 ? text.length() - 1 : unclosedQuote));
    }
    return unclosedQuote < 0
        ? null
        : InputFile.damaged(
            ("the quote that opens in line %d is never closed. The file is cut short, or its"
                    + " quotes are plain text, which quote = '' allows")
                .formatted(lineAt(text, unclosedQuote)));
  }

  private long lineAt(String text, int place) {
    return line + RecordEnds.countLineBreaks(text.substring(0, place));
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
