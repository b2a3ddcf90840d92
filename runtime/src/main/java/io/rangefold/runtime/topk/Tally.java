package io.rangefold.runtime.topk;

/** Counts the matches of some left rows, which are offered in each row's order, up to a cutoff. */
final class Tally {
  private final Cutoff cutoff;
  private final int[] kept;

  /** The peer group of each row's last match. */
  private final int[] groups;

  /** Takes two arrays with a place for each row, of which the first is zeroed. */
  Tally(Cutoff cutoff, int[] kept, int[] groups) {
    this.cutoff = cutoff;
    this.kept = kept;
    this.groups = groups;
  }

  void reset(int row) {
    kept[row] = 0;
  }

  /** How many more matches a row takes, ties aside. */
  int missing(int row) {
    return cutoff.count() - kept[row];
  }

  /** Whether a row would keep a match of the given peer group. */
  boolean wants(int row, int group) {
    return kept[row] < cutoff.count() || (cutoff.withTies() && groups[row] == group);
  }

  void add(int row, int group) {
    kept[row]++;
    groups[row] = group;
  }

  /**
   * Moves to the front those of the listed pairs that their left rows keep, and returns their
   * number.
   *
   * @param first the left position of row 0
   */
  int admit(int[] listed, int count, int first, int[] lefts, int[] rights, int[] peerGroups) {
    int admitted = 0;
    for (int i = 0; i < count; i++) {
      int pair = listed[i];
      if (wants(lefts[pair] - first, peerGroups[pair])) {
        add(lefts[pair] - first, peerGroups[pair]);
        lefts[admitted] = lefts[pair];
        rights[admitted++] = rights[pair];
      }
    }
    return admitted;
  }
}
