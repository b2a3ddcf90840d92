package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file. A morsel is a few blocks. */
final class CsvSource implements Source {

  /** A table stores each morsel's rows apart, and must copy them again if they are few. */
  private static final int MAX_MORSEL_BLOCKS = 16;

  private static final int MORSELS_PER_THREAD = 16;

  /** The morsels in hand take no more than this part of what the grant offers. */
  private static final int MEMORY_SHARE = 8;

  private final Query query;
  private final CsvOptions options;
  private final List<Integer> columns;
  private final long estimatedRows;
  private final int parallelism;
  private final int morselBlocks;
  private final List<String> names;
  private final List<ColumnReading> readings;
  private final BlockQueue queue;
  private final Reservation memory;
  private int claimed;

  CsvSource(
      Query query,
      CsvOptions options,
      FileLayout file,
      List<Integer> columns,
      long estimatedRows,
      List<ColumnReading> readings) {
    this.query = query;
    this.options = options;
    this.columns = columns;
    this.estimatedRows = estimatedRows;
    this.names = file.names().list();
    this.readings = readings;
    this.queue = new BlockQueue(query, options, List.of(file), names, Long.MAX_VALUE);
    this.memory = query.memory().child();
    long blocks = 1 + FileLayout.characters(List.of(file), options) / BlockCutter.characters(query);
    long affordable =
        query.grant().offer(Share.OPTIONAL)
            / MEMORY_SHARE
            / Character.BYTES
            / BlockCutter.characters(query);
    long share = Math.min(blocks / MORSELS_PER_THREAD, affordable) / query.threads();
    this.morselBlocks = (int) Math.max(1, Math.min(share, MAX_MORSEL_BLOCKS));
    this.parallelism = (int) Math.min(Integer.MAX_VALUE, blocks / morselBlocks);
    query.onClose(queue::close);
  }

  @Override
  public Cursor newCursor() {
    return new BlockCursor();
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public void close() {
    queue.close();
    memory.close();
  }

  /** Fills in a morsel and returns its number. The first are short, for a reader of few rows. */
  private synchronized int claim(Queue<BlockQueue.Claim> blocks, Reservation held) {
    long characters = 0;
    do {
      BlockQueue.Claim next = queue.next();
      if (next == null) {
        break;
      }
      blocks.add(next);
      characters += next.block().text().length();
    } while (blocks.size() < Math.min(claimed, morselBlocks)
        && characters < (long) morselBlocks * BlockCutter.characters(query));
    held.resize(blocks.size() > 1 ? Character.BYTES * characters : 0);
    return blocks.isEmpty() ? Cursor.END : claimed++;
  }

  private ColumnConverter converter(int column) {
    String name = names.get(column);
    ColumnReading reading = readings.get(column);
    return switch (reading.type().layout()) {
      case WORD, WIDE -> new ValueConverter(name, reading, query.options().timeZone());
      case BYTES -> new TextConverter(name, reading, query.options().timeZone(), memory);
    };
  }

  private final class BlockCursor implements Cursor {
    private final List<Integer> distinct = columns.stream().distinct().toList();
    private final List<Integer> places = columns.stream().map(distinct::indexOf).toList();
    private final List<ColumnConverter> own =
        distinct.stream().map(CsvSource.this::converter).toList();
    private final Records records = new Records(query, options, distinct);
    private final Queue<BlockQueue.Claim> blocks = new ArrayDeque<>();
    private final Reservation held = memory.child();

    @Override
    public int nextMorsel() {
      blocks.clear();
      int morsel = claim(blocks, held);
      startBlock();
      return morsel;
    }

    @Override
    public @Nullable Batch nextBatch() {
      while (!blocks.isEmpty()) {
        InputFile file = blocks.element().layout().file();
        int rows = file.read(records::next);
        if (rows > 0) {
          return file.read(() -> convert(rows));
        }
        blocks.remove();
        startBlock();
      }
      return null;
    }

    private void startBlock() {
      if (!blocks.isEmpty()) {

        records.start(blocks.element(), own);
      }
    }

    private Batch convert(int rows) {
      Column[] converted = new Column[own.size()];
      Arrays.setAll(converted, i -> NoInline.get(() -> own.get(i).finish(rows, records::lineOf)));
      return new Batch(rows, converted).select(places);
    }
  }
}
