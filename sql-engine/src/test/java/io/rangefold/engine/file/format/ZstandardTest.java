package io.rangefold.engine.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ZstandardTest {
  private static final String TEXT = "range fold ".repeat(20);

  /** From {@code zstd --ultra -22} on a pipe: a window of 128 MB, and a checksum. */
  private static final String LEVEL_22 =
      "28b52ffd04889500005872616e676520666f6c642001004e53c50bda75818a";

  private static final String SKIPPABLE = "532a4d18" + "02000000" + "abcd";

  @Test
  void aWindowOfAnySizeIsAccepted() {
    assertThat(expand(LEVEL_22)).isEqualTo(TEXT);
  }

  @Test
  void framesMayFollowEachOtherAndSkippableOnes() {
    assertThat(expand(SKIPPABLE + LEVEL_22 + SKIPPABLE + LEVEL_22)).isEqualTo(TEXT + TEXT);
  }

  private static String expand(String hex) {
    byte[] input = HexFormat.of().parseHex(hex);
    byte[] target = new byte[1000];
    return new String(target, 0, Zstandard.expand(input, 0, input.length, target, 1000), UTF_8);
  }
}
