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
   */
  record Claim(int file, FileLayout layout, List<Integer> places, Piece piece) {}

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
    return queue.next(this::nextIn);
  }

  /** Whether no piece was left out. */
  synchronized boolean isComplete() {
    return complete;
  }

  private Optional<Claim> nextIn(int file) throws IOException {
    FileLayout layout = files.get(file);
    if (pieces == null) {
      places = layout.names().placesOf(files.get(0).names(), files.get(0).file());
      pieces = new Pieces(query, layout.file(), options);
      pieces.start(layout.linesAbove(), line -> false);
      fileCharacters = 0;
    }
    Piece piece = pieces.next(layout);
    if (piece == null || fileCharacters >= charactersPerFile) {
      complete &= piece == null;
      closeFile();
      return Optional.empty();
    }
    fileCharacters += piece.text().length();
    return Optional.of(new Claim(file, layout, places, piece));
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
