package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.FileQueue;
import io.rangefold.runtime.exec.Query;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands the blocks of one file after another to the threads that ask, in order. */
final class BlockQueue implements AutoCloseable {
  private final Query query;
  private final CsvOptions options;
  private final List<FileLayout> files;
  private final List<String> names;
  private final long charactersPerFile;

  private final FileQueue queue;
  private @Nullable BlockCutter blocks;
  private List<Integer> places = List.of();
  private long fileCharacters;

  private boolean complete = true;

  /**
   * A block, with what is needed to read it.
   *
   * @param places for each column of the table, its field in this file, or -1
   */
  record Claim(int file, FileLayout layout, List<Integer> places, RecordBlock block) {}

  /** Stops in each file with the block that reaches so many characters. */
  BlockQueue(
      Query query,
      CsvOptions options,
      List<FileLayout> files,
      List<String> names,
      long charactersPerFile) {
    this.names = names;
    this.query = query;
    this.options = options;
    this.files = files;
    this.queue = new FileQueue(files.stream().map(FileLayout::file).toList());
    this.charactersPerFile = charactersPerFile;
  }

  /** The next block, or null. */
  synchronized @Nullable Claim next() {
    return queue.next(this::nextIn);
  }

  /** Whether no block was left out. */
  synchronized boolean isComplete() {
    return complete;
  }

  private Optional<Claim> nextIn(int file) throws IOException {
    FileLayout layout = files.get(file);
    if (blocks == null) {
      places = names.stream().map(layout.names()::indexOf).toList();
      blocks = new BlockCutter(query, layout.file(), options);
      blocks.start(layout.linesAbove(), line -> false);
      fileCharacters = 0;
    }
    RecordBlock block = blocks.next(layout);
    if (block == null || fileCharacters >= charactersPerFile) {
      complete &= block == null;
      closeFile();
      return Optional.empty();
    }
    fileCharacters += block.text().length();
    return Optional.of(new Claim(file, layout, places, block));
  }

  private void closeFile() {
    if (blocks != null) {
      blocks.close();
      blocks = null;
    }
  }

  @Override
  public synchronized void close() {
    closeFile();
    queue.stop();
  }
}
