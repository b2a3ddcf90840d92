package io.rangefold.runtime.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.value.Text;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LikePatternTest {
  private final Random random = new Random(1);

  @Test
  void matchesAsTheEquivalentRegularExpressionDoes() {
    for (int trial = 0; trial < 30_000; trial++) {
      String pattern = word(List.of("a", "b", "é", "😀", "%", "%", "_"), 7);
      String text = word(List.of("a", "a", "b", "é", "😀"), trial % 2 == 0 ? 5 : 24);
      // The text lies among others, which the word-wise search must not look into.
      byte[] bytes = ("ab" + text + word(List.of("a", "b"), 12)).getBytes(UTF_8);
      Text view = new Text().view(bytes, 2, 2 + text.getBytes(UTF_8).length);
      assertThat(new LikePattern(pattern, "", false).matches(view))
          .as("'%s' LIKE '%s'", text, pattern)
          .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
    }
  }

  private String word(List<String> letters, int maxLength) {
    StringBuilder word = new StringBuilder();
    random
        .ints(random.nextInt(maxLength), 0, letters.size())
        .forEach(i -> word.append(letters.get(i)));
    return word.toString();
  }
}
