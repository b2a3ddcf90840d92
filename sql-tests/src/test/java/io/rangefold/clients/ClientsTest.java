package io.rangefold.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.rangefold.jdbc.RangefoldDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** Drives the driver through the libraries and tools that people use it with. */
class ClientsTest {
  private static final String URL = "jdbc:rangefold:clients";
  private static final LocalDateTime NOON = LocalDateTime.parse("2026-01-02T12:00:00.000001");

  private HikariDataSource pool;
  private JdbcTemplate jdbc;

  record Trade(int id, String sym, BigDecimal price, LocalDateTime ts) {}

  @BeforeEach
  void openPool() {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(URL);
    config.setMaximumPoolSize(4);
    pool = new HikariDataSource(config);
    jdbc = new JdbcTemplate(pool);
    jdbc.execute(
        "CREATE TABLE trades (id INTEGER PRIMARY KEY, sym VARCHAR, price DECIMAL(9, 2), ts TIMESTAMP)");
  }

  @AfterEach
  void shutDown() {
    pool.close();
    new JdbcTemplate(new RangefoldDataSource(URL)).execute("SHUTDOWN");
  }

  private void insert(int id) {
    jdbc.update("INSERT INTO trades VALUES (?, ?, ?, ?)", id, "ACME", new BigDecimal("1.50"), NOON);
  }

  private List<Integer> ids() {
    return jdbc.queryForList("SELECT id FROM trades ORDER BY id", Integer.class);
  }

  @Test
  void hikariSharesOneDatabaseAmongThreads() {
    IntStream.range(0, 200).parallel().forEach(this::insert);
    assertThat(ids()).isEqualTo(IntStream.range(0, 200).boxed().toList());
  }

  @Test
  void hikariKeepsAConnectionAfterARefusalAndRollsBackWhatWasLeftOpen() throws SQLException {
    try (Connection connection = pool.getConnection()) {
      assertThatThrownBy(connection::setSavepoint).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> connection.createStatement().execute("GRANT ALL ON trades TO x"))
          .isInstanceOf(SQLException.class);
      connection.setAutoCommit(false);
      assertThat(connection.createStatement().executeUpdate("INSERT INTO trades (id) VALUES (1)"))
          .isEqualTo(1);
    }
    assertThat(ids()).isEmpty();
  }

  @Test
  void springCommitsOrRollsBackATransaction() {
    TransactionTemplate transaction =
        new TransactionTemplate(new DataSourceTransactionManager(pool));
    transaction.executeWithoutResult(status -> insert(1));
    assertThatThrownBy(
            () -> transaction.executeWithoutResult(status -> List.of(2, 1).forEach(this::insert)))
        .isInstanceOf(DuplicateKeyException.class);
    assertThat(jdbc.query("SELECT * FROM trades", new DataClassRowMapper<>(Trade.class)))
        .containsExactly(new Trade(1, "ACME", new BigDecimal("1.50"), NOON));
  }

  @Test
  void springBatchesAndFindsColumnsFromTheMetaData() {
    jdbc.batchUpdate(
        "INSERT INTO trades (id, sym) VALUES (?, ?)",
        List.of(new Object[] {1, "A"}, new Object[] {2, null}));
    new SimpleJdbcInsert(pool).withTableName("trades").execute(Map.of("id", 3, "ts", NOON));
    assertThat(ids()).containsExactly(1, 2, 3);
    assertThatThrownBy(() -> jdbc.execute("SELECT nothing FROM trades"))
        .isInstanceOf(BadSqlGrammarException.class);
  }

  @Test
  void jooqWritesAndReadsAsItWouldPostgres() {
    DSLContext sql = DSL.using(pool, SQLDialect.POSTGRES);
    Table<?> trades = table(name("trades"));
    Field<Integer> id = field(name("id"), Integer.class);
    Field<String> sym = field(name("sym"), String.class);
    Field<LocalDateTime> ts = field(name("ts"), LocalDateTime.class);
    sql.transaction(
        inner ->
            inner
                .dsl()
                .insertInto(trades, id, sym, ts)
                .values(1, "A", NOON)
                .values(2, "A", NOON)
                .values(3, "B", null)
                .execute());
    assertThat(
            sql.select(sym, count())
                .from(trades)
                .where(ts.le(NOON))
                .groupBy(sym)
                .orderBy(sym)
                .limit(5)
                .fetchMap(sym, count()))
        .isEqualTo(Map.of("A", 2));
    assertThat(sql.select(ts).from(trades).where(id.eq(1)).fetchSingle(ts)).isEqualTo(NOON);
    assertThat(sql.fetch("SELECT id, price FROM trades WHERE id = 3").formatCSV())
        .isEqualTo("id,price\n3,\"\"\n");
  }

  @Test
  void jooqReadsTheSchema() {
    Table<?> trades = DSL.using(pool, SQLDialect.DEFAULT).meta().getTables("trades").get(0);
    assertThat(trades.fields())
        .extracting(Field::getName)
        .containsExactly("id", "sym", "price", "ts");
    assertThat(trades.getPrimaryKey().getFields()).extracting(Field::getName).containsExactly("id");
  }

  @Test
  void sqllineRunsAScriptAndListsTheTables(@TempDir Path folder) throws IOException {
    insert(7);
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            "!tables\n!columns trades\n!primarykeys trades\n!dbinfo\nSELECT id * 6 AS answer FROM trades;\n");
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(output);
    sqlLine.setErrorStream(output);
    String[] arguments = {
      "-u",
      URL,
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyFile=" + folder.resolve("history"),
      "--run=" + script
    };
    assertThat(sqlLine.begin(arguments, InputStream.nullInputStream(), false))
        .as("%s", output)
        .isEqualTo(SqlLine.Status.OK);
    assertThat(output.toString(UTF_8))
        .contains("'trades','TABLE'", "'price','3','DECIMAL'", "'answer'", "'42'")
        .doesNotContain("Error");
  }
}
