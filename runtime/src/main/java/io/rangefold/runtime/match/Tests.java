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

  /** These tests with the first axis replaced by some that mean the same. */
  Tests replacingFirst(List<Axis> equivalent) {
    return withAxes(Stream.concat(equivalent.stream(), axes.stream().skip(1)).toList());
  }

  /** These tests less the first axis or, if there is no axis, less the first exclusion. */
  Tests afterFirst() {
    return axes.isEmpty()
        ? new Tests(axes, exclusions.subList(1, exclusions.size()))
        : replacingFirst(List.of());
  }
}
