package io.rangefold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RangefoldTest {
  private final Rangefold db = Rangefold.open();

  private record Trade(
      long id, String sym, BigDecimal unitPrice, LocalDate day, DayOfWeek weekday) {}

  private record Total(int total) {}

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void recordsComeBackAsTheyWentIn() {
    List<Trade> trades =
        List.of(
            new Trade(
                1,
                "é",
                new BigDecimal("0.000000000001"),
                LocalDate.of(2026, 1, 2),
                DayOfWeek.FRIDAY),
            new Trade(2, null, null, null, null));
    db.register("trades", TableData.of(Trade.class, trades));
    assertThat(
            db.query("SELECT weekday, day, unitPrice AS unit_price, sym, id FROM trades")
                .toList(Trade.class))
        .isEqualTo(trades);
  }

  @Test
  void arraysAreReadAsTheyAreAtEachStatement() {
    long[] ids = LongStream.range(0, 100_000).toArray();
    db.register("t", TableData.builder().column("id", ids).build());
    String groups =
        "SELECT COUNT(*) FROM (SELECT a.id, COUNT(*) FROM t a JOIN t b ON b.id <= a.id GROUP BY a.id)";
    assertThat(texts(db.query(groups))).containsExactly("100000");
    for (int repeated : new int[] {1, 1024, 65_536, 99_999}) {
      ids[repeated]--;
      assertThat(texts(db.query(groups))).containsExactly("99999");
      ids[repeated]++;
    }
  }

  @Test
  void thePlannerSeesWhichColumnsOfArraysRepeat() {
    long[] ids = LongStream.range(0, 100_000).toArray();
    long[] kinds = LongStream.of(ids).map(id -> id % 100).toArray();
    db.register("t", TableData.builder().column("id", ids).column("kind", kinds).build());
    String plan = "EXPLAIN SELECT a.id, COUNT(*) FROM t a JOIN t b USING (%s) GROUP BY a.id";
    assertThat(texts(db.query(plan.formatted("kind"))))
        .anyMatch(line -> line.contains("RangeAggregateJoin"));
    assertThat(texts(db.query(plan.formatted("id")))).anyMatch(line -> line.contains("PairJoin"));
  }

  @Test
  void textIsRightWhetherItIsNullRepeatsOrStopsRepeating() {
    String[] names = new String[50_000];
    Arrays.setAll(names, i -> i < 2000 || i % 7 == 0 ? null : "n" + (i < 20_000 ? i % 5 : i));
    db.register("t", TableData.builder().column("name", names).build());
    assertThat(texts(db.query("SELECT name FROM t"))).isEqualTo(Arrays.asList(names));
    assertThat(db.execute("SELECT DISTINCT name FROM t"))
        .isEqualTo(Arrays.stream(names).distinct().count());
  }

  @Test
  void eachKindOfArrayHasItsType() {
    db.register(
        "t",
        TableData.builder()
            .column("i", new int[] {-1})
            .column("d", new double[] {0.1})
            .column("f", new float[] {0.1f})
            .column("b", new boolean[] {true})
            .column("s", new String[] {null})
            .build());
    Result result = db.query("SELECT * FROM t");
    assertThat(result.columns())
        .extracting(Result.Column::sqlType)
        .containsExactly("INTEGER", "DOUBLE", "REAL", "BOOLEAN", "VARCHAR");
    assertThat(result.iterator().next()).hasToString("[i=-1, d=0.1, f=0.1, b=true, s=null]");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        TableData.builder().column("a", new int[1]).column("b", new int[2])::build);
  }

  @Test
  void appendCastsAndIsAtomic() {
    db.execute("CREATE TABLE t (x SMALLINT PRIMARY KEY)");
    assertThat(db.append("t", TableData.builder().column("any", new long[] {1, 2}).build()))
        .isEqualTo(2);
    assertFails(
        ErrorCode.UNIQUE_VIOLATION,
        () -> db.append("t", TableData.builder().column("x", new long[] {3, 1}).build()));
    assertThat(texts(db.query("SELECT x FROM t"))).containsExactly("1", "2");
  }

  @Test
  void appendHonoursTheSchemaBeforeAName() {
    db.execute("CREATE TABLE k (x INTEGER)");
    db.execute("CREATE TEMPORARY TABLE k (x INTEGER)");
    db.append("main.k", TableData.builder().column("x", new int[] {1}).build());
    db.append("temp.k", TableData.builder().column("x", new int[] {2}).build());

    assertThat(texts(db.query("SELECT 10 * m.x + t.x FROM main.k m, temp.k t")))
        .containsExactly("12");
  }

  @Test
  void rowsOutliveTheirResult() {
    List<Row> rows =
        db.query("SELECT i, 'n' || i AS name FROM generate_series(?, ?) AS g(i)", 0, 4999).stream()
            .toList();
    assertThat(rows).hasSize(5000);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(rows.get(i).getInt(0)).isEqualTo(i);
      assertThat(rows.get(i).getString("NAME")).isEqualTo("n" + i);
    }
  }

  @Test
  void misuseOfAResultIsNamed() {
    assertFails(
        ErrorCode.NULL_NOT_ALLOWED,
        () -> db.query("SELECT NULL::INTEGER AS total").toList(Total.class));
    assertFails(ErrorCode.UNKNOWN_COLUMN, () -> db.query("SELECT 1 AS other").toList(Total.class));
    assertFails(ErrorCode.INVALID_CALL, () -> db.query("CREATE TABLE t (x INTEGER)"));
    Result result = db.query("SELECT 1");
    assertThat(texts(result)).containsExactly("1");
    assertFails(ErrorCode.INVALID_CURSOR_STATE, result::iterator);
  }

  @Test
  void lambdasAreFunctions() {
    db.registerFunction("weekday_of", LocalDate.class, DayOfWeek.class, LocalDate::getDayOfWeek);
    db.registerFunction(
        "times",
        String.class,
        int.class,
        String.class,
        (text, count) -> count == 0 ? null : text.repeat(count));
    assertThat(
            texts(
                db.query(
                    "SELECT times(weekday_of(DATE '2026-01-02'), n) FROM (VALUES (2), (0), (NULL)) AS t(n)")))
        .containsExactly("FRIDAYFRIDAY", null, null);
    assertThatThrownBy(() -> db.execute("SELECT times('a', -1)"))
        .hasMessageContaining("times")
        .hasRootCauseInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void connectionsShareTablesAndNotTransactions() {
    try (Rangefold other = db.connect()) {
      db.execute("CREATE TABLE t (x INTEGER); BEGIN; INSERT INTO t VALUES (1)");
      assertThat(other.execute("SELECT * FROM t")).isZero();
    }
    db.execute("COMMIT");
    assertThat(db.connect().execute("SELECT * FROM t")).isEqualTo(1);
  }

  @Test
  void aNamedDatabaseIsReachedThroughJdbcUntilItIsClosed() throws SQLException {
    Rangefold named = Rangefold.builder().name("embedded").open();
    named.register("t", TableData.of(Total.class, List.of(new Total(7))));
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:embedded")) {
      ResultSet result = connection.createStatement().executeQuery("SELECT total FROM t");
      assertThat(result.next()).isTrue();
      assertThat(result.getInt(1)).isEqualTo(7);
      named.close();
      assertThat(connection.isClosed()).isTrue();
    }
    assertFails(ErrorCode.CONNECTION_CLOSED, () -> named.unregister("t"));
  }

  @Test
  void theBuilderGrantsFilesAndSetsTheZone(@TempDir Path folder) throws IOException {
    String sql =
        "SELECT x FROM read_csv('" + Files.writeString(folder.resolve("a.csv"), "x\n5\n") + "')";
    assertFails(ErrorCode.ACCESS_DENIED, () -> db.query(sql));
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> Rangefold.builder().files(folder.resolve("a,b")));
    try (Rangefold granted =
        Rangefold.builder()
            .files(folder)
            .timeZone(ZoneId.of("+02:00"))
            .threads(1)
            .memoryLimit(1 << 28)
            .open()) {
      assertThat(texts(granted.query(sql))).containsExactly("5");
      assertThat(texts(granted.query("SELECT TIMESTAMPTZ '2026-01-01 00:00:00+00'")))
          .containsExactly("2026-01-01 02:00:00+02");
    }
  }

  static List<String> texts(Result result) {
    return result.stream().map(row -> row.getString(0)).toList();
  }

  static void assertFails(ErrorCode code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            RangefoldException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  @Test
  void appendedColumnsGoByNameIfTheTableHasThemAll() {
    try (Rangefold own = Rangefold.open()) {
      own.execute("CREATE TABLE t (a INTEGER, b INTEGER)");
      own.append(
          "t", TableData.builder().column("B", new int[] {2}).column("a", new int[] {1}).build());
      own.append(
          "t", TableData.builder().column("x", new int[] {3}).column("y", new int[] {4}).build());

      assertThat(own.query("FROM t").stream().map(Row::toString))
          .containsExactly("[a=1, b=2]", "[a=3, b=4]");
    }
  }

  private record Transfer(int toAccount, int fromAccount) {}

  @Test
  void appendIgnoresCaseAndUnderscoresAsReadingDoes() {
    db.execute("CREATE TABLE moves (from_account INT, note TEXT DEFAULT '-', to_account INT)");
    db.append("moves", TableData.of(Transfer.class, List.of(new Transfer(2, 1))));
    db.append("moves", oneRow("TO_ACCOUNT", "fromaccount"));

    assertThat(texts(db.query("SELECT from_account || note || to_account FROM moves")))
        .containsExactly("1-2", "2-1");
    assertThat(db.query("FROM moves").toList(Transfer.class))
        .containsExactly(new Transfer(2, 1), new Transfer(1, 2));
  }

  @Test
  void appendNeverGoesByPositionWhenANameBelongsElsewhere() {
    db.execute("CREATE TABLE moves (from_account INT, to_account INT)");
    assertFails(ErrorCode.UNKNOWN_COLUMN, () -> db.append("moves", oneRow("toAccount", "payer")));
    assertFails(ErrorCode.SYNTAX, () -> db.append("moves", oneRow("toAccount", "to_account")));
    db.append("moves", oneRow("fromAccount", "payee"));

    assertThat(db.query("FROM moves").toList(Transfer.class)).containsExactly(new Transfer(2, 1));
  }

  @Test
  void theCloserSpellingOfANameWinsAndATieIsAnError() {
    db.execute("CREATE TABLE twins (a_b INT, ab INT)");
    db.append("twins", oneRow("AB", "_a_b"));
    assertThat(texts(db.query("SELECT a_b || ' ' || ab FROM twins"))).containsExactly("2 1");

    assertFails(ErrorCode.AMBIGUOUS_NAME, () -> db.append("twins", oneRow("_a_b")));
    assertFails(
        ErrorCode.AMBIGUOUS_NAME,
        () ->
            db.query("SELECT 1 to_account, 2 _to_account, 3 from_account").toList(Transfer.class));
  }

  /** A row in which the columns hold 1, 2 and so on. */
  private static TableData oneRow(String... names) {
    TableData.Builder row = TableData.builder();
    for (int i = 0; i < names.length; i++) {
      row.column(names[i], new int[] {i + 1});
    }
    return row.build();
  }

  private record Tick(Instant at) {}

  @Test
  void recordsAndFunctionsKeepNanosecondsAndInfinity() {
    List<Tick> ticks = List.of(new Tick(Instant.ofEpochSecond(5, 1)), new Tick(Instant.MAX));
    db.register("ticks", TableData.of(Tick.class, ticks));
    db.registerFunction("same", Instant.class, Instant.class, at -> at);
    assertThat(db.query("SELECT same(at) AS at FROM ticks").toList(Tick.class)).isEqualTo(ticks);
  }

  @Test
  void nanosecondsAreDroppedOnlyByAColumnThatLacksThem() {
    Instant[] values = {Instant.EPOCH, Instant.parse("9999-01-01T00:00:00Z")};
    TableData reused = TableData.builder().column("at", values).build();
    db.register("reused", reused);
    db.execute("CREATE TABLE coarse (at TIMESTAMPTZ); CREATE TABLE fine (at TIMESTAMPTZ(9))");
    values[0] = Instant.ofEpochSecond(0, 1_001);
    db.append("coarse", reused);
    assertFails(ErrorCode.DATETIME_OUT_OF_RANGE, () -> db.execute("FROM reused"));
    values[1] = null;
    db.append("fine", reused);

    assertThat(texts(db.query("SELECT MIN(at) FROM coarse")))
        .containsExactly("1970-01-01 00:00:00.000001+00");
    assertThat(texts(db.query("SELECT MIN(at) FROM fine")))
        .containsExactly("1970-01-01 00:00:00.000001001+00");
  }
}
