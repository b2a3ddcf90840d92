package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.syntax.TableName.Schema;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one connection sees at one moment. A temporary name hides a shared one, unless a schema
 * is given.
 */
public record Snapshot(Catalog shared, Catalog temporary) {
  /** The name with the schema in which it is looked up. */
  public TableName qualify(TableName name) {
    return name.orIn(temporary.find(name.name()) != null ? Schema.TEMP : Schema.MAIN);
  }

  /**
   * Reads a name that an application gives as text. It is a table's whole name, or else may have a
   * prefix.
   */
  public TableName parse(String text) {
    TableName whole = TableName.unqualified(text);
    return find(whole) != null ? whole : TableName.of(List.of(text.split("\\.", -1)));
  }

  public boolean isTemporary(TableName name) {
    return qualify(name).schema() == Schema.TEMP;
  }

  public @Nullable Entry find(TableName name) {
    return (isTemporary(name) ? temporary : shared).find(name.name());
  }

  /** The entry, which must exist. */
  public Entry entry(TableName name) {
    Entry entry = find(name);
    if (entry == null) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_TABLE,
          "Table \"%s\" does not exist%s"
              .formatted(name, NearMatch.hint(name.toString(), namesLike(name))));
    }
    return entry;
  }

  /** The stored table, which must exist. */
  public StoredTable table(TableName name) {
    Entry entry = entry(name);
    if (entry instanceof StoredTable table) {
      return table;
    }
    throw new RangefoldException(
        ErrorCode.WRONG_OBJECT_KIND,
        "\"%s\" is %s, not a table that SQL can change".formatted(name, entry.kind()));
  }

  /** A snapshot with another entry, or none, in the place that the name means now. */
  public Snapshot replace(TableName name, @Nullable Entry entry) {
    return isTemporary(name)
        ? new Snapshot(shared, temporary.with(name.name(), entry))
        : new Snapshot(shared.with(name.name(), entry), temporary);
  }

  /** The qualified names of all entries: the temporary ones first, and otherwise in no order. */
  public Stream<TableName> qualifiedNames() {
    return Stream.concat(
        temporary.entries().stream().map(entry -> new TableName(Schema.TEMP, entry.name())),
        shared.entries().stream().map(entry -> new TableName(Schema.MAIN, entry.name())));
  }

  /** The names that need no prefix, in order. */
  public List<String> names() {
    return sortedNames()
        .filter(name -> qualify(TableName.unqualified(name.name())).equals(name))
        .map(TableName::name)
        .toList();
  }

  /** The names from which an error suggests one, with a prefix if the unknown name has one. */
  public List<String> namesLike(TableName unknown) {
    return unknown.isQualified() ? sortedNames().map(TableName::toString).toList() : names();
  }

  /** As in PostgreSQL, the temporary schema is listed only while it is in use. */
  List<String> schemas() {
    return temporary.entries().isEmpty()
        ? List.of(Product.SCHEMA)
        : List.of(Product.SCHEMA, Product.TEMPORARY_SCHEMA);
  }

  /** The tables and views of both schemas, in the order of their names. */
  public List<TableInfo> tables() {
    return sortedNames().map(name -> TableInfo.of(entry(name), isTemporary(name))).toList();
  }

  private Stream<TableName> sortedNames() {
    return qualifiedNames().sorted(Comparator.comparing(name -> Catalog.fold(name.name())));
  }
}
