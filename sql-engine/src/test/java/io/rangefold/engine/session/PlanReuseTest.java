package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.assertFails;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.catalog.ListedTable;
import io.rangefold.engine.statement.Action;
import io.rangefold.engine.statement.Plan;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlanReuseTest {
  private static final String SUM = "SELECT sum(n) FROM t";

  private final Session session = Session.open("", DEFAULTS);

  @BeforeEach
  void create() {
    run(session, "CREATE TABLE t (n INTEGER)");
    run(session, "INSERT INTO t VALUES (1), (2), (3)");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void aPlanServesNewRowsUntilTheTableHasGrownSeveralfold() {
    Plan first = plan(SUM);
    run(session, "INSERT INTO t VALUES (4)");

    assertThat(run(session, SUM)).isEqualTo("10");
    assertThat(plan(SUM)).isSameAs(first);
    run(session, "INSERT INTO t SELECT 1 FROM range(10000)");
    assertThat(plan(SUM)).isNotSameAs(first);
  }

  @Test
  void aPlanIsNotReusedWhereATemporaryTableOfTheSameShapeTakesTheName() {
    String create = "CREATE OR REPLACE VIEW v AS " + SUM;
    run(session, create);
    run(session, "CREATE TEMPORARY TABLE t (n INTEGER)");
    run(session, "INSERT INTO t VALUES (7)");
    run(session, create);

    assertThat(run(session, "SELECT * FROM main.v, temp.v")).isEqualTo("6,7");
  }

  @Test
  void plansOutliveATableThatIsDroppedAndMadeAgain() {
    String create = "CREATE TEMPORARY TABLE result AS SELECT n FROM t";
    run(session, create);
    List<Plan> plans = List.of(plan(create), plan("SELECT n FROM result"));
    run(session, "DROP TABLE result");
    run(session, create);

    assertThat(plan(create)).isSameAs(plans.get(0));
    assertThat(plan("SELECT n FROM result")).isSameAs(plans.get(1));
  }

  @Test
  void aPreparedStatementFollowsAChangeOfSchema() {
    Prepared all = session.prepare("SELECT * FROM t WHERE n IS NULL", new Cancellation());
    run(session, "CREATE OR REPLACE TABLE t AS SELECT 'x' AS s, CAST(NULL AS DATE) AS n");

    assertThat(Sql.text(session.execute(all, List.of(), new Cancellation()))).isEqualTo("x,null");
  }

  @Test
  void aPlanHoldsNoTable() {
    WeakReference<Object> table =
        new WeakReference<>(
            session.database().store().committed().find(new TableName("main", "t")));
    for (String sql :
        List.of(
            "SELECT a.n, sum(b.n) FROM t a JOIN t b ON a.n < b.n WHERE a.n > 0 GROUP BY a.n",
            "SELECT a.n, rank() OVER (ORDER BY b.n) FROM t a LEFT JOIN t b USING (n) ORDER BY 1 LIMIT 1",
            "WITH c AS (SELECT DISTINCT n FROM t) SELECT n FROM c EXCEPT SELECT n + 1 FROM c",
            "EXPLAIN ANALYZE SELECT * FROM t",
            "CREATE TABLE u AS SELECT * FROM t",
            "UPDATE t SET n = 0 WHERE n > 5",
            "DELETE FROM t WHERE n > 5",
            "INSERT INTO t SELECT * FROM t",
            "DROP TABLE t")) {
      run(session, sql);
    }
    System.gc();

    assertThat(table.get()).isNull();
  }

  @Test
  void aRegisteredNameIsLookedUpEachTime() {
    for (long value = 1; value <= 2; value++) {
      List<Field> fields = List.of(new Field("v", DataType.BIGINT, false));
      session.database().register("r", new ListedTable(fields, List.of(List.of(value))));
      assertThat(run(session, "SELECT v FROM r")).isEqualTo(String.valueOf(value));
    }
    session.database().unregister("r");

    assertFails(ErrorCode.UNKNOWN_TABLE, () -> run(session, "SELECT v FROM r"));
  }

  @Test
  void aParameterKeepsItsOwnTypeUnlessTheInferredOneIsWider() {
    String below = "SELECT count(*) FROM t WHERE n < ?";

    assertThat(run(session, below, 2)).isEqualTo("1");
    assertThat(run(session, below, "3")).isEqualTo("2");
    assertThat(run(session, below, 2.25)).isEqualTo("2");
    assertThat(run(session, below, new BigDecimal("1.1"))).isEqualTo("1");
    assertThat(run(session, below, Long.MAX_VALUE)).isEqualTo("3");
    assertThat(run(session, "SELECT n / ? FROM t WHERE n = 3", 2.0)).isEqualTo("1.5");
    assertThat(run(session, "SELECT n FROM t LIMIT ? OFFSET ?", 1, 1)).isEqualTo("2");
  }

  @Test
  void aTableFunctionTakesEachExecutionsParameters() {
    String count = "SELECT count(*) FROM generate_series(1, ?) AS g(i) WHERE i > ?";

    assertThat(run(session, count, 5, 1)).isEqualTo("4");
    assertThat(run(session, count, 9, 2)).isEqualTo("7");
  }

  @Test
  void aBatchInsertsEveryRowInOrderOrNone() {
    run(session, "CREATE TABLE b (k INTEGER PRIMARY KEY, x DECIMAL(6, 1), d INTEGER DEFAULT 7)");
    Prepared insert = session.prepare("INSERT INTO b (k, x) VALUES (?, ?)", new Cancellation());
    List<Object[]> rows = new ArrayList<>();
    for (Object x : new Object[] {1, new BigDecimal("2.26"), null, 3.5, "4", 5L}) {
      rows.add(new Object[] {(long) rows.size(), x});
    }

    assertThat(session.executeBatch(insert, rows, new Cancellation()).counts())
        .hasSize(6)
        .containsOnly(1);
    rows.add(0, new Object[] {9, 9});
    assertFails(
        ErrorCode.UNIQUE_VIOLATION, () -> session.executeBatch(insert, rows, new Cancellation()));
    assertThat(run(session, "SELECT x, d FROM b"))
        .isEqualTo("1.0,7;2.3,7;null,7;3.5,7;4.0,7;5.0,7");
  }

  @Test
  void anInsertWithDefaultsAndConstantsIsLoadedInBulk() {
    run(session, "CREATE TABLE b (k INTEGER, x INTEGER, d INTEGER DEFAULT 7, n INTEGER)");

    assertThat(plan("INSERT INTO b (k, x) VALUES (?, 1)").action())
        .isInstanceOfSatisfying(Action.Write.class, write -> assertThat(write.bulk()).isNotNull());
  }

  private Plan plan(String sql) {
    return session.prepare(sql, new Cancellation()).planned().plan();
  }
}
