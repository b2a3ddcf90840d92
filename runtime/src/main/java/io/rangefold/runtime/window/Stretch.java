package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.relation.Relation;

/** Consecutive sorted rows, of which the first is at position {@code from}. */
record Stretch(Relation relation, int from) {
  boolean holds(int position) {
    return position >= from && position - from < relation.rows();
  }

  Column column() {
    return relation.column(0);
  }
}
