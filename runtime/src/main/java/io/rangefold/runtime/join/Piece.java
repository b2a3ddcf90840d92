package io.rangefold.runtime.join;

import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows of one input that fit in memory together: all of them, unless the join spills. */
public final class Piece {
  private final int rows;
  private final Function<Reservation, Relation> loader;
  private final Reservation memory;
  private boolean @Nullable [] matched;

  public Piece(int rows, Function<Reservation, Relation> loader, Reservation memory) {
    this.rows = rows;
    this.loader = loader;
    this.memory = memory;
  }

  public static Piece of(Relation resident, Reservation memory) {
    return new Piece(resident.rows(), into -> resident, memory);
  }

  public int rows() {
    return rows;
  }

  /** The rows, always in the same order, which stay valid while the reservation is open. */
  public Relation load(Reservation into) {
    return loader.apply(into);
  }

  /** Flags for the rows that have found a match in any piece of the other input. */
  public synchronized boolean[] matched() {
    if (matched == null) {
      matched = memory.flags(rows);
    }
    return matched;
  }
}
