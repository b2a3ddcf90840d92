package io.rangefold.jdbc;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatabaseMetaDataTest extends JdbcTest {
  private DatabaseMetaData metaData;

  @BeforeEach
  void createTables() throws SQLException {
    statement.execute(
        """
        CREATE TABLE Order_Lines (line INTEGER, id BIGINT, price DECIMAL(9, 2) DEFAULT 0, PRIMARY KEY (line, id));
        CREATE INDEX by_price ON order_lines (price);
        CREATE TEMPORARY TABLE orderXlines (note VARCHAR(5));
        CREATE VIEW prices AS SELECT price FROM order_lines""");
    metaData = connection.getMetaData();
  }

  @Test
  void theTreeLeadsToATableThatCanBeQueried() throws SQLException {
    assertThat(rows(metaData.getCatalogs())).containsExactly(connection.getCatalog());
    assertThat(rows(metaData.getSchemas())).containsExactly("main|rangefold", "temp|rangefold");
    assertThat(rows(metaData.getTables("rangefold", "main", "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("Order_Lines|TABLE", "prices|VIEW");
    assertThat(
            rows(
                metaData.getTables(null, "temp", "%", null),
                "TABLE_SCHEM",
                "TABLE_NAME",
                "TABLE_TYPE"))
        .containsExactly("temp|orderXlines|LOCAL TEMPORARY");
    assertThat(rows("SELECT COUNT(*) FROM \"rangefold\".\"main\".\"Order_Lines\""))
        .containsExactly("0");
  }

  @Test
  void tablesAreFilteredByPatternAndType() throws SQLException {
    assertThat(rows(metaData.getTables(null, null, "ORDER_LINES", null))).hasSize(2);
    assertThat(rows(metaData.getTables(null, null, "order\\_l%", null))).hasSize(1);
    assertThat(rows(metaData.getTables(null, null, "order.*", null))).isEmpty();
    assertThat(rows(metaData.getTables(null, "other", null, null))).isEmpty();
    assertThat(rows(metaData.getTables(null, null, null, new String[] {"VIEW"}))).hasSize(1);
  }

  @Test
  void columnsHaveTheirTypesAndDefaults() throws SQLException {
    assertThat(
            rows(
                metaData.getColumns(null, null, "order\\_lines", null),
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "COLUMN_DEF"))
        .containsExactly(
            "1|line|INTEGER|10|0|NO|null", "2|id|BIGINT|19|0|NO|null", "3|price|DECIMAL|9|2|YES|0");
  }

  @Test
  void keysAndIndexesAreListed() throws SQLException {
    assertThat(rows(metaData.getPrimaryKeys(null, null, "order_lines"), "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("id|2", "line|1");
    assertThat(
            rows(metaData.getBestRowIdentifier(null, null, "order_lines", 0, true), "COLUMN_NAME"))
        .containsExactly("line", "id");
    assertThat(
            rows(
                metaData.getIndexInfo(null, null, "order_lines", false, false),
                "COLUMN_NAME",
                "NON_UNIQUE"))
        .containsExactly("line|false", "id|false", "price|true");
  }

  @Test
  void everyListedTypeCanBeDeclared() throws SQLException {
    for (String type : rows(metaData.getTypeInfo(), "TYPE_NAME")) {
      assertThat(first("SELECT CAST(NULL AS " + type + ")").getMetaData().getColumnTypeName(1))
          .isEqualTo(type);
    }
  }

  @Test
  void noQuestionThatAToolMayAskThrows() throws ReflectiveOperationException, SQLException {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] defaults =
          Arrays.stream(method.getParameterTypes())
              .map(type -> Array.get(Array.newInstance(type, 1), 0))
              .toArray();
      Object answer = method.invoke(metaData, defaults);
      assertThat(answer).as(method.getName()).isNotNull();
      if (answer instanceof ResultSet listing) {
        assertThat(listing.getMetaData().getColumnCount()).as(method.getName()).isPositive();
      }
    }
  }

  @Test
  void whatWorksIsAdmitted() throws SQLException {
    assertThat(metaData.supportsAlterTableWithAddColumn()).isTrue();
    assertThat(metaData.supportsAlterTableWithDropColumn()).isTrue();
    assertThat(metaData.supportsCatalogsInTableDefinitions()).isTrue();
    statement.execute(
        """
        CREATE TABLE rangefold.main.t (a INTEGER);
        ALTER TABLE main.t ADD COLUMN b INTEGER;
        ALTER TABLE main.t DROP COLUMN a;
        CREATE INDEX by_b ON rangefold.main.t (b)""");
    assertThat(metaData.supportsConvert(Types.VARCHAR, Types.DATE)).isTrue();
    assertThat(metaData.supportsConvert(Types.DATE, Types.INTEGER)).isFalse();
    assertThat(rows(metaData.getFunctions(null, null, "to\\_char"), "FUNCTION_NAME"))
        .containsExactly("to_char");
    assertThat(rows(metaData.getFunctions(null, null, null), "FUNCTION_NAME"))
        .contains("coalesce", "sum", "row_number")
        .doesNotContain("||", "whole_date_part", "add_nanoseconds", "strptime_matches");
  }

  @Test
  void everyListedFunctionCanBeCalledInAnEscape() throws SQLException {
    Map<String, String> calls = new HashMap<>();
    Map.ofEntries(
            entry(
                "",
                "PI CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURDATE CURTIME NOW DATABASE USER"),
            entry(
                "1", "ABS ACOS ASIN ATAN CEILING COS COT DEGREES EXP FLOOR LOG LOG10 RADIANS RAND"),
            entry("65", "SIGN SIN SQRT TAN CHAR SPACE"),
            entry("2, 1", "ATAN2 MOD POWER ROUND TRUNCATE IFNULL"),
            entry(
                "'a'",
                "ASCII CHAR_LENGTH CHARACTER_LENGTH LCASE LENGTH LTRIM OCTET_LENGTH RTRIM SOUNDEX UCASE"),
            entry("'a', 'b'", "CONCAT DIFFERENCE LOCATE"),
            entry("'a', 1", "LEFT RIGHT REPEAT"),
            entry("'a', 1, 1", "SUBSTRING"),
            entry("'a', 1, 1, 'b'", "INSERT"),
            entry("'a', 'b', 'c'", "REPLACE"),
            entry("'a' IN 'b'", "POSITION"),
            entry(
                "now()",
                "DAYNAME DAYOFMONTH DAYOFWEEK DAYOFYEAR HOUR MINUTE MONTH MONTHNAME QUARTER SECOND WEEK YEAR"),
            entry("DAY FROM now()", "EXTRACT"),
            entry("SQL_TSI_QUARTER, 1, now()", "TIMESTAMPADD"),
            entry("SQL_TSI_WEEK, now(), now()", "TIMESTAMPDIFF"))
        .forEach(
            (arguments, names) ->
                List.of(names.split(" ")).forEach(name -> calls.put(name, arguments)));
    String listed =
        String.join(
            ",",
            metaData.getNumericFunctions(),
            metaData.getStringFunctions(),
            metaData.getSystemFunctions(),
            metaData.getTimeDateFunctions());

    assertThat(listed.split(",")).containsExactlyInAnyOrderElementsOf(calls.keySet());
    for (Map.Entry<String, String> call : calls.entrySet()) {
      String sql = "SELECT {fn %s(%s)}".formatted(call.getKey(), call.getValue());
      assertThat(first(sql).getObject(1)).as(sql).isNotNull();
    }
  }
}
