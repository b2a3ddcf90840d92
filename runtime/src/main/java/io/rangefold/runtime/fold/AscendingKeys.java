package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Finds that the kept rows' group keys are unique together because the rows ascend in them, as the
 * product of a table of events and a table of windows does. No fact of one column can show that.
 */
final class AscendingKeys {
  private AscendingKeys() {}

  /** Whether it is so, and the fold therefore emits each group once. */
  static boolean holdFor(FoldInputs inputs, Pieces pieces) {
    FoldPlan plan = inputs.plan;
    if (plan.hasFoldedKeys()
        || plan.kind().keepsUnmatched(plan.folded())
        || !pieces.areWhole()
        || pieces.rows(plan.kept()) < inputs.query.threshold(Threshold.ASCENDING_KEY_ROWS)
        || inputs.keptKeyFacts().stream().anyMatch(ColumnFacts::unique)) {
      return false;
    }
    Relation rows = pieces.all().get(plan.kept()).get(0).load(inputs.join.memory());
    Projection keys = plan.keys().get(plan.kept());
    // If some of the keys are unique then all are. The one that changes last leads the order.
    long[][] columns =
        IntStream.range(0, keys.types().size())
            .filter(key -> keys.inputOf(key) >= 0 && keys.types().get(key).isIntegerWord())
            .mapToObj(key -> rows.column(keys.inputOf(key)).words())
            .sorted(Comparator.comparingInt(words -> -firstChange(words, rows.rows())))
            .toArray(long[][]::new);
    return columns.length > 0 && ascend(columns, rows.rows());
  }

  private static int firstChange(long[] words, int rows) {
    return rows < 2 ? -1 : Arrays.mismatch(words, 0, rows - 1, words, 1, rows);
  }

  /** The word of a NULL is 0, so rows whose words differ have different values. */
  private static boolean ascend(long[][] columns, int rows) {
    for (int row = 1; row < rows; row++) {
      int key = 0;
      while (key < columns.length - 1 && columns[key][row - 1] == columns[key][row]) {
        key++;
      }
      if (columns[key][row - 1] >= columns[key][row]) {
        return false;
      }
    }
    return true;
  }
}
