package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.FileQueue;
import io.rangefold.runtime.exec.Query;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands the pieces of one file after another to the threads that ask, in order. */
final class PieceQueue implements AutoCloseable {
  private final Query query;
  private final CsvOptions options;
  private final List<FileLayout> files;
  private final long charactersPerFile;

  private final FileQueue queue;
  private @Nullable Pieces pieces;
  private List<Integer> places = List.of();
  private long fileCharacters;

  private boolean complete = true;

  /**
   * A piece, with what is needed to read it.
   *
   * @param places for each column of the table, its field in this file
   * @param leadingRecords how many records at the start of the piece are no rows
   */
  record Claim(FileLayout layout, List<Integer> places, Piece piece, int leadingRecords) {}

  /** Stops in each file with the piece that reaches so many characters. */
  PieceQueue(Query query, CsvOptions options, List<FileLayout> files, long charactersPerFile) {
    this.query = query;
    this.options = options;
    this.files = files;
    this.queue = new FileQueue(files.stream().map(FileLayout::file).toList());
    this.charactersPerFile = charactersPerFile;
  }

  /** The next piece, or null. */
  synchronized @Nullable Claim next() {
    return queue.next(file -> nextIn(files.get(file)));
  }

  /** Whether no piece was left out. */
  synchronized boolean isComplete() {
    return complete;
  }

  private Optional<Claim> nextIn(FileLayout layout) throws IOException {
    int leading = 0;
    if (pieces == null) {
      places = layout.names().placesOf(files.get(0).names(), files.get(0).file());
      pieces = new Pieces(query, layout.file(), options, layout.delimiter());
      fileCharacters = 0;
      leading = layout.leadingRecords();
    }
    Piece piece = pieces.next();
    if (piece == null || fileCharacters >= charactersPerFile) {
      complete &= piece == null;
      closeFile();
      return Optional.empty();
    }
    fileCharacters += piece.text().length();
    return Optional.of(new Claim(layout, places, piece, leading));
  }

  private void closeFile() {
    if (pieces != null) {
      pieces.close();
      pieces = null;
    }
  }

  @Override
  public synchronized void close() {
    closeFile();
    queue.stop();
  }
}
