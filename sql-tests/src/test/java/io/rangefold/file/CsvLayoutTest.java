package io.rangefold.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest extends FileFixture {
  private static final String CLEAN = "id,name,day\n1,Zoë Lee,2026-03-04\n2,Al,2026-12-25\n";
  private static final String ALL = "SELECT * FROM '@/a.csv'";

  static Stream<String> asPeopleSaveIt() {
    return Stream.of(
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.strip(),
        "\n" + CLEAN.replace("\n", "\n\n  \n"),
        CLEAN + ",,\n,,\n\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("4\n", "4,\n").replace("5\n", "5,\n"),
        "Staff\n" + CLEAN,
        "Staff, March\n\n" + CLEAN,
        "Staff,,\n,,\n" + CLEAN,
        "# from: payroll\n# on: 2026-01-01\n" + CLEAN,
        "Staff on March 4, 2026\nConfidential\n\n" + CLEAN,
        "# a, b, c\n#\n\n#made by \"x, \"y\n" + CLEAN.replace(',', '|'),
        "# id, name, day\n" + CLEAN,
        "##contig=<ID=1,length=5>\n".repeat(9000) + CLEAN,
        "browser hide all\ntrack name=a,b\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(',', ';'),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ", ").replace("Al", "\"Al\""),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""),
        " id , name ,day \n 1 ,Zoë Lee, 2026-03-04\n2\t,Al,2026-12-25 \n");
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveIt")
  void givesWhatTheCleanFileGives(String content) throws IOException, SQLException {
    write("a.csv", content);

    assertThat(columns(ALL)).isEqualTo("id BIGINT, name VARCHAR, day DATE");
    assertThat(rows(ALL)).containsExactly("1|Zoë Lee|2026-03-04", "2|Al|2026-12-25");
  }

  @Test
  void textKeepsItsSpacesUnlessTrimmed() throws IOException, SQLException {
    write("a.csv", "a,b\n x , y\n");

    assertThat(rows(ALL)).containsExactly(" x | y");
    assertThat(rows("SELECT * FROM read_csv('@/a.csv', trim = true)")).containsExactly("x|y");
  }

  @Test
  void anEmptyFieldIsNullUnlessQuoted() throws IOException, SQLException {
    write("a.csv", "a,b\n\"\",x\n,\nNA,\"NA\"\n,\n");

    assertThat(rows(ALL)).containsExactly("|x", "null|null", "NA|NA", "null|null");
    assertThat(rows("SELECT * FROM read_csv('@/a.csv', nullstr = 'NA')")).contains("null|NA");
  }

  @Test
  void inOneColumnABlankRowIsNullUnlessItIsPadding() throws IOException, SQLException {
    write("a.csv", "name\nSmith, Jo\n\nDoe, Al\n\n\n");

    assertThat(rows(ALL)).containsExactly("Smith, Jo", "null", "Doe, Al");

    write("a.csv", "amount\n1,5\n\n2,5\n\n");
    assertThat(rows(ALL)).containsExactly("1.5", "null", "2.5", "null");
  }

  @Test
  void numbersInTheFirstRowAreNoHeader() throws IOException, SQLException {
    write("a.csv", "1,a\n2,b\n");

    assertThat(columns(ALL)).isEqualTo("column0 BIGINT, column1 VARCHAR");
    assertThat(rows(ALL)).hasSize(2);
    assertThat(rows("SELECT * FROM read_csv('@/a.csv', header = true)")).hasSize(1);
  }

  @Test
  void datesAboveNumbersAreNamesAndYearsAboveYearsAreNot() throws IOException, SQLException {
    write("a.csv", "region,2026-01-31\nnorth,1.5\n");
    assertThat(columns(ALL)).isEqualTo("region VARCHAR, 2026-01-31 DOUBLE");
    write("a.csv", "Ada,2024,2025\nAl,1999,2010\n");
    assertThat(rows(ALL)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,2024\nb,5\n",
        "c5\t2010\t2011\nc5\t88000\t88001\n",
        "X,2010,2011\n1,5,6\n",
        "a,2010,2020\nb,5,6\n",
        "a,2024,2025\nb,1990,6\n"
      })
  void yearsThatMayBeValuesNameTheOptionThatSettlesIt(String content)
      throws IOException, SQLException {
    write("a.csv", content);

    assertThat(error(ALL)).contains("a.csv", "'20", "header = true");
    assertThat(rows("SELECT * FROM read_csv('@/a.csv', header = true)")).hasSize(1);
    assertThat(rows("SELECT * FROM read_csv('@/a.csv', header = false)")).hasSize(2);
  }

  @Test
  void aRowOfUnitsIsNeitherDroppedNorReadUnasked() throws IOException, SQLException {
    write("a.csv", "name,weight,height\n,kg,-\nAl,70,1.8\nJo,60,1.7\n");

    assertThat(error(ALL)).contains("a.csv", "'kg'", "header_rows = 2");
    assertThat(rows("SELECT weight + 1 FROM read_csv('@/a.csv', header_rows = 2)"))
        .containsExactly("71", "61");
    assertThat(rows("SELECT weight FROM read_csv('@/a.csv', header_rows = 1)"))
        .containsExactly("kg", "70", "60");
    write("a.csv", "name,weight\nJo,unknown\nAl,70\nBo,80\n");
    assertThat(rows(ALL)).containsExactly("Jo|unknown", "Al|70", "Bo|80");
  }

  @Test
  void aRowOfTotalsIsNeitherDroppedNorReadUnasked() throws IOException, SQLException {
    String sum = "SELECT SUM(n) FROM read_csv('@/a.csv', skip_footer = %d)";
    try (Connection smallPieces = connect("&threads=2&debug.batch_rows=1")) {
      // One of these lengths ends a piece at each place around the last lines.
      for (int count : new int[] {1, 8189, 8190, 8191, 8192, 8193, 8194}) {
        write("a.csv", "s,n\n" + "a,1\n".repeat(count) + ",\nTotal," + count + "\n\n\n");

        assertThat(error(smallPieces, ALL)).contains("line " + (count + 3), "skip_footer = 1");
        assertThat(rows(smallPieces, sum.formatted(1))).containsExactly("" + count);
        assertThat(rows(smallPieces, sum.formatted(0))).containsExactly("" + 2 * count);
      }
    }
    write("a.csv", "s,n,t\nTotal,1,x\nTotal,2,y\nSource: \"us\nPage 1");
    assertThat(rows(sum.formatted(2))).containsExactly("3");
  }

  @Test
  void missingAndRepeatedNamesAreMadeDistinct() throws IOException, SQLException {
    write("a.csv", ",a,A\n1,2,3\n");

    assertThat(columns(ALL)).isEqualTo("column0 BIGINT, a BIGINT, A_1 BIGINT");
  }

  @Test
  void malformedRowsAreErrorsWithTheirLine() throws IOException, SQLException {
    write("a.csv", "a,b\n1,\"x\ny\"\n2\n");
    assertThat(error(ALL)).contains("22P04", "a.csv", "line 4 has 1 field", "null_padding");
    assertThat(rows("SELECT * FROM read_csv('@/a.csv', null_padding = true)")).endsWith("2|null");

    write("a.csv", "a,b\n1,2,3\n4,5,6\n");
    assertThat(error(ALL)).contains("line 2 has 3 fields");
    write("a.csv", "a,b\n1,2\n3,\"cut");
    assertThat(error(ALL)).contains("line 3 is never closed");
    write("a.csv", "a,b\n1,\"Al\" Lee\n");
    assertThat(error(ALL)).contains("line 2 has text after a closing quote");
    assertThat(rows("SELECT b FROM read_csv('@/a.csv', quote = '')")).containsExactly("\"Al\" Lee");
  }

  @Test
  void aLineHasALimit() throws IOException, SQLException {
    write("a.csv", "a,b\n1," + "x".repeat(3 << 20) + "\n");
    assertThat(rows("SELECT length(b) FROM '@/a.csv'")).containsExactly(String.valueOf(3 << 20));

    write("a.csv", "a,b\n1," + "x".repeat(18 << 20) + "\n");
    assertThat(error(ALL)).contains("54000", "line 2", "16777216");
  }

  @Test
  void otherEncodingsAreNamedAndNeverGuessed() throws IOException, SQLException {
    Files.write(folder.resolve("a.csv"), CLEAN.getBytes(Charset.forName("windows-1252")));
    Files.write(folder.resolve("b.csv"), CLEAN.getBytes(UTF_16));

    assertThat(error(ALL)).contains("22021", "a.csv", "line 2", "encoding");
    assertThat(rows("SELECT name FROM read_csv('@/a.csv', encoding = 'windows-1252')"))
        .startsWith("Zoë Lee");
    assertThat(rows("SELECT name FROM read_csv('@/b.csv', encoding = 'utf-16')"))
        .startsWith("Zoë Lee");
  }

  @Test
  void gzipIsReadAndMustBeWhole() throws IOException, SQLException {
    Path file = folder.resolve("a.CSV.GZ");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(CLEAN.getBytes(UTF_8));
    }
    assertThat(rows("SELECT id FROM '@/a.CSV.GZ'")).containsExactly("1", "2");

    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 4));
    assertThat(error("SELECT id FROM '@/a.CSV.GZ'")).contains("22P04", "a.CSV.GZ");
  }

  @Test
  void aChangedFileGivesTheNewAnswerEvenWithTheSameSizeAndTime() throws IOException, SQLException {
    FileTime time = Files.getLastModifiedTime(write("a.csv", "a\n100\n"));
    assertThat(rows(ALL)).containsExactly("100");

    Files.setLastModifiedTime(write("a.csv", "b\n1.5\n"), time);
    assertThat(columns(ALL)).isEqualTo("b DOUBLE");
    assertThat(rows(ALL)).containsExactly("1.5");
  }

  @Test
  void piecesEndOnlyBetweenRecords() throws IOException, SQLException {
    List<String> parts = List.of("\n", "\r\n", "\"", ",", " ", "x", "7,y\n", "😀");
    Random random = new Random(1);
    StringBuilder content = new StringBuilder("n,quoted,bare\n");
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 20_000; row++) {
      StringBuilder value = new StringBuilder("v");
      random.ints(random.nextInt(12), 0, parts.size()).forEach(i -> value.append(parts.get(i)));
      String bare = random.nextBoolean() ? "5\" nail" : "y";
      content.append("%d,\"%s\",%s".formatted(row, value.toString().replace("\"", "\"\""), bare));
      content.append(random.nextBoolean() ? "\n" : "\r\n");
      expected.add(row + "|" + value + "|" + bare);
    }
    write("a.csv", content.toString());

    try (Connection smallPieces = connect("&threads=4&debug.batch_rows=7")) {
      assertThat(rows(smallPieces, ALL)).isEqualTo(expected);
      write("a.csv", content + "short\n");
      assertThat(error(smallPieces, ALL))
          .contains("line " + (content.toString().lines().count() + 1) + " ");
    }
  }

  @Test
  void anUnknownOptionIsAnError() throws IOException {
    write("a.csv", CLEAN);

    assertThat(error("SELECT * FROM read_csv('@/a.csv', heder = true)"))
        .contains("heder", "header");
  }
}
