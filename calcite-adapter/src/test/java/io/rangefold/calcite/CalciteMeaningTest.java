package io.rangefold.calcite;

import static io.rangefold.calcite.Application.Use.FOLD;
import static io.rangefold.calcite.Application.Use.NONE;
import static io.rangefold.calcite.Application.Use.PAIRS;
import static org.apache.calcite.sql.type.SqlTypeName.BIGINT;
import static org.apache.calcite.sql.type.SqlTypeName.DECIMAL;
import static org.apache.calcite.sql.type.SqlTypeName.DOUBLE;
import static org.apache.calcite.sql.type.SqlTypeName.INTEGER;
import static org.apache.calcite.sql.type.SqlTypeName.REAL;
import static org.apache.calcite.sql.type.SqlTypeName.TINYINT;
import static org.apache.calcite.sql.type.SqlTypeName.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.text.Collator;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.JavaCollation;
import org.apache.calcite.sql.SqlCollation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The places where Calcite's SQL differs from Rangefold's. Each query is also run without us. */
class CalciteMeaningTest {
  private static final String LATER = " FROM t a JOIN t b ON a.id <= b.id";
  private Application application;

  @BeforeEach
  void connect() throws SQLException {
    application = new Application("");
  }

  @AfterEach
  void disconnect() throws SQLException {
    application.close();
  }

  private void given(ListTable table) {
    application.schema.add("t", table);
  }

  private static Object[] decimals(String... values) {
    return Stream.of(values).map(BigDecimal::new).toArray();
  }

  @Test
  void sumsOfIntegersWrapRoundAndAveragesAreTruncated() throws SQLException {
    given(ListTable.of(INTEGER, Integer.MAX_VALUE, 3, 4));
    assertThat(
            application.check(FOLD, "SELECT a.id, SUM(b.v), AVG(b.v)" + LATER + " GROUP BY a.id"))
        .containsExactly("1 -2147483642 -715827880", "2 7 3", "3 4 4");
  }

  @Test
  void aSumOfProductsBeyondAnyDecimalWrapsRound() throws SQLException {
    given(ListTable.of(BIGINT, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE));
    assertThat(application.check(FOLD, "SELECT SUM(a.v * b.v)" + LATER)).containsExactly("6");
  }

  @Test
  void aProductThatWrapsBeforeItIsSummedIsNotFolded() throws SQLException {
    given(ListTable.of(INTEGER, 65_536));
    assertThat(application.check(PAIRS, "SELECT SUM(CAST(a.v * b.v AS BIGINT))" + LATER))
        .containsExactly("0");
  }

  @Test
  void aSumOfTinyIntegersFailsAsItDoesInCalcite() throws SQLException {
    given(ListTable.of(TINYINT, (byte) 100, (byte) 100));
    String sql = "SELECT SUM(b.v)" + LATER;
    assertThatThrownBy(() -> application.stock(sql)).hasStackTraceContaining("out of range");
    assertThatThrownBy(() -> application.ours(sql)).hasStackTraceContaining("out of range");
  }

  @Test
  void aSumOfFloatsIsLeftToRoundAtEachStep() throws SQLException {
    given(ListTable.of(REAL, 0.5f, 1f));
    application.check(PAIRS, "SELECT SUM(b.v)" + LATER);
  }

  @Test
  void aLimitWrapsRound() throws SQLException {
    given(ListTable.of(INTEGER, Integer.MAX_VALUE, 0));
    assertThat(application.check(PAIRS, "SELECT a.id, b.id FROM t a, t b WHERE b.v < a.v + 1"))
        .containsExactly("2 2");
    application.check(NONE, "SELECT a.id, b.id FROM t a, t b WHERE b.v - a.v < 1");
  }

