package io.rangefold.jdbc.defaults;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * Lists nothing, under the headings that JDBC prescribes, for the kinds of object that a database
 * never holds.
 */
public interface EmptyListings extends DatabaseMetaData {
  /** A result with no rows and the given column names, which white space separates. */
  ResultSet emptyListing(String columns) throws SQLException;

  @Override
  default ResultSet getProcedures(String catalog, String schemaPattern, String procedureNamePattern)
      throws SQLException {
    return emptyListing(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED_1 RESERVED_2 RESERVED_3 REMARKS
        PROCEDURE_TYPE SPECIFIC_NAME
        """);
  }

  @Override
  default ResultSet getProcedureColumns(
      String catalog, String schemaPattern, String procedureNamePattern, String columnNamePattern)
      throws SQLException {
    return emptyListing(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE DATA_TYPE TYPE_NAME
        PRECISION LENGTH SCALE RADIX NULLABLE REMARKS COLUMN_DEF SQL_DATA_TYPE SQL_DATETIME_SUB
        CHAR_OCTET_LENGTH ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME
        """);
  }

  @Override
  default ResultSet getColumnPrivileges(
      String catalog, String schema, String table, String columnNamePattern) throws SQLException {
    return emptyListing(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE
        """);
  }

  @Override
  default ResultSet getTablePrivileges(
      String catalog, String schemaPattern, String tableNamePattern) throws SQLException {
    return emptyListing(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE
        """);
  }

  @Override
  default ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return emptyListing(
        """
        SCOPE COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE BUFFER_LENGTH DECIMAL_DIGITS
        PSEUDO_COLUMN
        """);
  }

  @Override
  default ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return emptyListing(
        """
        PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM
        FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ UPDATE_RULE DELETE_RULE FK_NAME PK_NAME DEFERRABILITY
        """);
  }

  @Override
  default ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return getImportedKeys(catalog, schema, table);
  }

  @Override
  default ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parentTable,
      String foreignCatalog,
      String foreignSchema,
      String foreignTable)
      throws SQLException {
    return getImportedKeys(foreignCatalog, foreignSchema, foreignTable);
  }

  @Override
  default ResultSet getUDTs(
      String catalog, String schemaPattern, String typeNamePattern, int[] types)
      throws SQLException {
    return emptyListing(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE REMARKS BASE_TYPE
        """);
  }

  @Override
  default ResultSet getSuperTypes(String catalog, String schemaPattern, String typeNamePattern)
      throws SQLException {
    return emptyListing(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME
        """);
  }

  @Override
  default ResultSet getSuperTables(String catalog, String schemaPattern, String tableNamePattern)
      throws SQLException {
    return emptyListing(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME
        """);
  }

  @Override
  default ResultSet getAttributes(
      String catalog, String schemaPattern, String typeNamePattern, String attributeNamePattern)
      throws SQLException {
    return emptyListing(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE ATTR_TYPE_NAME ATTR_SIZE
        DECIMAL_DIGITS NUM_PREC_RADIX NULLABLE REMARKS ATTR_DEF SQL_DATA_TYPE SQL_DATETIME_SUB
        CHAR_OCTET_LENGTH ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE
        SOURCE_DATA_TYPE
        """);
  }

  @Override
  default ResultSet getClientInfoProperties() throws SQLException {
    return emptyListing(
        """
        NAME MAX_LEN DEFAULT_VALUE DESCRIPTION
        """);
  }

  @Override
  default ResultSet getFunctionColumns(
      String catalog, String schemaPattern, String functionNamePattern, String columnNamePattern)
      throws SQLException {
    return emptyListing(
        """
        FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE DATA_TYPE TYPE_NAME
        PRECISION LENGTH SCALE RADIX NULLABLE REMARKS CHAR_OCTET_LENGTH ORDINAL_POSITION
        IS_NULLABLE SPECIFIC_NAME
        """);
  }

  @Override
  default ResultSet getPseudoColumns(
      String catalog, String schemaPattern, String tableNamePattern, String columnNamePattern)
      throws SQLException {
    return emptyListing(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE COLUMN_SIZE DECIMAL_DIGITS
        NUM_PREC_RADIX COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH IS_NULLABLE
        """);
  }
}
