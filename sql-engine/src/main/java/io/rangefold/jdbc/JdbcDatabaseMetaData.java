package io.rangefold.jdbc;

import static io.rangefold.engine.Product.CATALOG;
import static io.rangefold.engine.Product.SCHEMA;
import static io.rangefold.jdbc.NamePattern.exactly;
import static io.rangefold.jdbc.NamePattern.like;
import static java.util.Comparator.comparing;

import io.rangefold.engine.Product;
import io.rangefold.engine.catalog.TableInfo;
import io.rangefold.engine.function.Castability;
import io.rangefold.jdbc.defaults.Conventions;
import io.rangefold.jdbc.defaults.EmptyListings;
import io.rangefold.jdbc.defaults.SelfWrapper;
import io.rangefold.jdbc.defaults.SupportedFeatures;
import io.rangefold.runtime.type.DataType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a connection's database holds. There is one catalog. */
final class JdbcDatabaseMetaData
    implements SupportedFeatures, Conventions, EmptyListings, SelfWrapper {
  private final JdbcConnection connection;
  private final String url;

  JdbcDatabaseMetaData(JdbcConnection connection, String url) {
    this.connection = connection;
    this.url = url;
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return open(new Listing("TABLE_CAT").add(CATALOG));
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern)
      throws SQLException {
    Listing listing = new Listing("TABLE_SCHEM TABLE_CATALOG");
    Stream.concat(
            SqlExceptions.call(connection.session()::schemas).stream(),
            Stream.of(Product.TEMPORARY_SCHEMA))
        .sorted()
        .filter(schemas(catalog, schemaPattern))
        .forEach(schema -> listing.add(schema, CATALOG));
    return open(listing);
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return open(Listings.tableTypes());
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      String @Nullable [] types)
      throws SQLException {
    return open(
        Listings.tables(
            tables(catalog, schemaPattern, like(tablePattern)),
            type -> types == null || Arrays.stream(types).anyMatch(type::equalsIgnoreCase)));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern)
      throws SQLException {
    return open(
        Listings.columns(tables(catalog, schemaPattern, like(tablePattern)), like(columnPattern)));
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return open(Listings.primaryKeys(tables(catalog, schema, exactly(table))));
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return open(Listings.indexes(tables(catalog, schema, exactly(table)), unique));
  }

  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      int scope,
      boolean nullable)
      throws SQLException {
    return open(Listings.rowIdentifier(tables(catalog, schema, exactly(table))));
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schemaPattern, @Nullable String namePattern)
      throws SQLException {
    Listing listing =
        new Listing(
            "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:SMALLINT SPECIFIC_NAME");
    if (schemas(catalog, schemaPattern).test(SCHEMA)) {
      connection.session().database().functionNames().stream()
          .filter(like(namePattern))
          .forEach(name -> listing.add(CATALOG, SCHEMA, name, null, (short) functionNoTable, name));
    }
    return open(listing);
  }

  @Override
  public boolean supportsConvert(int fromType, int toType) {
    DataType from = TargetTypes.of(fromType);
    DataType to = TargetTypes.of(toType);
    return from != null && to != null && Castability.canCast(from, to);
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return open(Listings.types());
  }

  @Override
  public ResultSet emptyListing(String columns) throws SQLException {
    return open(new Listing(columns));
  }

  private List<TableInfo> tables(
      @Nullable String catalog, @Nullable String schemaPattern, Predicate<String> names)
      throws SQLException {
    Predicate<String> schemas = schemas(catalog, schemaPattern);
    return SqlExceptions.call(connection.session()::tables).stream()
        .filter(table -> schemas.test(table.schema()) && names.test(table.name()))
        .sorted(comparing(TableInfo::schema).thenComparing(TableInfo::name))
        .toList();
  }

  private static Predicate<String> schemas(@Nullable String catalog, @Nullable String pattern) {
    return exactly(catalog).test(CATALOG) ? like(pattern) : schema -> false;
  }

  private ResultSet open(Listing listing) throws SQLException {
    return listing.toResultSet(new JdbcStatement(connection));
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return url;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public String getDatabaseProductName() {
    return "Rangefold";
  }

  @Override
  public String getDatabaseProductVersion() {
    return Product.VERSION;
  }

  @Override
  public int getDatabaseMajorVersion() {
    return Product.MAJOR_VERSION;
  }

  @Override
  public int getDatabaseMinorVersion() {
    return Product.MINOR_VERSION;
  }

  @Override
  public String getDriverName() {
    return "Rangefold JDBC driver";
  }

  @Override
  public String getDriverVersion() {
    return Product.VERSION;
  }

  @Override
  public int getDriverMajorVersion() {
    return Product.MAJOR_VERSION;
  }

  @Override
  public int getDriverMinorVersion() {
    return Product.MINOR_VERSION;
  }
}
