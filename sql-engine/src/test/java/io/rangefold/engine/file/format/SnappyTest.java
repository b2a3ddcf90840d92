package io.rangefold.engine.file.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SnappyTest {
  @Test
  void expandsWhatAircompressorCompresses() throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      byte[] original = new byte[1 + random.nextInt(1 << random.nextInt(19))];
      random.nextBytes(original);
      for (int at = 1; at < original.length; at += random.nextInt(1 << random.nextInt(12))) {
        int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(17)));
        for (int end = at + random.nextInt(100); at < Math.min(end, original.length); at++) {
          original[at] = original[at - distance];
        }
      }

      assertThat(expand(Compression.SNAPPY.compress(original, original.length), original.length))
          .isEqualTo(original);
    }
  }

  @Test
  void readsDistancesOfFourBytes() {
    byte[] block = {5, 1 << 2, 'a', 'b', 2 << 2 | 3, 2, 0, 0, 0};

    assertThat(expand(block, 5)).containsExactly('a', 'b', 'a', 'b', 'a');
  }

  @Test
  void refusesACopyOfWhatWasNotWritten() {
    assertThatThrownBy(() -> expand(new byte[] {5, 0, 'a', 1, 0}, 5))
        .hasMessageContaining("damaged");
    assertThatThrownBy(() -> expand(new byte[] {5, 0, 'a', 1, 2}, 5))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  private static byte[] expand(byte[] block, int size) {
    byte[] output = new byte[size + Scratch.PADDING];
    byte[] input = Arrays.copyOf(block, block.length + Scratch.PADDING);
    return Arrays.copyOf(output, Snappy.expand(input, 0, block.length, output));
  }
}
