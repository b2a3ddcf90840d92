package io.rangefold.engine.catalog;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entries by name, without regard to case. Immutable. */
public final class Catalog {
  public static final Catalog EMPTY = new Catalog(Map.of());

  private final Map<String, Entry> entries;

  private Catalog(Map<String, Entry> entries) {
    this.entries = entries;
  }

  /** The form in which names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public @Nullable Entry find(String name) {
    return entries.get(fold(name));
  }

  public Collection<Entry> entries() {
    return entries.values();
  }

  /** A catalog in which the name means this entry, or nothing if it is null. */
  public Catalog with(String name, @Nullable Entry entry) {
    Map<String, Entry> changed = new HashMap<>(entries);
    changed.compute(fold(name), (key, old) -> entry);
    return new Catalog(changed);
  }

  /** The names, folded, that mean something else here than in an earlier catalog. */
  public List<String> changesSince(Catalog earlier) {
    if (this == earlier) {
      return List.of();
    }
    return Stream.concat(
            entries.keySet().stream().filter(name -> find(name) != earlier.find(name)),
            earlier.entries.keySet().stream().filter(name -> !entries.containsKey(name)))
        .toList();
  }

  /** The tables that some catalogs keep in memory. */
  public static List<StoredTable> tablesOf(Catalog... catalogs) {
    return StoredTable.among(Stream.of(catalogs).flatMap(catalog -> catalog.entries().stream()));
  }

  /**
   * What a name means once a transaction that turned {@code base} into {@code mine} is applied to
   * this catalog. Two changes to one table are both kept if either only appended rows.
   *
   * @throws RangefoldException a write conflict, otherwise
   */
  public @Nullable Entry merge(Query query, String name, Catalog base, Catalog mine) {
    if (find(name) == base.find(name)) {
      return mine.find(name);
    }
    if (base.find(name) instanceof StoredTable old
        && mine.find(name) instanceof StoredTable ours
        && find(name) instanceof StoredTable theirs
        && ours.schema().equals(theirs.schema())
        && (ours.extendsOnly(old) || theirs.extendsOnly(old))) {
      StoredTable appended = ours.extendsOnly(old) ? ours : theirs;
      try {
        return (appended == ours ? theirs : ours)
            .append(query, appended.data().rowsFrom(query, old.data().rows()));
      } catch (RangefoldException failure) {
        throw failure.code() == ErrorCode.UNIQUE_VIOLATION ? conflict(name, failure) : failure;
      }
    }
    throw conflict(name, null);
  }

  private static RangefoldException conflict(String name, @Nullable Throwable cause) {
    return new RangefoldException(
        ErrorCode.WRITE_CONFLICT,
        "Write conflict: another connection changed \"%s\" after this transaction began, so it was rolled back; run it again"
            .formatted(name),
        cause);
  }
}
