package io.rangefold.runtime.match;

import java.util.List;
import java.util.stream.Stream;

/** The conditions that the pairs of a layer have yet to pass. */
record Tests(List<Axis> axes, List<Exclusion> exclusions) {

  boolean isEmpty() {
    return axes.isEmpty() && exclusions.isEmpty();
  }

  Tests withAxes(List<Axis> others) {
    return new Tests(others, exclusions);
  }

  /** These tests with the first axis replaced by some others, or by none. */
  Tests replacingFirstAxis(List<Axis> others) {
    return withAxes(Stream.concat(others.stream(), axes.stream().skip(1)).toList());
  }

  Tests withoutFirstExclusion() {
    return new Tests(axes, exclusions.subList(1, exclusions.size()));
  }
}
