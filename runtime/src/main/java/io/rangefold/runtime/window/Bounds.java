package io.rangefold.runtime.window;

/** For each of some rows, the positions {@code [start, end)}. No end is before its start. */
final class Bounds {
  final int[] starts;
  final int[] ends;

  Bounds(int[] starts, int[] ends) {
    this.starts = starts;
    this.ends = ends;
  }
}
