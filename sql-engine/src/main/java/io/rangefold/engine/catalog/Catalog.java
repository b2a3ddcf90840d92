package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.TableName;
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

/** Entries by qualified name, without regard to case. Immutable. */
public final class Catalog {
  public static final Catalog EMPTY = new Catalog(Map.of());

  private final Map<TableName, Entry> entries;

  private Catalog(Map<TableName, Entry> entries) {
    this.entries = entries;
  }

  /** The form in which names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public @Nullable Entry find(TableName name) {
    return entries.get(name.folded());
  }

  public boolean hasSchema(String name) {
    return Schema.isBuiltIn(name) || find(Schema.key(name)) != null;
  }

  /** The qualified names of all tables and views, in the case in which they were created. */
  Stream<TableName> names() {
    return entries.entrySet().stream()
        .filter(each -> each.getKey().isQualified() && !(each.getValue() instanceof Macro))
        .map(each -> new TableName(schemaName(each.getKey().schema()), each.getValue().name()));
  }

  /** A schema's name in the case in which it was created. */
  String schemaName(String written) {
    Entry schema = find(Schema.key(written));
    return schema == null ? written : schema.name();
  }

  /** The names, folded, of what a schema holds. */
  public Stream<TableName> membersOf(String schema) {
    String folded = fold(schema);
    return entries.keySet().stream().filter(name -> name.schema().equals(folded));
  }

  /** Refuses a commit that met the dropping of a schema, and would leave an entry outside any. */
  public void checkSchemasOf(Collection<TableName> changed) {
    for (TableName name : changed) {
      String schema = name.isQualified() ? name.schema() : name.name();
      if (!hasSchema(schema) && membersOf(schema).findAny().isPresent()) {
        throw conflict(Schema.key(schema), null);
      }
    }
  }

  public Collection<Entry> entries() {
    return entries.values();
  }

  /** A catalog in which the name means this entry, or nothing if it is null. */
  public Catalog with(TableName name, @Nullable Entry entry) {
    Map<TableName, Entry> changed = new HashMap<>(entries);
    changed.compute(name.folded(), (key, old) -> entry);
    return new Catalog(changed);
  }

  /** The names, folded, that mean something else here than in an earlier catalog. */
  public List<TableName> changesSince(Catalog earlier) {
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
  public @Nullable Entry merge(Query query, TableName name, Catalog base, Catalog mine) {
    if (find(name) == base.find(name)) {
      return mine.find(name);
    }
    if (base.find(name) instanceof StoredTable old
        && mine.find(name) instanceof StoredTable ours
        && find(name) instanceof StoredTable theirs
        && ours.isDefinedAs(theirs)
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

  private static RangefoldException conflict(TableName name, @Nullable Throwable cause) {
    return new RangefoldException(
        ErrorCode.WRITE_CONFLICT,
        "Write conflict: another connection changed \"%s\" after this transaction began, so it was rolled back; run it again"
            .formatted(name.schema().equals(Product.SCHEMA) ? name.name() : name),
        cause);
  }
}
