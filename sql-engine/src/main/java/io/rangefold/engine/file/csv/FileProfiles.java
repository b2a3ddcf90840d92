package io.rangefold.engine.file.csv;

import io.rangefold.runtime.exec.Query;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The profiles of each file's columns, over its first rows or over all, made in parallel. */
final class FileProfiles {
  private final CsvOptions options;
  private final List<FileLayout> files;
  private final List<String> names;

  /** By column, and then by file. */
  private final List<List<ColumnProfile>> profiles;

  private final LongAdder rows = new LongAdder();
  private final LongAdder characters = new LongAdder();
  private boolean complete;

  FileProfiles(CsvOptions options, List<FileLayout> files, List<String> names) {
    this.names = names;
    this.options = options;
    this.files = files;
    this.profiles = Stream.generate(() -> newProfiles(files.size())).limit(names.size()).toList();
  }

  /** Adds the start of each file to the profiles of some columns. */
  void read(Query query, List<Integer> columns, long charactersPerFile) {
    rows.reset();
    characters.reset();
    try (BlockQueue queue = new BlockQueue(query, options, files, names, charactersPerFile)) {
      long blocks = 1 + FileLayout.characters(files, options) / BlockCutter.characters(query);
      query.parallel(
          (int) Math.min(blocks, query.threads()), thread -> profile(query, columns, queue));
      complete = queue.isComplete();
    }
  }

  /** One for each file. */
  List<ColumnProfile> profiles(int column) {
    return profiles.get(column);
  }

  boolean hasDecimalCommas(int file) {
    boolean lists = options.allowsLists(files.get(file).dialect().delimiter());
    return profiles.stream().anyMatch(column -> column.get(file).hasDecimalComma(lists));
  }

  /** Whether the latest reading saw all rows. */
  boolean isComplete() {
    return complete;
  }

  long estimateRows() {
    double share = (double) characters.sum() / FileLayout.characters(files, options);
    return complete || share == 0 ? rows.sum() : (long) (rows.sum() / share);
  }

  private void profile(Query query, List<Integer> columns, BlockQueue queue) {
    Records records = new Records(query, options, columns);
    for (BlockQueue.Claim claim = queue.next(); claim != null; ) {
      int file = claim.file();
      List<ColumnProfile> own = newProfiles(columns.size());
      for (; claim != null && claim.file() == file; claim = queue.next()) {
        records.start(claim, own);
        rows.add(claim.layout().file().read(() -> profile(records, own)));
        characters.add(claim.block().text().length());
      }
      synchronized (this) {
        for (int i = 0; i < own.size(); i++) {
          profiles.get(columns.get(i)).get(file).include(own.get(i));
        }
      }
    }
  }

  private static long profile(Records records, List<ColumnProfile> own) {
    long count = 0;
    for (int rows = records.next(); rows > 0; rows = records.next()) {
      IntStream.range(0, own.size()).filter(i -> own.get(i).isText()).forEach(records::ignore);
      count += rows;
    }
    return count;
  }

  private List<ColumnProfile> newProfiles(int count) {
    return Stream.generate(() -> new ColumnProfile(options)).limit(count).toList();
  }
}
