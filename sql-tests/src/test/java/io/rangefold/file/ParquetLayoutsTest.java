package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The layouts of lists and maps that the format's specification allows, and some that it forbids.
 */
class ParquetLayoutsTest extends FileFixture {
  private static final String LIST = "optional a:LIST { repeated list { optional element ; } }";
  private static final String MAP = "optional a:MAP { repeated m { optional k ; optional v ; } }";
  private static final String FILE = " FROM '@/a.parquet' ";
  private static final String SHOW = "SELECT CAST(a AS VARCHAR)" + FILE;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          optional a:LIST { repeated list { optional element ; } } => 0,3,1 1,2 0,1 0,0 => [1, NULL] / [] / null
          required a:LIST { repeated bag { required item ; } } => 0,1,1 1,1,2 0,0 => [1, 2] / []
          optional a:LIST { repeated element ; } => 0,2,1 1,2,2 0,0 => [1, 2] / null
          optional a:LIST { repeated e { required x ; optional y ; } } => 0,2,1 1,2,2 & 0,2 1,3,4 => [{'x': 1, 'y': NULL}, {'x': 2, 'y': 4}]
          optional a:LIST { repeated array:LIST { repeated array ; } } => 0,3,1 2,3,2 1,2 0,1 => [[1, 2], []] / []
          optional a:LIST { repeated array { required x ; } } => 0,2,1 1,2,2 => [{'x': 1}, {'x': 2}]
          optional a:LIST { repeated a_tuple { required x ; } } => 0,2,1 => [{'x': 1}]
          optional a:LIST { repeated b_tuple { required x ; } } => 0,2,1 => [1]
          repeated a ; => 0,1,1 1,1,2 0,0 => [1, 2] / []
          repeated a { repeated x ; } => 0,2,1 2,2,2 1,1 0,0 => [{'x': [1, 2]}, {'x': []}] / []
          optional a:MAP { repeated map:MAP_KEY_VALUE { required k ; required v ; } } => 0,2,1 0,1 & 0,2,5 0,1 => {1=5} / {}
          optional a:MAP_KEY_VALUE { repeated map { required k ; optional v ; } } => 0,2,1 0,0 & 0,2 0,0 => {1=NULL} / null
          optional a:MAP { repeated key_value { required key ; } } => 0,2,1 1,2,2 => [1, 2]
          optional a { required x ; optional X ; } => 0,1,1 0,0 & 0,1 0,0 => {'x': 1, 'X_1': NULL} / null
          """)
  void eachLayoutHasItsMeaning(String schema, String leaves, String expected)
      throws IOException, SQLException {
    String[] rows = expected.split(" / ", -1);
    for (Encoding levels : List.of(Encoding.RLE, Encoding.BIT_PACKED)) {
      Files.write(
          folder.resolve("a.parquet"),
          ParquetSamples.of(schema, rows.length, levels, leaves.split(" & ", -1)));

      assertThat(rows(SHOW)).containsExactly(rows);
    }
  }

  @Test
  void aRowMayGoOnThroughManyPages() throws IOException, SQLException {
    sample(
        "required n ; " + LIST,
        4,
        "0,0,1 0,0,2 | 0,0,3 0,0,4",
        "0,3,1 | 1,3,2*3000 | 1,2 0,1 | 0,3,3 1,3,4*1023 | 1,3,5 | 0,0");
    String sql = "SELECT n, a[1], a[1025], a[3001], a[3002], a[3003] IS NULL" + FILE;

    try (Connection singles = connect("&debug.batch_rows=1")) {
      assertThat(rows(sql))
          .containsExactly(
              "1|1|2|2|null|true",
              "2|null|null|null|null|true",
              "3|3|5|null|null|true",
              "4|null|null|null|null|true")
          .isEqualTo(rows(singles, sql));
      assertThat(rows(sql + "WHERE n % 4 = 3"))
          .containsExactly("3|3|5|null|null|true")
          .isEqualTo(rows(singles, sql + "WHERE n % 4 = 3"));
      assertThat(rows("SELECT a[1025], a[3002], len(a)" + FILE))
          .containsExactly("2|null|3002", "null|null|0", "5|null|1025", "null|null|null");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void aRepeatedKeyHasItsLastValue(int repeats) throws IOException, SQLException {
    sample(MAP, 1, "0,3,1 1,3,2 1,3,1*" + repeats, "0,3,5 1,3,6 1,3,7*" + repeats);

    assertThat(rows(SHOW)).containsExactly("{1=7, 2=6}");

    String required = MAP.replace("optional k", "required k");
    sample(required, 1, "0,2,1 1,2,2 1,2,1*" + repeats, "0,3,5 1,3,6 1,2*" + repeats);
    assertThat(rows("SELECT a[1], a[2]" + FILE)).containsExactly("null|6");
  }

  @Test
  void aNullKeyIsAnError() throws IOException {
    sample(MAP, 1, "0,3,1 1,2", "0,3,5 1,3,6");

    assertThat(error(SHOW)).contains("a.parquet", "\"a\"", "key cannot be NULL");
    assertThat(error("SELECT a[1]" + FILE)).contains("key cannot be NULL");
  }

  @Test
  void levelsThatCannotBeRightAreAnError() throws IOException {
    sample(MAP, 1, "0,3,1 1,3,2", "0,3,5");
    assertThat(error(SHOW)).contains("22P04", "a.parquet", "\"a\"", "contradict");
    sample(LIST, 2, "0,3,1 1,3,2");
    assertThat(error(SHOW)).contains("22P04", "a.list.element", "fewer rows");
    sample(LIST, 1, "1,3,1 0,3,2");
    assertThat(error(SHOW)).contains("22P04", "middle of a row");
    sample("optional a:LIST { repeated element ; }", 1, "0,3,1");
    assertThat(error(SHOW)).contains("22P04", "level");
  }

  @Test
  void aShortFileWithAHugeListMeetsTheMemoryLimit() throws IOException, SQLException {
    sample("required n ; " + LIST, 1, "0,0,7", "0,2 1,2*2000000000");

    try (Connection small = connect("&memory_limit=32MB")) {
      assertThat(error(small, SHOW)).contains("53200");
      assertThat(rows(small, "SELECT n" + FILE)).containsExactly("7");
    }
  }

  @Test
  void aPartThatCannotBeReadIsAnErrorOnlyWhereItIsUsed() throws IOException, SQLException {
    String deep = "required d { ".repeat(65) + "required x ; " + "} ".repeat(65);
    sample(
        "optional s { required good ; required odd:LIST { required x ; } } " + deep,
        1,
        "0,1,5",
        "0,1,6",
        "0,0,7");

    assertThat(rows("SELECT s.good, COUNT(*)" + FILE + "GROUP BY 1")).containsExactly("5|1");
    assertThat(error("SELECT s.odd" + FILE)).contains("\"s.odd\"", "LIST in an unknown layout");
    assertThat(error("SELECT s" + FILE)).contains("\"s\"", "a.parquet", "not supported");
    assertThat(error("SELECT d" + FILE)).contains("\"d\"", "more than 64 levels");
  }

  private void sample(String schema, int rows, String... leaves) throws IOException {
    Files.write(folder.resolve("a.parquet"), ParquetSamples.of(schema, rows, Encoding.RLE, leaves));
  }
}
