package io.rangefold.engine.embed;

import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A parallel scan of columns of which any stretch can be read. */
final class ColumnScan extends NumberedSource {
  private final Query query;
  private final int rows;
  private final List<Input> columns;
  private final List<Query.Key<Survey>> surveys;
  private final @Nullable ColumnFacts[] facts;
  private boolean reading;

  /** A column, with a reader for each thread that asks. */
  record Input(DataType type, Supplier<VectorReader> readers) {}

  /**
   * Prepares a scan.
   *
   * @param surveys for each column, where the execution's scans of it share what they learn
   */
  ColumnScan(Query query, int rows, List<Input> columns, List<Query.Key<Survey>> surveys) {
    super(query, rows);
    this.query = query;
    this.rows = rows;
    this.columns = new ArrayList<>(columns);
    this.surveys = surveys;
    facts = new ColumnFacts[columns.size()];
  }

  @Override
  protected synchronized Reader newReader() {
    reading = true;
    return reader(columns);
  }

  static Reader reader(List<Input> columns) {
    VectorReader[] readers =
        columns.stream().map(column -> column.readers.get()).toArray(VectorReader[]::new);
    return (from, count) -> {
      Column[] values = new Column[readers.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = readers[i].read(from, count);
      }
      return new Batch(count, values);
    };
  }

  /** Surveys the column, unless it is too late for its readers to give what the survey promises. */
  @Override
  public synchronized ColumnFacts facts(int column) {
    if (facts[column] == null && !reading) {
      Input input = columns.get(column);
      Survey survey = query.bound(surveys.get(column), () -> Survey.of(query, input, rows));
      CodedText text = survey.text();
      if (survey.rows() == rows) {
        facts[column] = survey.facts();
        columns.set(column, text == null ? input : new Input(input.type, text::newReader));
      }
    }
    return Objects.requireNonNullElse(facts[column], ColumnFacts.UNKNOWN);
  }
}
