package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;

/** The goal of a semi join: to flag the rows of one side that have a match. It offers no layer. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record MatchedRowFinder(Query query, Side side, boolean[] matched) implements Refiner.Goal {

  @Override
  public void finish(Layer layer, Tests tests) {
    if (tests.isEmpty()) {
      layer.markMatched(side, matched);
    } else {
      new TestedPairs(query, layer, tests).markMatched(layer.ranges(), side, matched);
    }
    layer.memory().close();
  }

  /** Leaves out the rows that have a match by now. */
  @Override
  public Layer narrow(Layer layer, Tests tests) {
    return layer.ordered() == side ? withoutMatched(layer) : afterFirstPairs(layer, tests);
  }

  private Layer withoutMatched(Layer layer) {
    int[] labels = layer.memory().ints(matched.length);
    for (int row = 0; row < matched.length; row++) {
      labels[row] = matched[row] ? 1 : 0;
    }
    return layer.labelled(query, labels, 0, layer.memory());
  }

  /** Where matches are common a row finds one among its first few pairs, and needs no others. */
  private Layer afterFirstPairs(Layer layer, Tests tests) {
    Ranges ranges = layer.ranges();
    int first = query.threshold(Threshold.FIRST_TESTED_PAIRS);
    int[] cuts = layer.memory().ints(ranges.count());
    for (int i = 0; i < ranges.count(); i++) {
      cuts[i] = ranges.starts()[i] + Math.min(first, ranges.ends()[i] - ranges.starts()[i]);
    }

    try (Reservation scratch = layer.memory().child()) {
      new TestedPairs(query, layer.with(ranges, scratch), tests)
          .markMatched(layer.subranges(query, ranges.starts(), cuts), side, matched);
    }
    int[] rows = layer.probes().rows();
    for (int i = 0; i < ranges.count(); i++) {
      cuts[i] = matched[rows == null ? i : rows[i]] ? ranges.ends()[i] : cuts[i];
    }
    return layer.with(layer.subranges(query, cuts, ranges.ends()), layer.memory());
  }
}
