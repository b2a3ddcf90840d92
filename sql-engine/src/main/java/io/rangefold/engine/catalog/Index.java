package io.rangefold.engine.catalog;

import java.util.List;

/** A PRIMARY KEY, a UNIQUE constraint or what CREATE INDEX made, over a table's columns. */
public record Index(String name, Kind kind, List<Integer> columns) {
  public enum Kind {
    PRIMARY_KEY,
    UNIQUE,
    /** Has a name and no effect. */
    PLAIN
  }

  public boolean isUnique() {
    return kind != Kind.PLAIN;
  }
}
