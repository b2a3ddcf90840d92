package io.rangefold.runtime.join;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of one layer. Morsels hold equal numbers of pairs, and begin inside a range where they
 * must, so that threads share even one hot row. Rows that match are flagged in their pieces.
 */
final class LayerPairs implements Source {

  private final Query query;
  private final JoinShape shape;
  private final Layer layer;
  private final Ranges ranges;
  private final Sides<Piece> pieces;
  private final Column[] probe;
  private final List<Integer> probeColumns;
  private final Pairing.Build build;

  /** Where each morsel begins, and then where the last ends. */
  private final List<Cut> cuts = new ArrayList<>(List.of(new Cut(0, 0)));

  private final AtomicInteger claimed = new AtomicInteger();

  /** The place {@code offset} pairs into a range. */
  private record Cut(int range, int offset) {}

  LayerPairs(
      Query query,
      JoinShape shape,
      Layer layer,
      Sides<Piece> pieces,
      Sides<Relation> inputs,
      @Nullable Residual residual) {
    this.query = query;
    this.shape = shape;
    this.layer = layer;
    this.pieces = pieces;
    ranges = layer.ranges();
    Side side = layer.ordered();
    probe = inputs.get(side.other()).columns().clone();
    probeColumns = Pairing.used(shape, residual, side.other());
    Column[] columns = inputs.get(side).columns().clone();
    if (shape.kind().emitsPairs() || residual != null) {
      Pairing.used(shape, residual, side)
          .forEach(column -> columns[column] = layer.arrange(query, side, columns[column]));
      probeColumns.forEach(
          column -> probe[column] = layer.arrange(query, side.other(), probe[column]));
      cut();
    }
    boolean flags = residual != null && shape.kind().tracks(side);
    build =
        new Pairing.Build(
            side, columns, residual, flags ? layer.memory().flags(ranges.end()) : null);
    for (Side tracked : Side.values()) {
      if (residual == null && shape.kind().tracks(tracked)) {
        layer.markMatched(tracked, pieces.get(tracked).matched());
      }
    }
  }

  private void cut() {
    long work = ranges.width() + ranges.count();
    long size = Math.max(query.morselRows(work), work / query.threshold(Threshold.PAIR_MORSELS));
    // A search for each row's first match stops early, and would begin again in each part of a row.
    boolean splitsRows = shape.kind().emitsPairs() || layer.ordered() == Side.LEFT;
    long room = size;
    for (int range = 0; range < ranges.count() && ranges.width() > 0; range++) {
      int width = Math.max(0, ranges.ends()[range] - ranges.starts()[range]);
      for (; room <= width; room += size) {
        Cut cut = new Cut(range, splitsRows ? (int) room : 0);
        if (!cut.equals(cuts.get(cuts.size() - 1))) {
          cuts.add(cut);
        }
      }
      room -= width + 1L;
    }
    if (ranges.width() > 0) {
      cuts.add(new Cut(ranges.count(), 0));
    }
  }

  @Override
  public Cursor newCursor() {
    return new Reader();
  }

  @Override
  public long estimatedRows() {
    return ranges.width();
  }

  @Override
  public int parallelism() {
    return cuts.size() - 1;
  }

  @Override
  public boolean nextPhase() {
    boolean[] byOrdinal = build.matched();
    if (byOrdinal != null) {
      flag(layer.ordered(), byOrdinal, 0, ranges.end());
    }
    return false;
  }

  @Override
  public void close() {
    layer.memory().close();
  }

  /** Flags the rows behind the ordinals or ranges from {@code from} on. */
  private void flag(Side side, boolean[] flags, int from, int count) {
    boolean[] matched = pieces.get(side).matched();
    int[] rows = layer.of(side).rows();
    for (int i = 0; i < count; i++) {
      if (flags[i]) {
        matched[rows == null ? from + i : rows[from + i]] = true;
      }
    }
  }

  private final class Reader implements Cursor {
    private final Pairing pairing = new Pairing(query, shape, build);
    private final BatchBuffer buffer = new BatchBuffer(probe.length);

    private final int[] starts = new int[Batch.MAX_ROWS];
    private final int[] ends = new int[Batch.MAX_ROWS];
    private Cut first = cuts.get(0);
    private Cut last = first;
    private int from;
    private int count;

    @Override
    public int nextMorsel() {
      int morsel = claimed.getAndIncrement();
      if (morsel >= parallelism()) {
        return END;
      }
      first = cuts.get(morsel);
      last = cuts.get(morsel + 1);
      from = first.range;
      count = 0;
      return morsel;
    }

    @Override
    public @Nullable Batch nextBatch() {
      Batch pairs = count == 0 ? null : pairing.next();
      while (pairs == null) {
        query.checkCancelled();
        Side side = layer.ordered().other();
        if (build.residual() != null && shape.kind().tracks(side)) {
          flag(side, pairing.probeMatched(), from, count);
        }
        from += count;
        count = Math.min(query.batchRows(), last.range + Integer.signum(last.offset) - from);
        if (count == 0) {
          return null;
        }
        begin();
        pairs = pairing.next();
      }
      return pairs;
    }

    private void begin() {
      System.arraycopy(ranges.starts(), from, starts, 0, count);
      System.arraycopy(ranges.ends(), from, ends, 0, count);
      if (last.range < from + count) {
        ends[count - 1] = starts[count - 1] + last.offset;
      }
      if (from == first.range) {
        starts[0] += first.offset;
      }
      Column[] columns = probe.clone();
      probeColumns.forEach(
          column -> columns[column] = buffer.column(column).slice(probe[column], from, count));
      pairing.begin(columns, starts, ends, count);
    }
  }
}
