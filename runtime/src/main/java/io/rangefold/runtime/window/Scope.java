package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.SortKey;
import java.util.List;

/** The sorted rows to which functions are bound, with memory that lasts as long as they do. */
record Scope(Query query, SortedRows rows, List<SortKey> orderKeys, Reservation memory) {}
