package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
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
    assertThat(rows(metaData.getSchemas())).containsExactly("main|rangefold");
    assertThat(rows(metaData.getTables("rangefold", "main", "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("orderXlines|LOCAL TEMPORARY", "Order_Lines|TABLE", "prices|VIEW");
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
}
