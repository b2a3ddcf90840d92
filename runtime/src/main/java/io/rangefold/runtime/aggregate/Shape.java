package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Skewness and excess kurtosis. The states are laid out as {@link HigherMoments}. */
record Shape(Formula formula, DataType type) implements AggregateFunction {
  static final List<AggregateDeclaration> DECLARATIONS =
      Arrays.stream(Formula.values()).map(Formula::declare).toList();

  /** Named as in SQL. The first two are corrected for the bias of a sample. */
  enum Formula {
    SKEWNESS(3),
    KURTOSIS(4),
    KURTOSIS_POP(2);

    private final int fewestRows;

    Formula(int fewestRows) {
      this.fewestRows = fewestRows;
    }

    private AggregateDeclaration declare() {
      return AggregateDeclaration.named(name())
          .takes(Argument.NUMBER)
          .gives(DataType.DOUBLE)
          .is(Trait.MOMENTS)
          .merging(call -> new Shape(this, call.argument()));
    }
  }

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    return Moments.stateTypes(HigherMoments.WIDTH);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new HigherMoments(type, memory);
  }

  @Override
  public boolean sharesStateWith(AggregateFunction other) {
    return other instanceof Shape shape && type.equals(shape.type);
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    long[] target = buffer.words();
    boolean[] nulls = buffer.nulls();
    for (int row = 0; row < count; row++) {
      nulls[row] =
          states[0].words()[row] < formula.fewestRows
              || Moments.get(states[Moments.SQUARES].words(), row) == 0;
      target[row] = nulls[row] ? 0 : Double.doubleToRawLongBits(value(states, row));
    }
    return Column.ofWords(target, nulls);
  }

  private double value(Column[] states, int row) {
    double n = (double) states[0].words()[row];
    double variance = Moments.get(states[Moments.SQUARES].words(), row) / n;
    double third = Moments.get(states[HigherMoments.CUBES].words(), row) / n;
    double fourth = Moments.get(states[HigherMoments.FOURTHS].words(), row) / n;
    double excess = fourth / variance / variance - 3;
    return switch (formula) {
      case SKEWNESS -> third / variance / Math.sqrt(variance) * Math.sqrt(n * (n - 1)) / (n - 2);
      case KURTOSIS -> ((n + 1) * excess + 6) * (n - 1) / ((n - 2) * (n - 3));
      case KURTOSIS_POP -> excess;
    };
  }
}
