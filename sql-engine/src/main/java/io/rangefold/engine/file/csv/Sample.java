package io.rangefold.engine.file.csv;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.BitSet;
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
    List<Profiler> own = newProfiles().stream().map(Profiler::new).toList();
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
        profiles.get(i).include(own.get(i).profile);
      }
    }
  }

  private static long profile(Records records, List<Profiler> own) {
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

  /** Spares a profile the cells that have nothing new to tell it. */
  private final class Profiler {
    private final ColumnProfile profile;
    private final UsualValues usual = new UsualValues(options);
    private final long[] words = new long[Batch.MAX_ROWS];
    private final int[] novel = new int[Batch.MAX_ROWS];
    private final BitSet seen = new BitSet();

    Profiler(ColumnProfile profile) {
      this.profile = profile;
    }

    void add(Cells cells, int rows) {
      if (profile.isText()) {
        return;
      }
      // Under a format such as %Y%m%d, one number is a date and another of its shape is not.
      boolean byShape = !options.hasTimeFormat() && usual.scan(cells, rows, words);
      int count = byShape ? listNovel(rows) : rows;
      if (count > 0) {
        cells.encode(rows);
        profile.add(cells, byShape ? novel : RowLists.ASCENDING, count);
      }
    }

    /** Lists the first row of each shape that is new, and returns their number. */
    private int listNovel(int rows) {
      int count = 0;
      for (int row = 0; row < rows; row++) {
        if (!seen.get(usual.shape(row))) {
          seen.set(usual.shape(row));
          novel[count++] = row;
        }
      }
      return count;
    }
  }
}
