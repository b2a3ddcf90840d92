package io.rangefold.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rangefold.Rangefold;
import io.rangefold.TableData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Other people's files: parquet-testing, arrow-testing and csv-spectrum, where they are at hand.
 */
@EnabledIf("hasFiles")
class PublicFilesTest extends FileFixture {
  private static final Path DATA =
      Path.of(Files.isDirectory(Path.of("sql-tests")) ? ".." : "../..", "shared/data")
          .toAbsolutePath();

  static boolean hasFiles() {
    return Files.isDirectory(DATA);
  }

  @Override
  Connection connect(String moreSettings) throws SQLException {
    return DriverManager.getConnection("jdbc:rangefold:?files=" + DATA + "," + folder);
  }

  /** Each file is copied out, so that DuckDB can compare it with its own reading. */
  @TestFactory
  Stream<DynamicTest> parquetReadsAsInDuckDb() throws IOException {
    return each(
        "parquet",
        // DuckDB refuses a map without values, which has its own test.
        ".*(?<!map_no_value)\\.parquet",
        file -> {
          try (Connection duck = duckDb()) {
            // DuckDB wraps around at the far dates in this file, which Spark wrote so.
            String sql =
                "SELECT * FROM '"
                    + file
                    + "'"
                    + (file.toString().contains("int96") ? " LIMIT 5" : "");
            run("COPY (" + sql + ") TO '@/copy.parquet'");

            // It also reads this file's legacy timestamps without the zone that the format gives
            // them.
            String zone = file.toString().contains("nested_structs.rust") ? "+00'" : "'";
            assertThat(
                    rows(duck, "FROM '@/copy.parquet'").stream().map(row -> row.replace(zone, "'")))
                .containsExactlyElementsOf(rows(duck, sql));
          }
        });
  }

  @Test
  void aMapWithoutValuesIsTheListOfItsKeys() throws SQLException {
    String from = " FROM '" + DATA.resolve("parquet/map_no_value.parquet") + "'";

    assertThat(rows("SELECT my_map::VARCHAR, my_map_no_v::VARCHAR, my_map_no_v = my_list" + from))
        .containsExactly(
            "{1=NULL, 2=NULL, 3=NULL}|[1, 2, 3]|true",
            "{4=NULL, 5=NULL, 6=NULL}|[4, 5, 6]|true",
            "{7=NULL, 8=NULL, 9=NULL}|[7, 8, 9]|true");
  }

  @TestFactory
  Stream<DynamicTest> arrowReadsAsItsJsonSays() throws IOException {
    return each(
        "arrow",
        ".*\\.(arrow_file|stream)",
        file -> {
          ArrowJson json;
          try (InputStream in =
              new GZIPInputStream(Files.newInputStream(sibling(file, ".json.gz")))) {
            json = new ArrowJson(new ObjectMapper().readTree(in));
          }
          for (int column = 0; column < json.width(); column++) {
            String sql =
                "SELECT \"%s\" FROM read_arrow('%s', floor_nanoseconds = %s)"
                    .formatted(json.name(column), file, json.needsFlooring(column));
            if (json.isNested(column)) {
              assertThat(asJson(sql)).as(sql).isEqualTo(json.expectedJson(column));
            } else {
              assertThat(ArrowJson.values(connection, sql))
                  .as(sql)
                  .isEqualTo(json.expected(column));
            }
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> nestedVectorsReadAsTheirFilesDo() throws IOException {
    return each(
        "arrow",
        ".*(map|nested.*)\\.arrow_file",
        file -> {
          try (BufferAllocator allocator = new RootAllocator();
              ArrowReader reader = new ArrowFileReader(Files.newByteChannel(file), allocator)) {
            connection.unwrap(Rangefold.class).register("vectors", TableData.of(reader));

            assertThat(rows("SELECT * FROM vectors"))
                .isNotEmpty()
                .isEqualTo(rows("SELECT * FROM read_arrow('" + file + "')"));
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> csvReadsAsItsJsonSays() throws IOException {
    return each(
        "csv",
        ".*\\.csv",
        file -> {
          // The copies at hand have had their line ends converted, and their answers have not.
          boolean crlf = Files.readString(file, UTF_8).contains("\r\n");
          List<String> expected = new ArrayList<>();
          for (JsonNode row : new ObjectMapper().readTree(sibling(file, ".json").toFile())) {
            StringJoiner cells = new StringJoiner("|");
            row.forEach(cell -> cells.add(crlf ? cell.asText() : cell.asText().replace("\r", "")));
            expected.add(cells.toString());
          }

          assertThat(rows("SELECT * FROM '" + file + "'")).isEqualTo(expected);
        });
  }

  /** A query's one column, as DuckDB spells in JSON what we write of it. */
  private List<String> asJson(String sql) throws SQLException {
    run("COPY (" + sql + ") TO '@/copy.parquet'");
    try (Connection duck = duckDb()) {
      return rows(duck, "SELECT to_json(v) FROM '@/copy.parquet' t(v)");
    }
  }

  private static Path sibling(Path file, String ending) {
    return file.resolveSibling(file.getFileName().toString().replaceFirst("\\.\\w+$", ending));
  }

  private static Stream<DynamicTest> each(String format, String names, ThrowingConsumer<Path> check)
      throws IOException {
    try (Stream<Path> files = Files.list(DATA.resolve(format))) {
      List<Path> chosen = files.filter(file -> file.toString().matches(names)).sorted().toList();
      return DynamicTest.stream(chosen.stream(), file -> file.getFileName().toString(), check);
    }
  }
}
