package io.rangefold.engine.file.csv;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The profiles of some columns over the first rows of each file, or over all, made in parallel. */
final class Sample {
  private final CsvOptions options;
  private final List<Integer> columns;
  private final List<ColumnProfile> profiles;
  private final boolean complete;
  private long rows;
  private long characters;

  Sample(
      Query query,
      CsvOptions options,
      List<FileLayout> files,
      List<Integer> columns,
      long charactersPerFile) {
    this.options = options;
    this.columns = columns;
    this.profiles = forEachColumn(() -> new ColumnProfile(options));
    try (PieceQueue queue = new PieceQueue(query, options, files, charactersPerFile)) {
      long pieces = 1 + FileLayout.characters(files, options) / Pieces.characters(query);
      query.parallel((int) Math.min(pieces, query.threads()), thread -> profile(query, queue));
      complete = queue.isComplete();
    }
  }

  /** In the order of the columns that were asked for. */
  List<ColumnProfile> profiles() {
    return profiles;
  }

  boolean isComplete() {
    return complete;
  }

  /** The rows in files of about so many characters. */
  long estimateRows(long totalCharacters) {
    return complete ? rows : (long) ((double) rows * totalCharacters / Math.max(1, characters));
  }

  private void profile(Query query, PieceQueue queue) {
    List<ColumnProfile> own = forEachColumn(() -> new ColumnProfile(options));
    try (Reservation memory = query.memory().child()) {
      List<Cells> cells =
          forEachColumn(() -> new Cells(options, UsualValues.ofSeenShapes(options), memory));
      Records records = new Records(query, options, columns, cells);
      for (PieceQueue.Claim claim = queue.next(); claim != null; claim = queue.next()) {
        records.start(claim);
        long count = claim.layout().file().read(() -> profile(records, cells, own));
        count(count, claim.piece().text().length());
      }
    }
    synchronized (this) {
      for (int i = 0; i < own.size(); i++) {
        profiles.get(i).include(own.get(i));
      }
    }
  }

  private static long profile(Records records, List<Cells> cells, List<ColumnProfile> own) {
    long count = 0;
    for (int rows = records.next(); rows > 0; rows = records.next()) {
      for (int i = 0; i < own.size(); i++) {
        own.get(i).add(cells.get(i));
        if (own.get(i).isText()) {
          records.ignore(i);
        }
      }
      count += rows;
    }
    return count;
  }

  private synchronized void count(long moreRows, long moreCharacters) {
    rows += moreRows;
    characters += moreCharacters;
  }

  private <T> List<T> forEachColumn(Supplier<T> maker) {
    return Stream.generate(maker).limit(columns.size()).toList();
  }
}
