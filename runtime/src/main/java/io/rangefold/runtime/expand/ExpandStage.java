package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.memory.Reservation;
import org.jspecify.annotations.Nullable;

/** Gives all the outputs of each batch that one thread reads. */
final class ExpandStage implements Stage {
  private final MeasuredRows measured;
  private final OutputWriter writer;
  private long position;

  ExpandStage(Expand expand, Query query, Reservation memory) {
    measured = new MeasuredRows(expand, query, memory);
    writer = new OutputWriter(expand, query);
  }

  @Override
  public @Nullable Batch first(Batch input) {
    measured.begin(input);
    position = 0;
    return next();
  }

  @Override
  public @Nullable Batch next() {
    while (position == measured.outputs()) {
      if (!measured.advance()) {
        return null;
      }
      position = 0;
    }
    Batch outputs = writer.write(measured, position, measured.outputs());
    position += outputs.rows();
    return outputs;
  }
}
