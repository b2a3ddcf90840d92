package io.rangefold.runtime.topk;

import io.rangefold.runtime.range.Ranges;

/** One thread's passage through the ordinals of one range after another, in the wanted order. */
interface Walk {
  int END = -1;

  void begin(int range);

  /** The next ordinal, or {@link #END}. */
  int next();

  /** Whether the last ordinal ties with the one before it. */
  boolean isPeer();

  /** False if the next ordinal is sure not to tie with the last. */
  boolean mayHavePeer();

  /**
   * From the end of each range, for an order that is the reverse of the ordinals'. It reads no key.
   */
  final class Backward implements Walk {
    private final int[] starts;
    private final int[] ends;
    private final boolean allTie;
    private int start;
    private int position;
    private int end;

    /** Takes all the ordinals of a range for peers, or else none. */
    Backward(Ranges ranges, boolean allTie) {
      starts = ranges.starts();
      ends = ranges.ends();
      this.allTie = allTie;
    }

    @Override
    public void begin(int range) {
      start = starts[range];
      end = ends[range];
      position = end;
    }

    @Override
    public int next() {
      return position > start ? --position : END;
    }

    @Override
    public boolean isPeer() {
      return allTie && position + 1 < end;
    }

    @Override
    public boolean mayHavePeer() {
      return allTie;
    }
  }
}
