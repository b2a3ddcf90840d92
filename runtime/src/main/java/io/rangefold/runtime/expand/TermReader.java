package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Progression;

/** Reads the terms of each row's series. */
final class TermReader extends GeneratorReader {
  private final Generator.Terms series;
  private final Progression terms;

  TermReader(Generator.Terms series, Query query) {
    super(series.type());
    this.series = series;
    terms =
        new Progression(
            series.type(), series.inclusive(), query.options().timeZone(), query::checkCancelled);
  }

  @Override
  long open(Batch input, int row) {
    Column start = input.column(series.start());
    Column stop = input.column(series.stop());
    Column step = input.column(series.step());
    return start.isNull(row) || stop.isNull(row) || step.isNull(row)
        ? 0
        : terms.begin(start.words()[row], stop.words()[row], step.high(row), step.words()[row]);
  }

  @Override
  void skip(long count) {
    terms.skip(count);
  }

  @Override
  void write(int at, int count) {
    terms.fill(buffer.words(), at, count);
  }
}
