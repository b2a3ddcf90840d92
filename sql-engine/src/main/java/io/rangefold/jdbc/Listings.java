package io.rangefold.jdbc;

import static io.rangefold.engine.Product.CATALOG;
import static java.util.Comparator.comparing;

import io.rangefold.engine.catalog.Index;
import io.rangefold.engine.catalog.TableInfo;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes tables and types in the columns and order that {@link DatabaseMetaData} prescribes. */
final class Listings {
  private static final int RADIX = 10;

  private Listings() {}

  static String typeName(TableInfo.Kind kind) {
    return switch (kind) {
      case TABLE -> "TABLE";
      case TEMPORARY -> "LOCAL TEMPORARY";
      case VIEW -> "VIEW";
      case REGISTERED -> "FOREIGN TABLE";
    };
  }

  static Listing tableTypes() {
    Listing listing = new Listing("TABLE_TYPE");
    Arrays.stream(TableInfo.Kind.values()).map(Listings::typeName).sorted().forEach(listing::add);
    return listing;
  }

  static Listing tables(List<TableInfo> tables, Predicate<String> types) {
    Listing listing =
        new Listing(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION""");
    tables.stream()
        .filter(table -> types.test(typeName(table.kind())))
        .sorted(comparing(table -> typeName(table.kind())))
        .forEach(
            table -> listing.add(CATALOG, table.schema(), table.name(), typeName(table.kind())));
    return listing;
  }

  static Listing columns(List<TableInfo> tables, Predicate<String> names) {
    Listing listing =
        new Listing(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME
            COLUMN_SIZE:INTEGER BUFFER_LENGTH:INTEGER DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER
            NULLABLE:INTEGER REMARKS COLUMN_DEF SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER
            CHAR_OCTET_LENGTH:INTEGER ORDINAL_POSITION:INTEGER IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA
            SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT IS_AUTOINCREMENT IS_GENERATEDCOLUMN""");
    for (TableInfo table : tables) {
      for (int place = 0; place < table.fields().size(); place++) {
        if (names.test(table.fields().get(place).name())) {
          addColumn(listing, table, place);
        }
      }
    }
    return listing;
  }

  private static void addColumn(Listing listing, TableInfo table, int place) {
    Field field = table.fields().get(place);
    JdbcType type = JdbcType.of(field.type());
    listing
        .add(
            CATALOG,
            table.schema(),
            table.name(),
            field.name(),
            type.code(),
            type.name(),
            type.precision())
        .with("DECIMAL_DIGITS", type.scale())
        .with("NUM_PREC_RADIX", RADIX)
        .with(
            "NULLABLE",
            field.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls)
        .with("COLUMN_DEF", table.defaultOf(place))
        .with("ORDINAL_POSITION", place + 1)
        .with("IS_NULLABLE", field.nullable() ? "YES" : "NO")
        .with("IS_AUTOINCREMENT", table.identityOf(place) == null ? "NO" : "YES")
        .with("IS_GENERATEDCOLUMN", "NO");
  }

  static Listing primaryKeys(List<TableInfo> tables) {
    Listing listing =
        new Listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:SMALLINT PK_NAME");
    keyColumns(tables)
        .filter(KeyColumn::isPrimary)
        .sorted(comparing(KeyColumn::name))
        .forEach(
            key ->
                listing.add(
                    CATALOG,
                    key.table.schema(),
                    key.table.name(),
                    key.name(),
                    key.number(),
                    key.index.name()));
    return listing;
  }

  /** The columns of the primary key. */
  static Listing rowIdentifier(List<TableInfo> tables) {
    Listing listing =
        new Listing(
            """
            SCOPE:SMALLINT COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME COLUMN_SIZE:INTEGER
            BUFFER_LENGTH:INTEGER DECIMAL_DIGITS:SMALLINT PSEUDO_COLUMN:SMALLINT""");
    for (KeyColumn key : keyColumns(tables).filter(KeyColumn::isPrimary).toList()) {
      JdbcType type = JdbcType.of(key.field().type());
      listing
          .add(
              (short) DatabaseMetaData.bestRowSession,
              key.name(),
              type.code(),
              type.name(),
              type.precision())
          .with("DECIMAL_DIGITS", (short) type.scale())
          .with("PSEUDO_COLUMN", (short) DatabaseMetaData.bestRowNotPseudo);
    }
    return listing;
  }

