package io.rangefold.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.Rangefold;
import io.rangefold.TableData;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowTest extends FileFixture {
  @Test
  void aDictionaryMayBeExtendedAndReplaced() throws IOException, SQLException {
    Files.write(folder.resolve("a.arrows"), ArrowSamples.withChangingDictionary(32));

    assertThat(rows("SELECT s FROM '@/a.arrows'")).containsExactly("b", "a", "c", "a", "z");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void compressedViewsAreRead(boolean zstd) throws IOException, SQLException {
    Files.write(folder.resolve("a.arrow"), ArrowSamples.compressed(zstd, 1500));

    assertThat(rows("SELECT n, s FROM '@/a.arrow'"))
        .isEqualTo(
            IntStream.range(0, 1500)
                .mapToObj(n -> n + "|" + (n % 2 == 0 ? "the text of row " + n : null))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void listViewsMayOverlapInAnyOrder(boolean large) throws IOException, SQLException {
    Files.write(folder.resolve("a.arrows"), ArrowSamples.listViews(large));

    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader =
            new ArrowStreamReader(Files.newByteChannel(folder.resolve("a.arrows")), allocator)) {
      connection.unwrap(Rangefold.class).register("vectors", TableData.of(reader));

      assertThat(rows("SELECT v FROM '@/a.arrows'"))
          .containsExactly("[2, 3]", "null", "[1, 2, 3]", "[]", "[1]")
          .isEqualTo(rows("SELECT v FROM vectors"));
    }
  }

  @Test
  void aShortFileWithAHugeListMeetsALimit() throws IOException, SQLException {
    Files.write(folder.resolve("a.arrows"), ArrowSamples.hugeList());

    try (Connection small = connect("&memory_limit=16MB")) {
      assertThat(error(small, "SELECT v FROM '@/a.arrows'")).contains("53200");
    }
  }

  @Test
  void aStreamNeedsNoEndMarker() throws IOException, SQLException {
    byte[] whole = ArrowSamples.withChangingDictionary(32);
    Files.write(folder.resolve("a.arrows"), Arrays.copyOf(whole, whole.length - 8));

    assertThat(rows("SELECT s FROM '@/a.arrows'")).containsExactly("b", "a", "c", "a", "z");
  }

  @Test
  void decimalsOf32And64BitsAreRead() throws IOException, SQLException {
    Files.write(
        folder.resolve("a.arrows"),
        ArrowSamples.ofIntegers(new ArrowType.Decimal(9, 2, 32), 32, -999_999_999, 5));
    Files.write(
        folder.resolve("b.arrows"),
        ArrowSamples.ofIntegers(new ArrowType.Decimal(18, 1, 64), 64, -123_456_789_012_345_678L));

    assertThat(rows("SELECT v FROM '@/a.arrows'")).containsExactly("-9999999.99", "0.05");
    assertThat(rows("SELECT v FROM '@/b.arrows'")).containsExactly("-12345678901234567.8");
  }

  @Test
  void aColumnAfterAUnionOfVersion4IsFound() throws IOException, SQLException {
    copyResource("v4_union.arrow");

    assertThat(rows("SELECT b FROM '@/v4_union.arrow'")).containsExactly("false", "null", "true");
  }

  @Test
  void aCodecMayBeNamedInAMessagesMetadata() throws IOException, SQLException {
    copyResource("v017.feather");

    assertThat(rows("SELECT SUM(k) FROM '@/v017.feather'")).containsExactly("129");
  }

  @Test
  void theFirstFeatherIsNotCalledDamaged() throws IOException {
    write("a.feather", "FEA1 and its columns FEA1");

    assertThat(error("SELECT * FROM '@/a.feather'")).contains("Feather version 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.arrow", "a.arrows"})
  void arrowsOwnReaderGetsWhatCopyWrote(String name) throws IOException, SQLException {
    run(
        """
        COPY (SELECT n, nullif('é' || n, 'é66000') AS s, nullif(n % 3 = 0, n % 5 = 0) AS b
          FROM generate_series(1, 66003) g(n)) TO '@/"""
            + name
            + "'");
    List<String> read = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        SeekableByteChannel in = Files.newByteChannel(folder.resolve(name));
        ArrowReader reader =
            name.endsWith("s")
                ? new ArrowStreamReader(in, allocator)
                : new ArrowFileReader(in, allocator)) {
      while (reader.loadNextBatch()) {
        reader.getVectorSchemaRoot().contentToTSVString().lines().skip(1).forEach(read::add);
      }
    }

    assertThat(read.stream().map(row -> row.replace('\t', '|')).toList())
        .hasSize(66003)
        .isEqualTo(rows("SELECT * FROM '@/" + name + "'"))
        .endsWith("66000|null|null", "66001|é66001|null", "66002|é66002|null", "66003|é66003|true");
  }
}
