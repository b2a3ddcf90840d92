package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class XlsxTest extends FileFixture {
  @Test
  void textIsNeverAFormulaAndKeepsEveryCharacter() throws Exception {
    run(
        "COPY (SELECT '=1+1' AS \"=A2\", '+1' AS b, '007' AS c, ' <a>&' || chr(13) || chr(10) AS d,"
            + " chr(0) || chr(27) || '_x0041_😀' AS e, 'a' || chr(13) || 'b' AS f, '' AS g, [1, 2] AS h) TO '@/a.xlsx'");

    assertThat(cells())
        .startsWith("A1 text =A2")
        .endsWith(
            "A2 text =1+1",
            "B2 text +1",
            "C2 text 007",
            "D2 text  <a>&\r\n",
            "E2 text _x0000__x001B__x005F_x0041_😀",
            "F2 text a\rb",
            "G2 text ",
            "H2 text [1, 2]");
  }

  @Test
  void aValueIsANumberOnlyIfASpreadsheetHoldsItExactly() throws Exception {
    run(
        "COPY (SELECT 999999999999999, 1234567890123456, 12.50, 0.1234567890123456, CAST(0.1 AS REAL), 0.1e0 + 0.2e0,"
            + " CAST('NaN' AS DOUBLE), true, NULL, DATE '2026-01-01', DATE '1900-02-28', TIMESTAMP '2026-01-01 12:00:00',"
            + " TIMESTAMP '2026-01-01 12:00:00.000001', TIME '06:00:00') TO '@/a.xlsx' (HEADER false)");

    assertThat(cells())
        .containsExactly(
            "A1 n 999999999999999",
            "B1 text 1234567890123456",
            "C1 n 12.50",
            "D1 text 0.1234567890123456",
            "E1 n 0.1",
            "F1 n 0.30000000000000004",
            "G1 text NaN",
            "H1 b 1",
            "J1 n 46023",
            "K1 text 1900-02-28",
            "L1 n 46023.5",
            "M1 text 2026-01-01 12:00:00.000001",
            "N1 n 0.25");
  }

  @Test
  void everyRowIsWrittenOnceInOrder() throws Exception {
    run("COPY (SELECT i FROM range(40000) t(i)) TO '@/a.xlsx' (SHEET 'R&D')");

    assertThat(cells())
        .isEqualTo(
            Stream.concat(
                    Stream.of("A1 text i"),
                    IntStream.range(0, 40_000).mapToObj(i -> "A" + (i + 2) + " n " + i))
                .toList());
    assertThat(((Element) elements("xl/workbook.xml", "sheet").item(0)).getAttribute("name"))
        .isEqualTo("R&D");
    run("COPY (SELECT 1 AS i WHERE false) TO '@/a.xlsx'");
    assertThat(cells()).containsExactly("A1 text i");
  }

  @Test
  void whatASheetCannotHoldLeavesTheOldFile() throws IOException, SQLException {
    write("a.xlsx", "old");

    assertThat(error("COPY (SELECT repeat('😀', 16384) AS s) TO '@/a.xlsx'"))
        .contains("54000", "row 2", "\"s\"", "32767");
    assertThat(error("COPY (SELECT NULL AS s FROM range(1048576)) TO '@/a.xlsx'"))
        .contains("54000", "1048576 rows");
    assertThat(error("COPY (SELECT 1) TO '@/a.xlsx' (SHEET 'a/b')")).contains("22023", "sheet");
    assertThat(error("SELECT * FROM '@/a.xlsx'")).contains("42000", "not read");
    assertThat(Files.readString(folder.resolve("a.xlsx"))).isEqualTo("old");
    assertThat(folder.toFile().list()).containsExactly("a.xlsx");
  }

  /** Each cell with a value, as its place, its type and its contents. */
  private List<String> cells() throws Exception {
    assertThat(elements("xl/worksheets/sheet1.xml", "f").getLength()).isZero();
    NodeList cells = elements("xl/worksheets/sheet1.xml", "c");
    return IntStream.range(0, cells.getLength())
        .mapToObj(i -> (Element) cells.item(i))
        .filter(Element::hasChildNodes)
        .map(
            cell ->
                String.join(
                    " ",
                    cell.getAttribute("r"),
                    cell.getAttribute("t").replace("inlineStr", "text"),
                    cell.getTextContent()))
        .toList();
  }

  private NodeList elements(String part, String tag) throws Exception {
    try (ZipFile zip = new ZipFile(folder.resolve("a.xlsx").toFile());
        InputStream in = zip.getInputStream(zip.getEntry(part))) {
      return DocumentBuilderFactory.newInstance()
          .newDocumentBuilder()
          .parse(in)
          .getElementsByTagName(tag);
    }
  }
}