  @Test
  void checkedArithmeticFails() throws SQLException {
    try (Application checked = new Application("conformance=SQL_SERVER_2008")) {
      checked.schema.add("t", ListTable.of(INTEGER, Integer.MAX_VALUE, 0));
      assertThatThrownBy(() -> checked.ours("SELECT a.id FROM t a, t b WHERE b.v < a.v + 1"))
          .hasRootCauseInstanceOf(ArithmeticException.class);
      assertThat(checked.use()).isEqualTo(PAIRS);
    }
  }

  @Test
  void nanPassesNoBoundAndTheZerosAreEqual() throws SQLException {
    given(ListTable.of(DOUBLE, Double.NaN, -0.0, 0.0));
    assertThat(application.check(PAIRS, "SELECT a.id, b.id FROM t a JOIN t b ON a.v >= b.v"))
        .containsExactly("2 2", "2 3", "3 2", "3 3");
  }

  @Test
  void nanPassesTheNegationOfABound() throws SQLException {
    given(ListTable.of(DOUBLE, Double.NaN, 1.0));
    String sql = "SELECT SUM(CASE WHEN a.v < b.v THEN 10 ELSE 1 END)" + LATER;
    assertThat(application.check(PAIRS, sql)).containsExactly("3");
  }

  @Test
  void theZerosAreTwoGroupsAndTwoDistinctValues() throws SQLException {
    given(ListTable.of(DOUBLE, -0.0, 0.0));
    assertThat(application.check(FOLD, "SELECT a.v, COUNT(DISTINCT b.v)" + LATER + " GROUP BY a.v"))
        .containsExactly("-0.0 2", "0.0 1");
  }

  @Test
  void extremesOfDoublesStartAtTheLargestFiniteValues() throws SQLException {
    given(ListTable.of(DOUBLE, Double.NaN, Double.POSITIVE_INFINITY));
    assertThat(application.check(FOLD, "SELECT MIN(b.v)" + LATER))
        .containsExactly(String.valueOf(Double.MAX_VALUE));
    given(ListTable.of(DOUBLE, Double.NEGATIVE_INFINITY));
    assertThat(application.check(FOLD, "SELECT MAX(b.v)" + LATER))
        .containsExactly(String.valueOf(-Double.MAX_VALUE));
  }

  @Test
  void anEqualityOfDoublesIsLeftToCalcitesHashJoin() throws SQLException {
    given(ListTable.of(DOUBLE, -0.0, 0.0));
    application.check(NONE, "SELECT a.id, b.id" + LATER + " AND a.v = b.v");
  }

  @Test
  void decimalsKeepDigitsThatTheirTypeLacks() throws SQLException {
    given(ListTable.of(DECIMAL, decimals("1E+30", "0.125", "0.1250", "-7")));
    String sql = "SELECT a.v, SUM(b.v), COUNT(*) FROM t a JOIN t b ON b.v <= a.v GROUP BY a.v";
    assertThat(application.check(FOLD, sql))
        .contains("-7 -7 1", "0.125 -6.7500 3", "0.1250 -6.7500 3");
  }

  @Test
  void aCastOfADecimalRounds() throws SQLException {
    given(ListTable.of(types -> types.createSqlType(DECIMAL, 5, 0), decimals("1.2", "1.4")));
    String cast = "CAST(%s.v AS DECIMAL(9, 0))";
    for (String test : new String[] {" = ", " >= "}) {
      String sql =
          "SELECT a.id, b.id" + LATER + " AND " + cast.formatted("a") + test + cast.formatted("b");
      assertThat(application.check(PAIRS, sql)).hasSize(3);
    }
  }

  @Test
  void textIsInJavasOrderAndIsNotPadded() throws SQLException {
    given(ListTable.of(VARCHAR, "a", "a ", "😀", "\uFFFD"));
    String sql = "SELECT a.id, COUNT(*) FROM t a JOIN t b ON b.v <= a.v GROUP BY a.id";
    assertThat(application.check(FOLD, sql)).containsExactly("1 1", "2 2", "3 3", "4 4");
  }

