package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Joins straight over CSV files, which have no statistics and may change between runs. */
class FileJoinsTest extends FileFixture {
  @BeforeEach
  void writeFiles() throws IOException {
    write("alerts.csv", "id,sym,at\n1,x,5\n2,x,9\n");
    write("trades.csv", "sym,at,qty\nx,4,10\nx,8,20\n");
  }

  @Test
  void theSameTextGivesTheNewAnswerAfterAFileChanges() throws IOException, SQLException {
    String sql = sums("t.sym = a.sym AND t.at <= a.at");
    assertThat(rows(sql)).containsExactly("1|10", "2|30");
    write("trades.csv", "sym,at,qty\nx,8,10\nx,4,70\n");
    assertThat(rows(sql)).containsExactly("1|70", "2|80");
  }

  @Test
  void keysThatNobodyHasCountedAreNotTakenForUnique() throws SQLException {
    String sql = sums("t.sym = a.sym");
    assertThat(rows("EXPLAIN " + sql)).anyMatch(line -> line.contains("RangeAggregateJoin"));
    assertThat(rows(sql)).containsExactly("1|30", "2|30");
  }

  @Test
  void aSubqueryWhoseErrorsWaitStillWidensItsFile() throws IOException, SQLException {
    write("late.csv", "v,filler\n" + ("1," + "x".repeat(1000) + "\n").repeat(34_000) + "0.5,x\n");
    assertThat(
            rows(
                "SELECT CASE WHEN id = 2 THEN (SELECT MAX(2 / v) FROM '@/late.csv') ELSE 0 END > 3 FROM '@/alerts.csv' ORDER BY id"))
        .containsExactly("false", "true");
  }

  /** The window gathers the file's strings, repeats and all, into one dictionary. */
  @Test
  void textThatPassedThroughAWindowIsNotTakenForUnique() throws IOException, SQLException {
    write("genes.tsv", "chrom\tstart\n" + "chr1\t5\nchr2\t7\n".repeat(150_000));
    run("CREATE TABLE genes AS SELECT row_number() OVER () AS id, * FROM '@/genes.tsv'");
    assertThat(rows("EXPLAIN SELECT COUNT(*) FROM genes x JOIN genes y USING (chrom)"))
        .anyMatch(line -> line.contains("RangeAggregateJoin"));
  }

  private static String sums(String condition) {
    return "SELECT a.id, SUM(t.qty) FROM '@/alerts.csv' a JOIN '@/trades.csv' t ON "
        + condition
        + " GROUP BY a.id ORDER BY 1";
  }
}
