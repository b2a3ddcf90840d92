package io.rangefold.runtime.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.QueryOptions;
import io.rangefold.runtime.exec.Tuning;
import io.rangefold.runtime.memory.MemoryPool;
import io.rangefold.runtime.sort.Sort;
import io.rangefold.runtime.sort.SortKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchStoreTest {
  private static final Comparator<List<Object>> BY_NUMBER =
      Comparator.comparing(row -> (Long) row.get(0));

  private final Random random = new Random(1);
  @TempDir private Path directory;

  @Test
  void anyStretchOfRowsComesBackInOrder() {
    for (int trial = 0; trial < 60; trial++) {
      Table table = Table.random(random, random.nextInt(5), random.nextInt(2000));
      try (Query query = new Query(Table.options(random, trial % 3 > 0), new Cancellation())) {
        StoredRows rows = BatchStore.of(query, table.open(query), table.types()).rows();
        int to = random.nextInt(table.rows().size() + 1);
        int from = random.nextInt(to + 1);
        assertThat(Table.read(query, rows.scan(), table.types())).isEqualTo(table.rows());
        assertThat(Table.read(query, rows.slice(from, to).scan(), table.types()))
            .isEqualTo(table.rows().subList(from, to));
      }
    }
  }

  @Test
  void partitionsKeepTheOrderAndTheirPiecesFit() {
    Table table = Table.random(random, 4, 5000);
    Quota quota = new Quota(200_000, WorkingSet.of(100));
    List<List<Object>> all = new ArrayList<>();
    try (Query query = new Query(Table.options(random, false), new Cancellation())) {
      BatchStore store =
          BatchStore.split(
              query,
              table.open(query),
              table.types(),
              3,
              () -> new HashRouter(table.types(), List.of(0), 3));
      for (int i = 0; i < store.partitions(); i++) {
        List<StoredRows> pieces = quota.pieces(store.partition(i));
        List<List<Object>> rows = new ArrayList<>();
        pieces.forEach(piece -> rows.addAll(Table.read(query, piece.scan(), table.types())));
        assertThat(pieces).hasSizeGreaterThan(1).allMatch(quota::fits);
        assertThat(rows).isSortedAccordingTo(BY_NUMBER);
        all.addAll(rows);
      }
    }
    all.sort(BY_NUMBER);
    assertThat(all).isEqualTo(table.rows());
  }

  @Test
  void aFullDiskAtAnyWriteIsACleanError() {
    Table table = Table.random(random, 2, 9000);
    Sort sort = new Sort(table, List.of(SortKey.ascending(1, table.types().get(1))), query -> 9000);
    Disk roomy = new Disk(-1);
    Table.run(sort, options(roomy, directory));
    assertThat(roomy.writes).hasValueGreaterThan(10);
    for (int write = 0; write < roomy.writes.get(); write++) {
      Disk disk = new Disk(write);
      assertThatThrownBy(() -> Table.run(sort, options(disk, directory)))
          .isInstanceOfSatisfying(
              RangefoldException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DISK_FULL))
          .hasMessageContaining("temp_directory");
      assertThat(disk.used()).isZero();
      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void aMissingFolderIsNamed() {
    Table table = Table.random(random, 1, 10);
    try (Query query =
        new Query(options(new Disk(-1), directory.resolve("absent")), new Cancellation())) {
      assertThatThrownBy(() -> BatchStore.of(query, table.open(query), table.types()))
          .hasMessageContaining("absent: There is no such folder");
    }
  }

  private static QueryOptions options(MemoryPool pool, Path folder) {
    Tuning spill = new Tuning(1024, Tuning.TakeMethod.AUTO, Tuning.FoldMethod.AUTO, true);
    return new QueryOptions(2, pool, folder, ZoneOffset.UTC, spill);
  }

  private static final class Disk extends MemoryPool {
    private final AtomicInteger writes = new AtomicInteger();
    private final int failing;

    Disk(int failing) {
      super(1 << 26);
      this.failing = failing;
    }

    @Override
    public void beforeSpill(long bytes) throws IOException {
      if (writes.getAndIncrement() == failing) {
        throw new IOException("No space left on device");
      }
    }
  }
}
