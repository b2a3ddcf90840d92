package io.rangefold.jdbc;

import static io.rangefold.engine.Product.CATALOG;
import static io.rangefold.engine.Product.SCHEMA;
import static io.rangefold.jdbc.NamePattern.exactly;
import static io.rangefold.jdbc.NamePattern.like;
import static java.util.Comparator.comparing;

import io.rangefold.engine.Product;
import io.rangefold.engine.catalog.TableInfo;
import io.rangefold.jdbc.defaults.Conventions;
import io.rangefold.jdbc.defaults.EmptyListings;
import io.rangefold.jdbc.defaults.SelfWrapper;
import io.rangefold.jdbc.defaults.SupportedFeatures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a connection's database holds. There is one catalog, with one schema. */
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
    return open(isOurs(catalog, schemaPattern) ? listing.add(SCHEMA, CATALOG) : listing);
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
    if (!isOurs(catalog, schemaPattern)) {
      return List.of();
    }
    return SqlErrors.call(connection.session()::tables).stream()
        .filter(table -> names.test(table.name()))
        .sorted(comparing(TableInfo::name))
        .toList();
  }

  private static boolean isOurs(@Nullable String catalog, @Nullable String schemaPattern) {
    return exactly(catalog).test(CATALOG) && like(schemaPattern).test(SCHEMA);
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
