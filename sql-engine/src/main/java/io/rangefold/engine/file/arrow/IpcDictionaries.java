package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.arrow.ArrowField;
import io.rangefold.runtime.arrow.DictionaryValues;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The dictionaries of some of a file's columns, as its messages replace and extend them. */
final class IpcDictionaries {
  private final boolean floorsNanos;
  private final Reservation memory;

  /** By coded field, at any depth. Those within another's values come before it. */
  private final Map<ArrowField, Entry> entries = new LinkedHashMap<>();

  private record Entry(DictionaryValues values, Reservation memory) {}

  IpcDictionaries(List<IpcColumn> columns, boolean floorsNanos, Reservation memory) {
    this.floorsNanos = floorsNanos;
    this.memory = memory;
    columns.forEach(column -> addCoded(column.field()));
  }

  /** For each coded field; empty where it has none yet. */
  Map<ArrowField, DictionaryValues.Snapshot> current() {
    Map<ArrowField, DictionaryValues.Snapshot> current = new HashMap<>();
    entries.forEach((field, entry) -> current.put(field, entry.values.snapshot()));
    return current;
  }

  void apply(OpenFile file, IpcMessage message) throws IOException {
    for (Map.Entry<ArrowField, Entry> coded : entries.entrySet()) {
      ArrowField field = coded.getKey();
      if (Objects.requireNonNull(field.coding()).dictionary() == message.dictionary().id()) {
        if (!message.dictionary().isDelta()) {
          coded.setValue(newEntry(field)).memory.close();
        }
        try (Reservation scratch = memory.child()) {
          IpcBody body = new IpcBody(file, message, this::snapshot, scratch);
          coded.getValue().values.append(body.array(field.uncoded(), IpcColumn.Place.FIRST));
        }
      }
    }
  }

  private DictionaryValues.Snapshot snapshot(ArrowField field) {
    return Objects.requireNonNull(entries.get(field)).values.snapshot();
  }

  private void addCoded(ArrowField field) {
    field.wanted().forEach(this::addCoded);
    if (field.coding() != null) {
      entries.computeIfAbsent(field, this::newEntry);
    }
  }

  private Entry newEntry(ArrowField field) {
    Reservation own = memory.child();
    return new Entry(new DictionaryValues(field, floorsNanos, own), own);
  }
}
