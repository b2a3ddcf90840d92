package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.Moments.MEAN;
import static io.rangefold.runtime.aggregate.Moments.ORIGIN;
import static io.rangefold.runtime.aggregate.Moments.PRODUCTS;
import static io.rangefold.runtime.aggregate.Moments.SECOND;
import static io.rangefold.runtime.aggregate.Moments.SQUARES;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Variance, covariance, correlation and linear regression, over the rows in which no argument is
 * NULL. As in SQL the arguments are y and then x. The states are laid out as {@link Moments}.
 */
record Statistic(Formula formula, List<DataType> argumentTypes) implements AggregateFunction {
  static final List<AggregateDeclaration> DECLARATIONS =
      Arrays.stream(Formula.values()).map(Formula::declare).toList();

  /** Named as in SQL. */
  enum Formula {
    VAR_POP(1),
    VAR_SAMP(1, "VARIANCE"),
    STDDEV_POP(1),
    STDDEV_SAMP(1, "STDDEV"),
    COVAR_POP(2),
    COVAR_SAMP(2),
    CORR(2),
    REGR_AVGX(2),
    REGR_AVGY(2),
    REGR_SXX(2),
    REGR_SYY(2),
    REGR_SXY(2),
    REGR_SLOPE(2),
    REGR_INTERCEPT(2),
    REGR_R2(2);

    private final int variables;
    private final @Nullable String alias;

    Formula(int variables) {
      this(variables, null);
    }

    Formula(int variables, @Nullable String alias) {
      this.variables = variables;
      this.alias = alias;
    }

    private AggregateDeclaration declare() {
      return (alias == null
              ? AggregateDeclaration.named(name())
              : AggregateDeclaration.named(name(), alias))
          .takes(Collections.nCopies(variables, Argument.NUMBER).toArray(Argument[]::new))
          .gives(DataType.DOUBLE)
          .is(Trait.MOMENTS)
          .merging(call -> new Statistic(this, call.arguments()));
    }
  }

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    return Moments.stateTypes(Moments.widthFor(argumentTypes.size()));
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new Moments(argumentTypes, memory);
  }

  @Override
  public boolean sharesStateWith(AggregateFunction other) {
    return other instanceof Statistic statistic && argumentTypes.equals(statistic.argumentTypes);
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    long[] target = buffer.words();
    boolean[] nulls = buffer.nulls();
    for (int row = 0; row < count; row++) {
      Sample sample = new Sample(states, row);
      nulls[row] = !isDefined(sample);
      target[row] = nulls[row] ? 0 : Double.doubleToRawLongBits(value(sample));
    }
    return Column.ofWords(target, nulls);
  }

  private boolean isDefined(Sample sample) {
    return switch (formula) {
      case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> sample.count() > 1;
      case CORR -> sample.xx() != 0 && sample.yy() != 0;
      case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> sample.xx() != 0;
      default -> sample.count() > 0;
    };
  }

  private double value(Sample sample) {
    return switch (formula) {
      case VAR_POP -> sample.yy() / sample.count();
      case VAR_SAMP -> sample.yy() / (sample.count() - 1);
      case STDDEV_POP -> Math.sqrt(sample.yy() / sample.count());
      case STDDEV_SAMP -> Math.sqrt(sample.yy() / (sample.count() - 1));
      case COVAR_POP -> sample.xy() / sample.count();
      case COVAR_SAMP -> sample.xy() / (sample.count() - 1);
      case CORR -> sample.correlation();
      case REGR_AVGX -> sample.meanX();
      case REGR_AVGY -> sample.meanY();
      case REGR_SXX -> sample.xx();
      case REGR_SYY -> sample.yy();
      case REGR_SXY -> sample.xy();
      case REGR_SLOPE -> sample.xy() / sample.xx();
      case REGR_INTERCEPT -> sample.meanY() - sample.meanX() * (sample.xy() / sample.xx());
      case REGR_R2 -> sample.yy() == 0 ? 1 : sample.correlation() * sample.correlation();
    };
  }

  /** One state, with {@code xx}, {@code yy} and {@code xy} its sums of products of deviations. */
  private static final class Sample {
    private final Column[] states;
    private final int row;

    Sample(Column[] states, int row) {
      this.states = states;
      this.row = row;
    }

    double count() {
      return (double) states[0].words()[row];
    }

    double meanY() {
      return get(ORIGIN) + get(MEAN);
    }

    double meanX() {
      return get(SECOND + ORIGIN) + get(SECOND + MEAN);
    }

    double yy() {
      return get(SQUARES);
    }

    double xx() {
      return get(SECOND + SQUARES);
    }

    double xy() {
      return get(PRODUCTS);
    }

    double correlation() {
      double product = xx() * yy();
      // One root rounds less than two, which are needed only where the product is out of range.
      boolean normal = product >= Double.MIN_NORMAL && Double.isFinite(product);
      double spread = normal ? Math.sqrt(product) : Math.sqrt(xx()) * Math.sqrt(yy());
      return Math.max(-1, Math.min(1, xy() / spread));
    }

    private double get(int word) {
      return Double.longBitsToDouble(states[word].words()[row]);
    }
  }
}
