package io.rangefold.runtime.window;

import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.aggregate.RunFunction;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate that needs all the values of a frame. An order statistic is left to {@link
 * FrameQuantiles}. Anything else visits each different frame's rows.
 */
public final class HolisticAggregate extends WholeFrames {

  private final RunFunction function;
  private final List<DataType> types;
  private final boolean distinct;

  public HolisticAggregate(
      RunFunction function,
      List<Integer> arguments,
      List<DataType> types,
      boolean distinct,
      Frame frame) {
    super(function.resultType(), arguments, frame);
    this.function = function;
    this.types = types;
    this.distinct = distinct;
  }

  @Override
  Supplier<Reader> prepare(Work work) {
    if (function instanceof OrderStatistic statistic && !distinct) {
      return new FrameQuantiles(work, statistic)::newReader;
    }
    work.query().counters().note("each frame visited");
    int[] earlier = distinct ? FrameRows.earlierEquals(work, types) : null;
    Supplier<RunFunction.Evaluator> evaluators =
        function.bind(work.query(), work.arguments(), work.memory());
    return () -> reader(work, evaluators.get(), new FrameRows(work, earlier));
  }

  private Reader reader(Work work, RunFunction.Evaluator evaluator, FrameRows rows) {
    Reservation text = work.memory().child();
    return (from, count) -> {
      ColumnBuilder results = new ColumnBuilder(type().layout(), count);
      for (int frame = from; frame < from + count; frame++) {
        int size = rows.list(frame);
        evaluator.evaluate(rows.rows(), 0, size, results);
        if (type().isVariableSize()) {
          text.resize(results.textBytes());
        }
      }
      return results.build();
    };
  }
}
