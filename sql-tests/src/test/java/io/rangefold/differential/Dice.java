package io.rangefold.differential;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int limit) {
    return random.nextInt(limit);
  }

  int between(int least, int greatest) {
    return random.nextInt(least, greatest + 1);
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  String pick(String... options) {
    return options[below(options.length)];
  }

  <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  List<String> several(int least, int most, Supplier<String> item) {
    return Stream.generate(item).limit(between(least, most)).toList();
  }
}