  static Listing indexes(List<TableInfo> tables, boolean onlyUnique) {
    Listing listing =
        new Listing(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:BOOLEAN INDEX_QUALIFIER INDEX_NAME
            TYPE:SMALLINT ORDINAL_POSITION:SMALLINT COLUMN_NAME ASC_OR_DESC CARDINALITY:BIGINT
            PAGES:BIGINT FILTER_CONDITION""");
    keyColumns(tables)
        .filter(key -> key.index.isUnique() || !onlyUnique)
        .sorted(
            comparing((KeyColumn key) -> !key.index.isUnique())
                .thenComparing(key -> key.index.name()))
        .forEach(
            key ->
                listing
                    .add(CATALOG, key.table.schema(), key.table.name(), !key.index.isUnique())
                    .with("INDEX_NAME", key.index.name())
                    .with("TYPE", DatabaseMetaData.tableIndexOther)
                    .with("ORDINAL_POSITION", key.number())
                    .with("COLUMN_NAME", key.name()));
    return listing;
  }

  private record KeyColumn(TableInfo table, Index index, int place) {
    Field field() {
      return table.fields().get(index.columns().get(place));
    }

    boolean isPrimary() {
      return index.kind() == Index.Kind.PRIMARY_KEY;
    }

    String name() {
      return field().name();
    }

    short number() {
      return (short) (place + 1);
    }
  }

  private static Stream<KeyColumn> keyColumns(List<TableInfo> tables) {
    Stream.Builder<KeyColumn> columns = Stream.builder();
    for (TableInfo table : tables) {
      for (Index index : table.indexes()) {
        for (int place = 0; place < index.columns().size(); place++) {
          columns.add(new KeyColumn(table, index, place));
        }
      }
    }
    return columns.build();
  }

  static Listing types() {
    Listing listing =
        new Listing(
            """
            TYPE_NAME DATA_TYPE:INTEGER PRECISION:INTEGER LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS
            NULLABLE:SMALLINT CASE_SENSITIVE:BOOLEAN SEARCHABLE:SMALLINT UNSIGNED_ATTRIBUTE:BOOLEAN
            FIXED_PREC_SCALE:BOOLEAN AUTO_INCREMENT:BOOLEAN LOCAL_TYPE_NAME MINIMUM_SCALE:SMALLINT
            MAXIMUM_SCALE:SMALLINT SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER
            NUM_PREC_RADIX:INTEGER""");
    DataType widestDecimal = DataType.decimal(DataType.MAX_DIGITS, DataType.MAX_DIGITS);
    // A nested kind is no type until it has parts.
    Arrays.stream(TypeKind.values())
        .filter(kind -> !kind.isNested())
        .map(kind -> JdbcType.of(kind == TypeKind.DECIMAL ? widestDecimal : DataType.of(kind)))
        .sorted(comparing(JdbcType::code))
        .forEach(type -> addType(listing, type));
    return listing;
  }

  private static void addType(Listing listing, JdbcType type) {
    String prefix = literalPrefix(type);
    boolean text = type.kind() == TypeKind.VARCHAR;
    listing
        .add(type.name(), type.code(), type.precision(), prefix, prefix == null ? null : "'")
        .with(
            "CREATE_PARAMS",
            text ? "length" : type.kind() == TypeKind.DECIMAL ? "precision,scale" : null)
        .with("NULLABLE", (short) DatabaseMetaData.typeNullable)
        .with("CASE_SENSITIVE", text)
        .with(
            "SEARCHABLE",
            (short) (text ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic))
        .with("UNSIGNED_ATTRIBUTE", false)
        .with("FIXED_PREC_SCALE", false)
        .with("AUTO_INCREMENT", false)
        .with("MINIMUM_SCALE", (short) 0)
        .with("MAXIMUM_SCALE", (short) type.scale())
        .with("NUM_PREC_RADIX", RADIX);
  }

  private static @Nullable String literalPrefix(JdbcType type) {
    return switch (type.kind()) {
      case VARCHAR -> "'";
      case VARBINARY -> "X'";
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL, UUID, JSON ->
          type.name() + " '";
      default -> null;
    };
  }
}
