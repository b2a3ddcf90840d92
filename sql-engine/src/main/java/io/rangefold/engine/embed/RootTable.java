package io.rangefold.engine.embed;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** The rows that an Arrow root has when a statement reads it. */
public final class RootTable extends ApplicationTable {
  private final ArrowInput input;

  public RootTable(VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries) {
    this(new ArrowInput(root, dictionaries));
  }

  private RootTable(ArrowInput input) {
    super(input.fields());
    this.input = input;
  }

  @Override
  public double rowCount() {
    return input.rows();
  }

  @Override
  public ColumnStatistics column(int index) {
    ArrowInput.Loan loan = input.borrow(List.of(index));
    try {
      return Sample.estimate(loan.columns().get(0), loan.rows());
    } finally {
      loan.release();
    }
  }

  @Override
  Source open(Query query, List<Integer> columns) {
    ArrowInput.Loan loan = input.borrow(columns);
    query.onClose(loan::release);
    return scan(query, columns, loan.columns(), loan.rows());
  }
}
