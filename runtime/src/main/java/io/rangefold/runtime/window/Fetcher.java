package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;

/** Brings some columns of the sorted rows into memory, where they are not already. Thread-safe. */
interface Fetcher {
  /** At least the positions {@code [from, to)}, valid while the reservation is open. */
  Stretch fetch(Query query, int from, int to, Reservation memory);
}
