package io.rangefold.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CurrentSchemaTest {
  private Connection one;
  private Connection other;

  @BeforeEach
  void connect() throws SQLException {
    one = DriverManager.getConnection("jdbc:rangefold:current_schema");
    other = DriverManager.getConnection("jdbc:rangefold:current_schema");
    run(
        one,
        "CREATE SCHEMA s; CREATE TABLE t AS SELECT 'm' AS a; CREATE TABLE s.t AS SELECT 's' AS a");
  }

  @AfterEach
  void shutDown() throws SQLException {
    run(other, "SHUTDOWN");
  }

  @Test
  void preparedStatementFollowsItsOwnConnectionsSchema() throws SQLException {
    PreparedStatement query = one.prepareStatement("SELECT a FROM t");
    one.setSchema("S");
    assertThat(one.getSchema()).isEqualTo("s");
    assertThat(values(query.executeQuery(), "a")).containsExactly("s");
    assertThat(values(other.prepareStatement("SELECT a FROM t").executeQuery(), "a"))
        .containsExactly("m");
    assertThatThrownBy(() -> one.setSchema("missing"))
        .hasFieldOrPropertyWithValue("SQLState", "3F000");
  }

  @Test
  void metadataListsEachSchema() throws SQLException {
    assertThat(values(one.getMetaData().getSchemas(), "TABLE_SCHEM"))
        .containsExactly("main", "s", "temp");
    assertThat(values(one.getMetaData().getTables(null, "s", "t", null), "TABLE_SCHEM"))
        .containsExactly("s");
  }

  @Test
  void tableCannotBeCommittedToASchemaThatWasDropped() throws SQLException {
    run(one, "BEGIN; CREATE TABLE s.u (a INTEGER)");
    run(other, "DROP SCHEMA s CASCADE");
    assertThatThrownBy(() -> run(one, "COMMIT")).hasFieldOrPropertyWithValue("SQLState", "40001");
  }

  @Test
  void schemaCannotBeDroppedPastATableThatItHasNotSeen() throws SQLException {
    run(one, "BEGIN; DROP SCHEMA s CASCADE");
    run(other, "CREATE TABLE s.u (a INTEGER)");
    assertThatThrownBy(() -> run(one, "COMMIT")).hasFieldOrPropertyWithValue("SQLState", "40001");
    assertThat(values(one.getMetaData().getTables(null, "s", null, null), "TABLE_NAME"))
        .containsExactly("t", "u");
  }

  private static void run(Connection connection, String sql) throws SQLException {
    connection.createStatement().execute(sql);
  }

  private static List<String> values(ResultSet rows, String column) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(column));
    }
    return values;
  }
}
