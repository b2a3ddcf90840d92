package io.rangefold.engine.file.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
  void readsPagesOfNumbers() throws IOException {
    Random random = new Random(1);
    for (int bits = 1; bits < 40; bits++) {
      ByteBuffer page = ByteBuffer.allocate(20_000 * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      random.longs(20_000, 0, 1L << bits).forEach(page::putLong);

      assertThat(
              expand(Compression.SNAPPY.compress(page.array(), page.capacity()), page.capacity()))
          .isEqualTo(page.array());
    }
  }

  @Test
  void bytesAfterTheBlockAreNotTakenForACopy() {
    byte[] block =
        Arrays.copyOf(new byte[] {9, 7 << 2, 1, 2, 3, 4, 5, 6, 7, 8, 0, 9, 1, 8}, Scratch.PADDING);

    assertThat(Snappy.expand(block, 0, 12, new byte[Scratch.PADDING])).isEqualTo(9);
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
