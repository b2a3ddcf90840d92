package io.rangefold.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row that could be data is read or named in an error. A slash stands for a line end. */
class CsvFirstRowsTest extends FileFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,Ada,NA/2,Bob,30                           |                     | 2
          1,,/2,,/3,x,y                               |                     | 3
          ,,/1,2,3                                    |                     | 2
          7,Ada/x2,Bob/9,Cy                           |                     | 3
          NaN,1/2.5,3                                 |                     | 2
          ,name/0,Ada/1,Bob                           |                     | 2
          Ada,,/Bob,,/Cy,x,y                          | header = false      | 3
          a,,/x,y,z/1,2,3                             | header = true, header_rows = 1 | 2
          Staff,,/,,/1,Ada,2/2,Bob,3                  |                     | 2
          price//1,5/2,5                              |                     | 3
          Staff//name,city/Ada,Rome                   |                     | 1
          Our staff,,/,,/name,city,team/Ada,Rome,red  |                     | 1
          Our staff,,/,,/id,name,age/1,Ada,2          | header = true       | 1
          Acme,,/Our staff,,/,,/id,name,age/1,Ada,2   |                     | 1
          Sales report//amount/1/2                    |                     | 2
          Sales report//amount/1/2                    | header = true       | 4
          Sales,,/id,name,age/1,Ada,2/2,Bob,3         | header_rows = 2     | 2
          name,weight/,/Ada,70/Bob,80                 | header_rows = 2     | 2
          Our staff,/,/name,weight/,kg/Ada,70         | header_rows = 2     | 1
          "","name"/"1","Ada"/"2","Bob"               |                     | 2
          land,2026-01,2026-02/Chad,1,2               |                     | 1
          2026-01,Ada/2026-02,Bob                     |                     | 2
          land,1960,1961,1962/Chad,1.5,2,3            |                     | 1
          Ada,2010,2011,2012/Bob,2001,2005,2020       |                     | 2
          1,Ada,a;b/2,Bob,c;d                         |                     | 2
          `#made by a, b/#for c, d/id,name,age/1,Ada,2` |                   | 1
          track\tname=a/c1\t1\t2                      |                     | 1
          sep=x/a                                     | header = false      | 2
          `# run=7/# contig=c1/c1\t100\t250/c2\t1\t9` |                     | 2
          `# run=7/c1\t100\t250/c2\t1\t9`             | header = false      | 2
          browser position c1:1-9/track name=a/c1\t1\t2 |                   | 1
          `##format=a/#CHROM\tPOS/1\t100/1\t200`      |                     | 2
          `#!build 7/1\tid "g"; n "a";/1\tid "h"; n "b";` |                 | 2
          `#f00,1/#0f0,2`                             |                     | 2
          `#c1,520/c1,600`                            |                     | 2
          `# a/1/2`                                   | comment = '', header = false | 3
          `# a/x/y`                                   | header = false      | 3
          c1\t100/#c1\t520/c2\t600                    | comment = '#'       | 2
          % a/#1,2/% b, "c/3,4/%                      | comment = '%', header = false | 2
          a,b/1,2/,/,                                 | skip_footer = 0     | 3
          n/1//                                       | skip_footer = 0     | 3
          """)
  void everyRowIsRead(String lines, String options, int count) throws IOException, SQLException {
    assertThat(rows(select(lines, options))).hasSize(count);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,Ada,old/2,Bob,30                          |               | line 1 is ambiguous
          Ada,NA/Bob,30                               |               | line 1 is ambiguous
          Ada,/Bob,30                                 |               | line 1 is ambiguous
          Ada,2026-02-30/Bob,2026-02-28               |               | line 1 is ambiguous
          Ada,,/Bob,,/Cy,x,y/Di,z,w                   |               | line 1 is ambiguous
          Ada,,/,,/Cy,x,y/Di,z,w                      |               | line 1 is ambiguous
          c1\t1900\t2000/c1\t35000\t35100             |               | line 1 is ambiguous
          Ada/Bob/Cy,x,y/Di,z,w                       |               | skip = 2
          Export of today/1\t2/3\t4                   |               | skip = 1
          Report//amount/1/2                          |               | skip = 2
          Staff/id,name/1,Ada                         | header = true | skip = 1
          name/Ada/Bob//name,age/Cy,3                 |               | skip = 4
          name/Ada Lee/Bob//name,age/Cy,3             |               | skip = 4
          item/fig/pear//fruit,qty/plum,3             |               | skip = 4
          item/fig/pear/red plum//fruit,qty/kiwi,3    |               | skip = 5
          name,city/Ada,Rome//id,a,b,c/1,2,3,4        |               | line 4 has 4 fields
          ,name/1,Ada/2,Bob                           |               | line 1 is ambiguous
          a,b/1,2/3,4/a,b,c/5,6,7/8,9,10/11,12,13     |               | line 4 has 3 fields
          a,b/1,2/3,4/a,b,c/5,6,7/8,9,10/11,12,13     | header = true | line 4 has 3 fields
          item,qty/apple,3/plum,no,late/fig,5,6/a,7,8 | header = true | line 3 has 3 fields
          `# a/1,2,3/4,5,6`                           | skip = 0      | line 1 is ambiguous
          a,b/1,2/# note/3,4                          |               | comment
          a,b/# "/# note/3                            | comment = '#' | line 4 has 1 field
          a;b                                         | comment = ';', delim = ';' | comment must be
          """)
  void aDoubtfulRowIsNamed(String lines, String options, String message) throws IOException {
    assertThat(error(select(lines, options))).startsWith("22").contains(message);
  }

  @Test
  void copyDropsNoFirstRow() throws IOException, SQLException {
    run("CREATE TABLE people (id INTEGER, name VARCHAR, age INTEGER)");
    write("a.csv", "1,Ada,NA\n2,Bob,30\n");
    assertThat(error("COPY people FROM '@/a.csv'")).contains("22018", "line 1", "'NA'", "nullstr");

    run("CREATE TABLE notes (name VARCHAR, a VARCHAR, b VARCHAR)");
    write("a.csv", "Ada,,\nBob,,\nCy,x,y\nDi,z,w\n");
    write("b.csv", "Notes,,\n,,\nname,a,b\nEd,,\n");
    run("COPY notes FROM '@/*.csv'");
    assertThat(rows("SELECT name FROM notes")).containsExactly("Ada", "Bob", "Cy", "Di", "Ed");

    run("COPY notes FROM '@/b.csv' (HEADER)");
    assertThat(rows("SELECT name FROM notes")).endsWith("Di", "Ed", "Ed");
  }

  @Test
  void commentsAreKnownFromQuotedLinesInEveryPiece() throws IOException, SQLException {
    write("a.csv", "n,s\n" + "# 5,\"\n1,\"a\n#b\"\n#\"\n2, \"c\"\n".repeat(3000));

    try (Connection smallPieces = connect("&threads=2&debug.batch_rows=3")) {
      String sql = "SELECT s, SUM(n) FROM read_csv('@/a.csv', comment = '#') GROUP BY s ORDER BY s";
      assertThat(rows(smallPieces, sql)).containsExactly("a\n#b|3000", "c|6000");
    }
  }

  @Test
  void noRowOfAnUntidyTableWithoutHeaderIsLost() throws IOException, SQLException {
    String[][] columns = {
      {"1", "2010", "2011", "-5", "88000", "NA", "", ""},
      {"1.5", "NaN", "NULL", "0", "", ""},
      {"2026-03-04", "infinity", "null", "", ""},
      {"Ada", "Al Lee", "#x", "-", "", ""}
    };
    Random random = new Random(1);
    int read = 0;
    for (int round = 0; round < Integer.getInteger("rounds", 300); round++) {
      // A full row of text would be a header, so one column at least has numbers.
      int[] kinds = random.ints(2 + random.nextInt(3), 0, columns.length).toArray();
      kinds[random.nextInt(kinds.length)] = 0;
      String delimiter = List.of(",", "\t", ";").get(random.nextInt(3));
      List<String> lines = new ArrayList<>();
      for (int row = random.nextInt(5); row >= 0; row--) {
        lines.add(
            IntStream.of(kinds)
                .mapToObj(kind -> columns[kind][random.nextInt(columns[kind].length)])
                .collect(joining(delimiter)));
      }
      lines.add(IntStream.of(kinds).mapToObj(kind -> columns[kind][0]).collect(joining(delimiter)));
      try {
        assertThat(rows(select(String.join("/", lines), null)))
            .as("%s", lines)
            .hasSameSizeAs(lines);
        read++;
      } catch (SQLException e) {
        assertThat(e.getMessage()).contains("is ambiguous", "header = false");
      }
    }
    assertThat(read).isGreaterThan(100);
  }

  private String select(String lines, String options) throws IOException {
    write("a.csv", lines.replace('/', '\n') + "\n");
    return "SELECT * FROM read_csv('@/a.csv'" + (options == null ? "" : ", " + options) + ")";
  }
}