  @Test
  void aTableMayGiveAnyObjectAsText() throws SQLException {
    given(ListTable.of(VARCHAR, 'b', Thread.State.NEW));
    assertThat(application.check(PAIRS, "SELECT a.v, b.v FROM t a JOIN t b ON a.v < b.v"))
        .containsExactly("NEW b");
  }

  @Test
  void textWithACollatorIsLeftToCalcite() throws SQLException {
    SqlCollation english =
        new JavaCollation(
            SqlCollation.Coercibility.IMPLICIT,
            Locale.US,
            StandardCharsets.UTF_8,
            Collator.PRIMARY);
    given(
        ListTable.of(
            types ->
                types.createTypeWithCharsetAndCollation(
                    types.createSqlType(VARCHAR), StandardCharsets.UTF_8, english),
            "a",
            "B"));
    assertThat(application.check(NONE, "SELECT a.v, b.v FROM t a JOIN t b ON a.v < b.v"))
        .containsExactly("a B");
  }

  @Test
  void anArgumentFailsOnlyOnARowThatMatches() throws SQLException {
    given(ListTable.of(INTEGER, 0, 5));
    String sql = "SELECT SUM(10 / b.v) FROM t a JOIN t b ON a.id %s b.id";
    assertThat(application.check(FOLD, sql.formatted("<"))).containsExactly("2");
    assertThatThrownBy(() -> application.ours(sql.formatted("<=")))
        .isInstanceOf(SQLException.class)
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void aRandomConditionIsDrawnForEachPair() throws SQLException {
    given(ListTable.of(INTEGER, new Object[200]));
    String sql = "SELECT a.id, COUNT(*) FROM t a JOIN t b ON a.id < b.id + 200 AND RAND() < 0.5";
    assertThat(application.ours(sql + " GROUP BY a.id"))
        .hasSize(200)
        .noneMatch(row -> row.endsWith(" 200"));
    assertThat(application.use()).isEqualTo(PAIRS);
  }

  /** Calcite's nested loop keeps its unmatched rows in a set, and gives 3. */
  @Test
  void unmatchedRowsThatAreTheSameObjectAreAllCounted() throws SQLException {
    given(ListTable.of(VARCHAR, "a", "a"));
    String sql = "SELECT COUNT(*) FROM t a FULL JOIN t b ON a.v < b.v";

    assertThat(application.ours(sql)).containsExactly("4");
  }

  /** The sum cannot be folded, so the lowering's own grouping of the pairs is what runs. */
  @Test
  void anInfiniteSumOfProductsStaysInfiniteBesideADistinctCount() throws SQLException {
    given(ListTable.of(DOUBLE, 1.0, 1.0, Double.POSITIVE_INFINITY));
    String sql = "SELECT a.id, SUM(a.v * b.v), COUNT(DISTINCT b.v)" + LATER + " GROUP BY a.id";
    assertThat(application.ours(sql))
        .containsExactly("1 Infinity 2", "2 Infinity 2", "3 Infinity 1");
    assertThat(application.use()).isEqualTo(FOLD);
  }

  @Test
  void joinsOnEqualitiesAloneAreLeftToCalcite() throws SQLException {
    given(ListTable.of(INTEGER, 1, 1, 2));
    application.check(NONE, "SELECT a.id, COUNT(*) FROM t a JOIN t b ON a.v = b.v GROUP BY a.id");
  }

  @Test
  void anAsOfJoinIsLeftToCalcite() throws SQLException {
    given(ListTable.of(INTEGER, 1, 1, 2));
    application.check(
        NONE, "SELECT a.id, b.id FROM t a ASOF JOIN t b MATCH_CONDITION a.id >= b.id ON a.v = b.v");
  }

  @Test
  void groupingSetsAreAggregatedOverOurPairs() throws SQLException {
    given(ListTable.of(INTEGER, 1, 1, 2));
    application.check(PAIRS, "SELECT a.v, COUNT(*)" + LATER + " GROUP BY ROLLUP (a.v)");
  }
}
