package io.rangefold.engine.catalog;

import io.rangefold.engine.Product;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one connection sees at one moment.
 *
 * @param path the schemas in which an unqualified name is looked for, after the temporary one and
 *     before the main one. The first is the current schema.
 */
public record Snapshot(Catalog shared, Catalog temporary, List<String> path) {

  /** The name with the schema in which it is found, or else would be created. */
  public TableName qualify(TableName name) {
    if (name.isQualified()) {
      return name;
    }
    for (String schema : searchedSchemas()) {
      if (lookUp(name.orIn(schema)) != null) {
        return name.orIn(schema);
      }
    }
    return place(name);
  }

  /** Where an unqualified name is looked for, in order. */
  public List<String> searchedSchemas() {
    List<String> all = new ArrayList<>(path);
    all.add(0, Product.TEMPORARY_SCHEMA);
    all.add(Product.SCHEMA);
    return all;
  }

  /** The name with the schema in which CREATE puts it. */
  public TableName place(TableName name) {
    return name.orIn(currentSchema());
  }

  public String currentSchema() {
    return path.get(0);
  }

  /**
   * Reads a name that an application gives as text. It is a table's whole name, unless it begins
   * with a schema's.
   */
  public TableName parse(String text) {
    TableName whole = TableName.unqualified(text);
    TableName split = TableName.of(List.of(text.split("\\.", -1)));
    return find(whole) == null && shared.hasSchema(split.schema()) ? split : whole;
  }

  public boolean isTemporary(TableName name) {
    return qualify(name).isTemporary();
  }

  public @Nullable Entry find(TableName name) {
    return lookUp(qualify(name));
  }

  private @Nullable Entry lookUp(TableName qualified) {
    return (qualified.isTemporary() ? temporary : shared).find(qualified);
  }

  /** The name of a schema, which must exist, in the case in which it was created. */
  public String checkSchema(String name) {
    if (!shared.hasSchema(name)) {
      throw new RangefoldException(
          ErrorCode.UNKNOWN_SCHEMA,
          "Schema \"%s\" does not exist%s".formatted(name, NearMatch.hint(name, schemas())));
    }
    return shared.schemaName(name);
  }

  /** A snapshot with a schema, or without it if the entry is null. */
  public Snapshot withSchema(String name, @Nullable Schema entry) {
    return new Snapshot(shared.with(Schema.key(name), entry), temporary, path);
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
    TableName qualified = qualify(name);
    return qualified.isTemporary()
        ? new Snapshot(shared, temporary.with(qualified, entry), path)
        : new Snapshot(shared.with(qualified, entry), temporary, path);
  }

  /** The qualified names of all tables and views, in no order. */
  public Stream<TableName> qualifiedNames() {
    return Stream.concat(temporary.names(), shared.names());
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

  /** The shared schemas, in order. */
  public List<String> schemas() {
    Stream<String> created =
        shared.entries().stream().filter(Schema.class::isInstance).map(Entry::name);
    return Stream.concat(Stream.of(Product.SCHEMA), created)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  /** The tables and views of all schemas, in the order of their names. */
  public List<TableInfo> tables() {
    return sortedNames().map(name -> TableInfo.of(entry(name), name.schema())).toList();
  }

  private Stream<TableName> sortedNames() {
    return qualifiedNames()
        .sorted(
            Comparator.comparing((TableName name) -> Catalog.fold(name.name()))
                .thenComparing(name -> !name.isTemporary())
                .thenComparing(TableName::schema));
  }
}
