package io.rangefold.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.parquet.format.Encoding;

/**
 * Writes small sound files of each format, from which fuzzing starts. With the test class path:
 *
 * <pre>
 * java --add-opens=java.base/java.nio=ALL-UNNAMED io.rangefold.file.FuzzSeeds seeds
 * java -Xmx512m com.code_intelligence.jazzer.Jazzer '--instrumentation_includes=io.rangefold.**' \
 *     '--target_class=io.rangefold.file.FileFuzzer$Parquet' -max_total_time=600 seeds/parquet
 * </pre>
 */
public final class FuzzSeeds {
  static final List<String> FORMATS = List.of("csv", "json", "parquet", "arrow");

  private static final String SPELLINGS =
      """
      Title;;

      a; b; c; d; e
      1.234,5; 25/12/2026; "x
      ""y"; 3 Apr 2026 1:05 PM; 00123
      (2,50); 03/04/2026; é; 2026-04-03T10:30:00Z; 12345678901234567.89
      ;;;;
      """;

  /** Forty of them fill several of the fuzzer's blocks. */
  private static final String RECORD =
      """
      {"a": 1, "s": {"t": "2026-04-03T10:30:00Z", "l": [[], [{"x": NaN}]]},
       "m": {"k": 1e30, "K": 12345678901234567.89}, "j": [true, "é\\u00e9\\"]"]}""";

  private FuzzSeeds() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    write(Path.of(arguments[0]).toAbsolutePath());
  }

  /** Fills a folder for each format. */
  static void write(Path folder) throws IOException, SQLException {
    for (String format : FORMATS) {
      Files.createDirectories(folder.resolve(format));
    }
    Files.writeString(folder.resolve("csv/spellings.csv"), SPELLINGS);
    Files.writeString(
        folder.resolve("csv/report.csv"),
        "Sales\nday,2024,2025\n,kg,-\n2026-04-03 10:30:00,-1.5,7\n,2,0\nTotal,1,7\n");
    Files.writeString(
        folder.resolve("csv/nested.csv"),
        """
        l|s|m|u|j
        ['a,b', NULL]|{'a': 1, 'b': [2026-04-03]}|{k=0.5}|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|[1, {}]
        []|||| null
        """);
    Files.writeString(folder.resolve("json/lines.json"), (RECORD + "\n{\"a\": 2.5}\n").repeat(40));
    Files.writeString(folder.resolve("json/array.json"), "[" + (RECORD + ",").repeat(40) + "null]");
    Files.write(folder.resolve("arrow/coded.arrows"), ArrowSamples.withChangingDictionary(32));
    Files.write(folder.resolve("arrow/lz4.arrow"), ArrowSamples.compressed(false, 40));
    Files.write(folder.resolve("arrow/zstd.arrow"), ArrowSamples.compressed(true, 40));
    Files.write(folder.resolve("arrow/views.arrows"), ArrowSamples.listViews(false));
    Files.write(
        folder.resolve("parquet/legacy.parquet"),
        ParquetSamples.of(
            "repeated a { repeated x ; optional y ; }",
            2,
            Encoding.BIT_PACKED,
            "0,2,1 2,2,2*40 | 1,1 0,0",
            "0,2,5 | 1,1 0,0"));
    writeWithDuckDb(folder.resolve("parquet"));
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:?files=" + folder);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t " + CopyTest.COLUMNS);
      statement.execute("INSERT INTO t " + CopyTest.ROWS);
      for (String name :
          List.of(
              "csv/all.csv",
              "json/all.jsonl",
              "parquet/all.parquet",
              "arrow/all.arrow",
              "arrow/all.arrows")) {
        statement.execute("COPY t TO '" + folder.resolve(name) + "'");
      }
      statement.execute(
          "COPY (SELECT * FROM '%s') TO '%s'"
              .formatted(
                  folder.resolve("parquet/nested.parquet"), folder.resolve("arrow/nested.arrow")));
    }
  }

  /** These have other encodings, and no checksums to stop a change from reaching the decoders. */
  private static void writeWithDuckDb(Path folder) throws SQLException {
    try (Connection duck = FileFixture.duckDb();
        Statement statement = duck.createStatement()) {
      statement.execute(
          "COPY (%s FROM range(20) r(n)) TO '%s' (COMPRESSION uncompressed)"
              .formatted(NestedFilesTest.NESTED, folder.resolve("nested.parquet")));
      for (String options :
          List.of("uncompressed v1", "uncompressed v2", "snappy v1", "zstd v2", "lz4 v2")) {
        String[] words = options.split(" ", -1);
        statement.execute(
            "COPY (%s FROM range(40) r(n)) TO '%s' (FORMAT parquet, COMPRESSION %s, PARQUET_VERSION %s)"
                .formatted(
                    ParquetTest.VARIED,
                    folder.resolve(words[0] + "-" + words[1]),
                    words[0],
                    words[1]));
      }
    }
  }
}
