package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.InputColumn;
import io.rangefold.runtime.join.PairTest;
import io.rangefold.runtime.join.Residual;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.relation.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The pairs that a {@link Selection} picks in one layer, as rows. */
final class LayerPicks implements Source {
  private final Query query;
  private final Layer layer;
  private final Selection selection;
  private final @Nullable IntPredicate wantsTies;
  private final @Nullable Residual residual;
  private final Map<Output, Output> arranged = new HashMap<>();
  private final List<Output> tested;
  private final List<Output> outputs;
  private final List<Marks> marks;
  private final AtomicInteger claimed = new AtomicInteger();

  /** A column with a value for each row of one side. */
  record Output(Side side, Column values) {
    static Output of(InputColumn column, Sides<Relation> rows) {
      return new Output(column.side(), rows.get(column.side()).column(column.index()));
    }
  }

  /** Where to flag the rows of one side that are picked. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Marks(Side side, boolean[] matched) {}

  LayerPicks(
      Query query,
      Layer layer,
      Selection selection,
      @Nullable IntPredicate wantsTies,
      PairTest test,
      List<Output> outputs,
      List<Marks> marks) {
    this.query = query;
    this.layer = layer;
    this.selection = selection;
    this.wantsTies = wantsTies;
    this.marks = marks;
    this.outputs = outputs.stream().map(this::arrange).toList();
    residual = test.residual();
    List<InputColumn> read = residual == null ? List.of() : residual.columns();
    tested = read.stream().map(column -> arrange(Output.of(column, test.rows()))).toList();
    // Lists the rows now, on all threads.
    marks.forEach(each -> layer.of(each.side).rows());
  }

  private Output arrange(Output output) {
    return arranged.computeIfAbsent(
        output, key -> new Output(key.side, layer.arrange(query, key.side, key.values)));
  }

  @Override
  public Cursor newCursor() {
    return new Reader();
  }

  @Override
  public long estimatedRows() {
    return selection.estimatedPicks();
  }

  @Override
  public int parallelism() {
    return selection.morsels();
  }

  @Override
  public void close() {
    layer.memory().close();
  }

  static Batch take(List<Output> wanted, int[] lefts, int[] rights, int count, BatchBuffer buffer) {
    Column[] columns = new Column[wanted.size()];
    for (int i = 0; i < columns.length; i++) {
      Output output = wanted.get(i);
      int[] positions = output.side == Side.LEFT ? lefts : rights;
      columns[i] = buffer.column(i).gather(output.values, positions, count);
    }
    return new Batch(count, columns);
  }

  private Selection.PairFilter filter(Residual test) {
    Condition.Selector selector = test.condition().newSelector(query);
    BatchBuffer buffer = new BatchBuffer(tested.size());
    return (lefts, rights, count, passed) ->
        NoInline.count(() -> selector.select(take(tested, lefts, rights, count, buffer), passed));
  }

  private final class Reader implements Cursor {
    private final Selection.Picker picker =
        selection.newPicker(residual == null ? null : filter(residual), wantsTies);
    private final BatchBuffer buffer = new BatchBuffer(outputs.size());
    private final int[] lefts = new int[Batch.MAX_ROWS];
    private final int[] rights = new int[Batch.MAX_ROWS];

    @Override
    public int nextMorsel() {
      int morsel = claimed.getAndIncrement();
      if (morsel >= selection.morsels()) {
        return END;
      }
      picker.begin(morsel);
      return morsel;
    }

    @Override
    public @Nullable Batch nextBatch() {
      query.checkCancelled();
      int count = NoInline.count(() -> picker.next(lefts, rights));
      if (count == 0) {
        return null;
      }
      query.counters().cover(count);
      for (Marks each : marks) {
        NoInline.run(() -> mark(each, each.side == Side.LEFT ? lefts : rights, count));
      }
      return take(outputs, lefts, rights, count, buffer);
    }

    /** Threads may race here, but all write the same value. */
    private void mark(Marks target, int[] positions, int count) {
      int[] rows = layer.of(target.side).rows();
      for (int i = 0; i < count; i++) {
        target.matched[rows == null ? positions[i] : rows[positions[i]]] = true;
      }
    }
  }
}
