package io.rangefold.runtime.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteStringsTest {
  @Test
  void comparesAsArraysDoes() {
    Random random = new Random(1);
    for (int trial = 0; trial < 50_000; trial++) {
      byte[] left = new byte[1 + random.nextInt(30)];
      byte[] right = new byte[1 + random.nextInt(30)];
      left[random.nextInt(left.length)] = (byte) random.nextInt();
      right[random.nextInt(right.length)] = (byte) random.nextInt();
      int leftEnd = 1 + random.nextInt(left.length);
      int rightEnd = random.nextInt(right.length + 1);
      int length = Math.min(leftEnd - 1, rightEnd);
      assertThat(Integer.signum(ByteStrings.compare(left, 1, leftEnd, right, 0, rightEnd)))
          .isEqualTo(Integer.signum(Arrays.compareUnsigned(left, 1, leftEnd, right, 0, rightEnd)));
      assertThat(ByteStrings.same(left, 1, right, 0, length))
          .isEqualTo(Arrays.equals(left, 1, 1 + length, right, 0, length));
    }
  }
}
