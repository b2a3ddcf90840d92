package io.rangefold.engine.catalog;

import io.rangefold.runtime.type.Field;
import java.util.List;

/** A table, view, macro or schema in a catalog. It is immutable, so a change makes a new entry. */
public sealed interface Entry permits StoredTable, RegisteredTable, View, Macro, Schema {
  /** The name, in the case in which it was created. */
  String name();

  /** What it is, as a message says it, such as "a view". */
  String kind();

  List<Field> fields();

  /** All that a plan may rely on. A plan made for one entry serves another with an equal shape. */
  Object shape();
}
