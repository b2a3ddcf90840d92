package io.rangefold.engine.client;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a result's columns by their labels. Thread-safe. */
public final class LabelIndex {
  private final List<Field> fields;
  private final Map<String, Integer> found = new ConcurrentHashMap<>();

  public LabelIndex(List<Field> fields) {
    this.fields = fields;
  }

  public String get(int column) {
    return fields.get(column).name();
  }

  /** The first column, counted from 0, with this label in any case. */
  public int indexOf(String label) {
    Integer known = found.get(label);
    return known == null ? found.computeIfAbsent(label, this::search) : known;
  }

  private int search(String label) {
    for (int i = 0; i < fields.size(); i++) {
      if (get(i).equalsIgnoreCase(label)) {
        return i;
      }
    }
    throw unknown(label);
  }

  private RangefoldException unknown(String label) {
    List<String> labels = fields.stream().map(Field::name).toList();
    return new RangefoldException(
        ErrorCode.UNKNOWN_COLUMN,
        "The result has no column \"" + label + "\"" + NearMatch.hint(label, labels));
  }
}
