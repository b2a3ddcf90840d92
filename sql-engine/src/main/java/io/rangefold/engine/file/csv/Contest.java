package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One or two conventions that might explain a column. Each drops out at a value it cannot read. */
final class Contest<T extends Tally<T>> {
  private final List<T> all;
  private final T first;
  private final T last;
  private @Nullable String disputed;

  Contest(List<T> tallies) {
    all = tallies;
    first = tallies.get(0);
    last = tallies.get(tallies.size() - 1);
  }

  boolean isOver() {
    return !first.alive && !last.alive;
  }

  void add(byte[] bytes, int from, int to) {
    first.add(bytes, from, to);
    if (all.size() > 1) {
      last.add(bytes, from, to);
      boolean undecided = disputed == null && first.alive && last.alive;
      if (undecided && !first.respeller().result.sameAs(last.respeller().result)) {
        disputed = new String(bytes, from, to - from, UTF_8);
      }
    }
  }

  void include(Contest<T> other) {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).alive &= other.all.get(i).alive;
      all.get(i).include(other.all.get(i));
    }
    disputed = disputed == null ? other.disputed : disputed;
  }

  /** Those that read every value; all of them if none does. */
  List<T> leaders() {
    return isOver() ? all : all.stream().filter(tally -> tally.alive).toList();
  }

  /** A value to which two conventions that both read the whole column give different meanings. */
  @Nullable String disputed() {
    return first.alive && last.alive ? disputed : null;
  }

  /** The type by the first convention that is left; null if there is none. */
  @Nullable DataType type() {
    return isOver() ? null : leaders().get(0).type();
  }
}
