package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose result is made of the values at some indexes of the sorted run. A caller that
 * can select from many runs at once need not visit their rows; see {@link #places}.
 *
 * <p>The values are the leading arguments, and a row is skipped if the first is NULL. One more
 * argument, the parameter, may say which indexes are wanted. It is read from one row of the run.
 */
public interface OrderStatistic extends RunFunction, Serializable {
  /** The types of the arguments by which rows are sorted. */
  List<DataType> valueTypes();

  Places places(Query query, Sets sets, Reservation memory);

  @Override
  default boolean dependsOnOrder() {
    return false;
  }

  /**
   * What is known of some sets of values.
   *
   * @param sizes the number of values in each
   * @param parameters for each set, if the call has a parameter
   * @param reversed whether indexes are to count from the greatest value
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Sets(int count, long[] sizes, @Nullable Column parameters, boolean reversed) {}

  /** Says which indexes of each set are needed, and makes the results from the values there. */
  interface Places {
    List<Selections> wanted();

    /**
     * The results of {@code sets[0, count)}, at most a batch, once the wanted rows are known.
     *
     * @param lists is resized to the memory of results that are lists
     */
    Column results(Values values, int[] sets, int count, Reservation lists);
  }

  /** One thread's reader of the selected rows. */
  interface Values {
    /**
     * The values of at most a batch of rows, valid until the next call with this selection. A row
     * of -1 gives NULL.
     *
     * @param selection the place among those {@linkplain Places#wanted wanted}
     * @param sets the set from which each row was selected
     */
    Column[] read(int selection, int[] rows, int[] sets, int count);
  }
}
