package io.rangefold.runtime.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ByteStringsTest {
  @Test
  void ordersByUnsignedBytesAtEveryLength() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 20_000; trial++) {
      byte[] left = new byte[30];
      random.nextBytes(left);
      byte[] right = Arrays.copyOfRange(left, 2, 30);
      right[random.nextInt(right.length)] = (byte) random.nextInt();
      int leftTo = random.nextInt(2, 31);
      int rightTo = random.nextInt(29);
      assertThat(Integer.signum(ByteStrings.compare(left, 2, leftTo, right, 0, rightTo)))
          .isEqualTo(Integer.signum(Arrays.compareUnsigned(left, 2, leftTo, right, 0, rightTo)));
    }
  }
}
