package io.rangefold.engine.catalog;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one connection sees at one moment. A temporary name hides a shared one. */
public record Snapshot(Catalog shared, Catalog temporary) {
  public @Nullable Entry find(String name) {
    Entry entry = temporary.find(name);
    return entry != null ? entry : shared.find(name);
  }

  /** The entry, which must exist. */
  public Entry entry(String name) {
    Entry entry = find(name);
    if (entry == null) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_TABLE,
          "Table \"%s\" does not exist%s".formatted(name, NearMatch.hint(name, names())));
    }
    return entry;
  }

  /** The stored table, which must exist. */
  public StoredTable table(String name) {
    Entry entry = entry(name);
    if (entry instanceof StoredTable table) {
      return table;
    }
    throw new RangefoldException(
        ErrorCode.WRONG_OBJECT_KIND,
        "\"%s\" is %s, not a table that SQL can change".formatted(name, entry.kind()));
  }

  public boolean isTemporary(String name) {
    return temporary.find(name) != null;
  }

  public Catalog catalog(boolean isTemporary) {
    return isTemporary ? temporary : shared;
  }

  /** A snapshot in which a name of one of the catalogs means this entry, or nothing if null. */
  public Snapshot with(boolean isTemporary, String name, @Nullable Entry entry) {
    return isTemporary
        ? new Snapshot(shared, temporary.with(name, entry))
        : new Snapshot(shared.with(name, entry), temporary);
  }

  /** A snapshot with another entry, or none, in the place of the one that the name means now. */
  public Snapshot replace(String name, @Nullable Entry entry) {
    return with(isTemporary(name), name, entry);
  }

  /** The entries that names reach, in the order of their names. */
  public List<Entry> entries() {
    return Stream.concat(
            temporary.entries().stream(),
            shared.entries().stream().filter(entry -> !isTemporary(entry.name())))
        .sorted(Comparator.comparing(entry -> Catalog.fold(entry.name())))
        .toList();
  }

  public List<String> names() {
    return entries().stream().map(Entry::name).toList();
  }

  public List<TableInfo> tables() {
    return entries().stream().map(entry -> TableInfo.of(entry, isTemporary(entry.name()))).toList();
  }
}
