package io.rangefold.engine.file;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.sort.Sort;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.TextForm;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One execution of COPY TO with PARTITION_BY. The rows are sorted by their keys, on disk if need
 * be, so each partition's file is written from start to end, and a thread has one file open. The
 * sorted rows are taken in waves, whose partitions are written in parallel.
 */
final class PartitionWriter {
  private static final int WAVE_BATCHES_PER_THREAD = 240;

  private final Query query;
  private final List<Field> storedFields;
  private final PartitionOptions options;
  private final BatchWriter.Factory format;
  private final String ending;
  private final List<SortKey> keys;
  private final RowOrder order;
  private final FolderNames folders;
  private final Set<PartitionFile> open = ConcurrentHashMap.newKeySet();

  /** The file of the last wave's last row, which the next wave may continue. */
  private @Nullable PartitionFile unfinished;

  /** The rows {@code [from, to)} of a batch. */
  private record Slice(Batch batch, int from, int to) {}

  PartitionWriter(
      Query query,
      List<Field> fields,
      PartitionOptions options,
      BatchWriter.Factory format,
      String ending) {
    this.query = query;
    this.storedFields = options.stored().stream().map(fields::get).toList();
    this.options = options;
    this.format = format;
    this.ending = ending;
    keys = options.keys().stream().map(i -> SortKey.ascending(i, fields.get(i).type())).toList();
    order = new RowOrder(keys);
    folders = new FolderNames(options.keys().stream().map(i -> fields.get(i).name()).toList());
  }

  /** Writes the rows, each partition's in their order, and returns their number. */
  long write(Operator rows, StagedFolder folder) {
    int waveRows = waveRows(folder.name());
    Source sorted = new Sort(rows, keys, all -> Long.MAX_VALUE).open(query);
    long count = 0;
    try (RowGroups waves = new RowGroups(query, sorted, waveRows)) {
      for (List<Batch> wave = waves.next(); !wave.isEmpty(); wave = waves.next()) {
        writeWave(partitions(wave), folder);
        count += wave.stream().mapToLong(Batch::rows).sum();
      }
      if (unfinished != null) {
        unfinished.finish();
      }
      return count;
    } finally {
      open.forEach(PartitionFile::close);
    }
  }

  /** A whole number of the format's groups, so that a large partition's groups are full. */
  private int waveRows(String target) {
    try (Query part = query.part()) {
      int group =
          OutputFile.attempt(
                  target, () -> format.open(part, storedFields, OutputStream.nullOutputStream()))
              .groupRows();
      return group
          * Math.max(1, WAVE_BATCHES_PER_THREAD * query.threads() * query.batchRows() / group);
    }
  }

  private void writeWave(List<List<Slice>> partitions, StagedFolder folder) {
    PartitionFile before = unfinished;
    boolean continues = before != null && before.holds(partitions.get(0).get(0));
    if (before != null && !continues) {
      before.finish();
    }
    List<String> paths = partitions.stream().map(rows -> folderOf(rows.get(0))).toList();
    query.parallel(
        partitions.size(),
        i -> {
          List<Slice> rows = partitions.get(i);
          PartitionFile file =
              before != null && continues && i == 0
                  ? before
                  : new PartitionFile(folder, paths.get(i), rows.get(0));
          file.write(rows);
          if (i < partitions.size() - 1) {
            file.finish();
          } else {
            unfinished = file;
          }
        });
  }

  private String folderOf(Slice rows) {
    List<@Nullable String> texts = new ArrayList<>();
    for (SortKey key : keys) {
      Column column = rows.batch.column(key.column());
      texts.add(TextForm.format(key.type(), column, rows.from, query.options().timeZone()));
    }
    return folders.next(texts);
  }

  private List<List<Slice>> partitions(List<Batch> wave) {
    List<List<Slice>> partitions = new ArrayList<>();
    Slice last = null;
    for (Batch batch : wave) {
      for (int from = 0; from < batch.rows(); from = last.to) {
        Slice next = new Slice(batch, from, endOfKey(batch, from));
        if (last == null || !haveSameKey(last, next)) {
          partitions.add(new ArrayList<>());
        }
        partitions.get(partitions.size() - 1).add(next);
        last = next;
      }
    }
    return partitions;
  }

  private int endOfKey(Batch batch, int from) {
    int same = from;
    int other = batch.rows();
    while (other - same > 1) {
      int middle = (same + other) >>> 1;
      if (order.compare(batch.columns(), from, batch.columns(), middle) == 0) {
        same = middle;
      } else {
        other = middle;
      }
    }
    return other;
  }

  private boolean haveSameKey(Slice one, Slice other) {
    return order.compare(one.batch.columns(), one.from, other.batch.columns(), other.from) == 0;
  }

  private final class PartitionFile {
    private final Slice first;
    private final Query part = query.part();
    private final StagedFolder folder;
    private final OutputFile file;
    private @Nullable BatchWriter writer;

    PartitionFile(StagedFolder folder, String path, Slice first) {
      this.folder = folder;
      this.first = first;
      String name = options.pattern().replace(PartitionOptions.UUID_MARK, "" + UUID.randomUUID());
      file = folder.create(path + name + ending);
      open.add(this);
    }

    boolean holds(Slice rows) {
      return haveSameKey(first, rows);
    }

    /** Cuts the rows into the format's groups. */
    void write(List<Slice> slices) {
      writer = writer != null ? writer : file.start(out -> format.open(part, storedFields, out));
      BatchWriter to = writer;
      List<Batch> group = new ArrayList<>();
      int room = to.groupRows();
      for (Slice slice : slices) {
        Batch batch = slice.batch.select(options.stored());
        for (int from = slice.from, count; from < slice.to; from += count) {
          count = Math.min(room, slice.to - from);
          group.add(count == batch.rows() ? batch : RowGroups.copy(batch, from, count));
          room -= count;
          if (room == 0) {
            file.write(() -> to.write(group));
            group.clear();
            room = to.groupRows();
          }
        }
      }
      if (!group.isEmpty()) {
        file.write(() -> to.write(group));
      }
    }

    void finish() {
      file.write(Objects.requireNonNull(writer)::finish);
      folder.finish(file);
      close();
    }

    void close() {
      open.remove(this);
      part.close();
      file.close();
    }
  }
}
