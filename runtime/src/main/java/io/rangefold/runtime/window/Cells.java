package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import java.util.List;
import java.util.function.Function;

/** An operand's values for the rows of a page. A constant has a step of 0. */
record Cells(Column column, int first, int step) {
  static Function<Page, Cells> bind(Operand operand, Scope scope) {
    if (operand instanceof Operand.OfColumn input) {
      Fetcher fetcher = scope.rows().fetcher(List.of(input.column()));
      return page -> {
        Stretch stretch =
            fetcher.fetch(page.query(), page.from(), page.from() + page.count(), page.memory());
        return new Cells(stretch.column(), page.from() - stretch.from(), 1);
      };
    }
    Batch value =
        ((Operand.Constant) operand).value().newEvaluator(scope.query()).evaluate(new Batch(1));
    Cells constant = new Cells(value.column(0), 0, 0);
    return page -> constant;
  }

  boolean varies() {
    return step != 0;
  }

  /** Where in the column the value for a row of the page lies. */
  int index(int row) {
    return first + step * row;
  }

  long word(int row) {
    return column.words()[index(row)];
  }

  boolean isNull(int row) {
    return column.isNull(index(row));
  }
}
