package io.rangefold.runtime.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NarrowWordsTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 127, 128, 255, 256, 32_768, 65_535, 65_536, 1L << 31, (1L << 32) - 1})
  void marksExactlyTheWordsOutsideARange(long span) {
    SplittableRandom random = new SplittableRandom(span);
    for (long min : new long[] {Long.MIN_VALUE, -span / 2, Long.MAX_VALUE - span}) {
      for (int trial = 0; trial < 200; trial++) {
        long one = min + edgeOrAny(random, span);
        long other = min + edgeOrAny(random, span);
        long lower = Math.min(one, other);
        long upper = Math.max(one, other);
        long[] edges = {
          lower, upper, Math.max(min + 1, lower) - 1, Math.min(min + span - 1, upper) + 1
        };
        long[] words = new long[1 + random.nextInt(300)];
        for (int i = 0; i < words.length; i++) {
          words[i] =
              random.nextBoolean() ? edges[random.nextInt(4)] : min + edgeOrAny(random, span);
        }
        if (upper - lower < span) {
          check(
              words,
              new NarrowWords(words, words.length, min, min + span),
              random.nextInt(words.length),
              lower,
              upper);
        }
      }
    }
  }

  private static long edgeOrAny(SplittableRandom random, long span) {
    long[] choices = {0, span, span / 2, (span + 1) / 2, random.nextLong(span + 1)};
    return choices[Math.min(4, random.nextInt(8))];
  }

  private static void check(long[] words, NarrowWords packed, int from, long lower, long upper) {
    int count = words.length - from;
    long[] mask = new long[(count + 63) / 64];
    packed.markOutside(from, count, lower, upper, mask);
    long[] decoded = new long[count];
    packed.decode(from, count, decoded);
    BitSet expected = new BitSet();
    for (int i = 0; i < count; i++) {
      assertThat(decoded[i]).isEqualTo(words[from + i]);
      expected.set(i, decoded[i] < lower || decoded[i] > upper);
    }
    assertThat(BitSet.valueOf(mask).get(0, count)).isEqualTo(expected);
  }
}
