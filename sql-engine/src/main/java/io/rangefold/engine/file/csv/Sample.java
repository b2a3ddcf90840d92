package io.rangefold.engine.file.csv;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;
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
    this.profiles = newProfiles();
    try (PieceQueue queue = new PieceQueue(query, options, files, charactersPerFile)) {
      int threads = CsvSource.parallelism(query, files);
      query.parallel(Math.min(threads, query.threads()), thread -> profile(query, queue));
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
    List<ColumnProfile> own = newProfiles();
    try (Reservation memory = query.memory().child()) {
      Records records = new Records(query, options, columns, memory);
      for (PieceQueue.Claim claim = queue.next(); claim != null; claim = queue.next()) {
        records.start(claim);
        long count = claim.layout().file().read(() -> profile(records, own));
        count(count, claim.piece().text().length());
      }
    }
    synchronized (this) {
      for (int i = 0; i < own.size(); i++) {
        profiles.get(i).include(own.get(i));
      }
    }
  }

  private static long profile(Records records, List<ColumnProfile> own) {
    long count = 0;
    for (int rows = records.next(); rows > 0; rows = records.next()) {
      for (int i = 0; i < own.size(); i++) {
        own.get(i).add(records.cells(i), rows);
      }
      count += rows;
    }
    return count;
  }

  private synchronized void count(long moreRows, long moreCharacters) {
    rows += moreRows;
    characters += moreCharacters;
  }

  private List<ColumnProfile> newProfiles() {
    return Stream.generate(() -> new ColumnProfile(options)).limit(columns.size()).toList();
  }
}
