package io.rangefold.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFilesTest extends FileFixture {
  private static final int CHANGES_PER_FILE = 150;

  @TempDir static Path seeds;

  @BeforeAll
  static void writeSeeds() throws IOException, SQLException {
    FuzzSeeds.write(seeds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow"})
  void aCutFileIsRefusedUnlessItIsAStreamOfWholeMessages(String format) throws IOException {
    for (Path seed : seeds(format)) {
      byte[] whole = Files.readAllBytes(seed);
      assertThat(FileFuzzer.read(format, whole)).as("%s", seed).isTrue();
      Set<Long> ends = seed.toString().endsWith(".arrows") ? messageEnds(whole) : Set.of();
      for (int length = whole.length - 8; length >= 0; length -= 8) {
        assertThat(FileFuzzer.read(format, Arrays.copyOf(whole, length)))
            .as("%s", seed)
            .isEqualTo(ends.contains((long) length));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet", "arrow"})
  void changedBytesGiveValuesOrAnErrorThatNamesTheFile(String format) throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (Path seed : seeds(format)) {
      for (int change = 0; change < CHANGES_PER_FILE; change++) {
        byte[] bytes = Files.readAllBytes(seed);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        refused += FileFuzzer.read(format, bytes) ? 0 : 1;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void aChangedPageOfOursFailsItsChecksum() throws IOException, SQLException {
    run("COPY (SELECT n FROM generate_series(1, 100) s(n)) TO '@/a.parquet' (COMPRESSION none)");
    byte[] bytes = Files.readAllBytes(folder.resolve("a.parquet"));
    bytes[200]++;
    Files.write(folder.resolve("a.parquet"), bytes);

    assertThat(error("SELECT * FROM '@/a.parquet'")).contains("a.parquet", "checksum");
  }

  @Test
  void dictionaryIndexesOfNoKnownWidthAreRefused() throws IOException {
    Files.write(folder.resolve("a.arrows"), ArrowSamples.withChangingDictionary(96));

    assertThat(error("SELECT * FROM '@/a.arrows'")).contains("22P04", "a.arrows", "96 bits");
  }

  @Test
  void aTimeThatIsNotWithinADayIsRefused() throws SQLException {
    try (Connection duck = duckDb()) {
      run(duck, "COPY (SELECT TIME '24:00:00' AS t) TO '@/a.parquet'");
    }

    assertThat(error("SELECT * FROM '@/a.parquet'")).contains("a.parquet", "\"t\"", "TIME");
  }

  @Test
  void footersThatClaimTooMuchAreRefused() throws IOException {
    byte[] hugeList = {0x29, (byte) 0xFC, -1, -1, -1, -1, 0x07};
    byte[] nestedStructures = new byte[100_000];
    Arrays.fill(nestedStructures, (byte) 0xFC);

    assertThat(errorOfFooter(hugeList, hugeList.length)).contains("22P04", "a.parquet");
    assertThat(errorOfFooter(nestedStructures, nestedStructures.length))
        .contains("22P04", "a.parquet");
    assertThat(errorOfFooter(hugeList, Integer.MAX_VALUE)).contains("54000", "a.parquet", "limit");
  }

  private String errorOfFooter(byte[] footer, int claimedLength) throws IOException {
    byte[] magic = "PAR1".getBytes(US_ASCII);
    ByteBuffer file = ByteBuffer.allocate(footer.length + 12).order(ByteOrder.LITTLE_ENDIAN);
    Files.write(
        folder.resolve("a.parquet"),
        file.put(magic).put(footer).putInt(claimedLength).put(magic).array());
    return error("SELECT * FROM '@/a.parquet'");
  }

  private static Set<Long> messageEnds(byte[] stream) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(stream);
    ReadChannel channel = new ReadChannel(Channels.newChannel(in));
    Set<Long> ends = new HashSet<>();
    for (MessageMetadataResult next; (next = MessageSerializer.readMessage(channel)) != null; ) {
      in.skipNBytes(next.getMessageBodyLength());
      ends.add((long) stream.length - in.available());
    }
    return ends;
  }

  private static List<Path> seeds(String format) throws IOException {
    try (Stream<Path> files = Files.list(seeds.resolve(format))) {
      return files.sorted().toList();
    }
  }
}
