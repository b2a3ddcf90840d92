package io.rangefold.runtime.column;

/** Says which rows of a source make up an output, in terms that serve any column. */
public interface Take {
  /** Writes the chosen elements of {@code source} to the start of {@code target}. */
  void apply(long[] source, long[] target);

  /** As {@link #apply(long[], long[])}, for NULL flags. */
  void apply(boolean[] source, boolean[] target);

  /** Takes {@code rows[0, count)}. */
  static Take gather(int[] rows, int count) {
    return new Take() {
      @Override
      public void apply(long[] source, long[] target) {
        RowLists.gather(source, rows, 0, count, target, 0);
      }

      @Override
      public void apply(boolean[] source, boolean[] target) {
        for (int i = 0; i < count; i++) {
          target[i] = source[rows[i]];
        }
      }
    };
  }

  /** Takes the rows {@code [from, from + count)}. */
  static Take slice(int from, int count) {
    return new Take() {
      @Override
      public void apply(long[] source, long[] target) {
        System.arraycopy(source, from, target, 0, count);
      }

      @Override
      public void apply(boolean[] source, boolean[] target) {
        System.arraycopy(source, from, target, 0, count);
      }
    };
  }
}
