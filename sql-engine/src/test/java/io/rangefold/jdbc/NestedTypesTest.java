package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.Rangefold;
import io.rangefold.TableData;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class NestedTypesTest extends JdbcTest {
  private static final UUID ID = UUID.fromString("f0000000-0000-0000-8000-00000000000a");

  private record Home(String city, int zipCode) {}

  @Test
  void metadataNamesEachTypeAndTheClassOfItsObjects() throws Exception {
    statement.execute(
        """
        CREATE TABLE t (l INT[], s STRUCT(a INT, "b c" TEXT), m MAP(TEXT, DOUBLE), u UUID, j JSON);
        INSERT INTO t VALUES ([1], (1, 'x'), MAP {'k': 1}, '%s', '[1]')"""
            .formatted(ID));
    assertThat(
            rows(
                connection.getMetaData().getColumns(null, null, "t", "%"),
                "DATA_TYPE",
                "TYPE_NAME"))
        .containsExactly(
            Types.ARRAY + "|INTEGER[]",
            Types.STRUCT + "|STRUCT(a INTEGER, \"b c\" VARCHAR)",
            Types.OTHER + "|MAP(VARCHAR, DOUBLE)",
            Types.OTHER + "|UUID",
            Types.OTHER + "|JSON");
    ResultSet row = first("FROM t");
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      assertThat(row.getObject(i)).isInstanceOf(Class.forName(columns.getColumnClassName(i)));
    }
    assertThat(row.getObject("u")).isEqualTo(ID);
    assertThat(row.getObject("j")).isEqualTo("[1]");
    assertThat(row.getString("s")).isEqualTo("{'a': 1, 'b c': x}");
  }

  @Test
  void partsHaveJdbcsClassesAndOutliveTheResult() throws SQLException {
    ResultSet row =
        first("SELECT [{'day': DATE '2026-01-02', 'm': MAP {1::TINYINT: ['a', NULL]}}, NULL] AS l");
    Array list = row.getArray("l");
    row.close();

    assertThat(list.getBaseType()).isEqualTo(Types.STRUCT);
    Struct[] structs = (Struct[]) list.getArray();
    assertThat(structs[1]).isNull();
    assertThat(structs[0].getSQLTypeName()).isEqualTo(list.getBaseTypeName());
    Object[] attributes = structs[0].getAttributes();
    assertThat(attributes[0]).isEqualTo(Date.valueOf("2026-01-02"));
    Array inner = (Array) ((Map<?, ?>) attributes[1]).get(1);
    assertThat((String[]) inner.getArray()).containsExactly("a", null);
  }

  @Test
  void anArrayIsSlicedAndReadAsAResult() throws SQLException {
    Array list = first("SELECT [10, NULL, 30]").getArray(1);
    assertThat((Integer[]) list.getArray(2, 5)).containsExactly(null, 30);
    assertThat((Integer[]) list.getArray(4, 1)).isEmpty();
    assertThat(rows(list.getResultSet())).containsExactly("1|10", "2|null", "3|30");
    assertThat(rows(list.getResultSet(3, 1))).containsExactly("3|30");
    assertFails("07009", () -> list.getArray(0, 1));
    assertFails("HYC00", () -> list.getArray(Map.of("x", String.class)));
    assertThat(first("SELECT NULL::INT[]").getArray(1)).isNull();
  }

  @Test
  void anArrayOfArraysMayNameItsInnermostType() throws SQLException {
    Integer[][] grid = {{1, 2}, null, {}};
    assertThat(connection.createArrayOf("int8", grid)).hasToString("[[1, 2], NULL, []]");
    assertThat(connection.createArrayOf("int8", grid).getBaseTypeName()).isEqualTo("BIGINT[]");
    assertThat(connection.createArrayOf("int8[]", grid).getBaseTypeName()).isEqualTo("BIGINT[]");
  }

  @Test
  void aMapLosesNoEntryToKeysThatJdbcCannotTellApart() throws SQLException {
    ResultSet row = first("SELECT MAP {TIME '01:00:00.000001': 1, TIME '01:00:00.000002': 2} AS m");
    assertThatThrownBy(() -> row.getObject("m")).hasMessageContainingAll("\"m\"", "Two keys");
  }

  @Test
  void getObjectGivesCollectionsArraysAndRecords() throws SQLException {
    ResultSet row =
        first("SELECT [1, 2] l, [[DATE '2026-01-02']] d, {city: 'Oslo', zip_code: 7} s");
    assertThat(row.getObject("l", long[].class)).containsExactly(1, 2);
    assertThat((Object) row.getObject("d", List.class))
        .isEqualTo(List.of(List.of(LocalDate.of(2026, 1, 2))));
    assertThat(row.getObject("s", Home.class)).isEqualTo(new Home("Oslo", 7));
    assertThat((Object) row.getObject("s", Map.class))
        .isEqualTo(Map.of("city", "Oslo", "zip_code", 7));
  }

  @Test
  void aFailedReadNamesTheColumn() throws SQLException {
    ResultSet row = first("SELECT [1, NULL] AS l, 'x' AS word");
    assertThat(assertFails("22002", () -> row.getObject("l", int[].class)).getMessage())
        .contains("\"l\"");
    assertThat(assertFails("42804", () -> row.getInt("l")).getMessage()).contains("\"l\"");
    assertThat(assertFails("42804", () -> row.getArray("word")).getMessage()).contains("\"word\"");
    assertThat(assertFails("22018", () -> row.getLong("word")).getMessage()).contains("\"word\"");
  }

  @Test
  void createdArraysAndStructsAreStoredAndFoundAgain() throws SQLException {
    String type = "STRUCT(city TEXT, zip INT)";
    statement.execute("CREATE TABLE t (ids BIGINT[], homes " + type + "[])");
    Array ids = connection.createArrayOf("int4", new Object[] {1, "2", null});
    Struct home = connection.createStruct(type, new Object[] {"it's, [a]", 7L});
    Array homes = connection.createArrayOf(type, new Object[] {home});
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    insert.setArray(1, ids);
    insert.setObject(2, homes, Types.ARRAY);
    insert.executeUpdate();

    PreparedStatement find =
        connection.prepareStatement(
            "SELECT ids, homes[1].city FROM t WHERE ids = ? AND homes[1] = ?");
    find.setArray(1, first("SELECT ids FROM t").getArray(1));
    find.setObject(2, home);
    assertThat(rows(find.executeQuery())).containsExactly("[1, 2, NULL]|it's, [a]");
  }

  @Test
  void aBareDecimalArrayKeepsItsDigitsAndABadElementIsNamed() throws SQLException {
    Object[] numbers = {new BigDecimal("0.123456789012"), 5};
    assertThat(connection.createArrayOf("numeric", numbers))
        .hasToString("[0.123456789012, 5.000000000000]");
    assertThat(connection.createArrayOf("DECIMAL(3, 1)", numbers)).hasToString("[0.1, 5.0]");
    assertThat(
            assertFails("22018", () -> connection.createArrayOf("INT", new Object[] {1, "x"}))
                .getMessage())
        .contains("element 2");
    assertFails("42601", () -> connection.createArrayOf("INT); DROP TABLE t", numbers));
    assertFails("42804", () -> connection.createStruct("STRUCT(a INT)", numbers));
  }

  @Test
  void aBatchTakesEveryFormOfAListAndOfAStruct() throws SQLException {
    statement.execute("CREATE TABLE t (l DOUBLE[], s STRUCT(city TEXT, zip_code BIGINT))");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    for (Object[] row :
        new Object[][] {
          {new int[] {1}, new Home("a", 1)},
          {List.of(1, 2.5), Map.of("city", "b", "zip_code", 2)},
          {List.of(), Map.of("city", "c")},
          {new String[] {"3"}, "{city: d}"},
          {null, null}
        }) {
      insert.setObject(1, row[0]);
      insert.setObject(2, row[1]);
      insert.addBatch();
    }
    insert.executeBatch();
    assertThat(rows("FROM t"))
        .containsExactly(
            "[1.0]|{'city': a, 'zip_code': 1}",
            "[1.0, 2.5]|{'city': b, 'zip_code': 2}",
            "[]|{'city': c, 'zip_code': NULL}",
            "[3.0]|{'city': d, 'zip_code': NULL}",
            "null|null");
    assertThat(assertFails("42804", () -> insert.setObject(2, Map.of("town", "x"))).getMessage())
        .contains("parameter 2", "town");
  }

  @Test
  void aListParameterIsNeverRoundedToItsPlace() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT [2] = ?");
    for (Object list :
        List.of(List.of(2), List.of(1.5), List.of(2.0), List.of(1L << 40), List.of("2"))) {
      query.setObject(1, list);
      boolean equal = Double.parseDouble(((List<?>) list).get(0).toString()) == 2;
      assertThat(rows(query.executeQuery())).as("%s", list).containsExactly(String.valueOf(equal));
    }
  }

  @Test
  void anyTakesAnArrayParameter() throws SQLException {
    statement.execute(
        "CREATE TABLE t AS SELECT 1::SMALLINT id, '%s' tag, TIMESTAMPTZ '2026-01-02 00:00:00Z' AS seen"
            .formatted(ID));
    Timestamp seen = Timestamp.from(Instant.parse("2026-01-02T00:00:00Z"));
    statement.execute("SET time_zone = 'Asia/Tokyo'");
    assertThat(anyOf("id", connection.createArrayOf("BIGINT", new Object[] {1, 1L << 40})))
        .containsExactly("1");
    assertThat(anyOf("id", List.of(0.9, 1.1))).isEmpty();
    assertThat(anyOf("tag", List.of(ID))).containsExactly("1");
    assertThat(anyOf("seen", List.of("2026-01-02 09:00"))).containsExactly("1");
    assertThat(anyOf("seen", new Timestamp[] {seen})).containsExactly("1");
    assertThat(anyOf("seen", new Timestamp[0])).isEmpty();
  }

  private List<String> anyOf(String column, Object list) throws SQLException {
    PreparedStatement query =
        connection.prepareStatement("SELECT id FROM t WHERE " + column + " = ANY(?)");
    query.setObject(1, list);
    return rows(query.executeQuery());
  }

  @Test
  void aTimestampInAListIsAnInstantWhereItMeetsOne() throws SQLException {
    statement.execute("SET time_zone = 'Asia/Tokyo'; CREATE TABLE t (l TIMESTAMPTZ[])");
    Instant at = Instant.parse("2026-01-02T03:04:05Z");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    insert.setObject(1, Arrays.asList(Timestamp.from(at), null));
    insert.executeUpdate();
    assertThat(first("FROM t").getObject(1, Instant[].class)).containsExactly(at, null);
  }

  @Test
  void aUuidMeetsUuidsAndText() throws SQLException {
    statement.execute(
        "CREATE TABLE t (u UUID, v VARCHAR, n INT); INSERT INTO t VALUES ('%s', '%s', 1)"
            .formatted(ID, ID));
    PreparedStatement find =
        connection.prepareStatement(
            "SELECT u, v FROM t WHERE u = ? AND v = ? AND [v] = ? AND n < ?");
    find.setObject(1, ID);
    find.setObject(2, ID);
    find.setObject(3, List.of(ID));
    find.setObject(4, 1.5);
    ResultSet row = find.executeQuery();
    assertThat(row.next()).isTrue();
    assertThat(row.getObject("v", UUID.class)).isEqualTo(ID);
    assertThat(row.getString("u")).isEqualTo(ID.toString());
  }

  @Test
  void aListThatContainsItselfIsRefused() throws SQLException {
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    loop.add(loop);
    assertFails("54000", () -> connection.prepareStatement("SELECT ?").setObject(1, loop));
  }

  @Test
  void aConnectionUnwrapsToTheJavaApiOnItsOwnSession() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("CREATE TEMPORARY TABLE t (value BIGINT)");
    assertThat(connection.isWrapperFor(Rangefold.class)).isTrue();
    try (Rangefold db = connection.unwrap(Rangefold.class)) {
      db.append("t", TableData.of(Long.class, List.of(1L, 2L)));
    }
    assertThat(rows("FROM t")).containsExactly("1", "2");
    connection.rollback();
    assertFails("42P01", () -> rows("FROM t"));
    connection.close();
    assertFails("08003", () -> connection.unwrap(Rangefold.class));
  }
}
