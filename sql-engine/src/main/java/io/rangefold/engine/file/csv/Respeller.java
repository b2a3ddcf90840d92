package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * Turns one convention's spelling of a value into SQL's. Text that needs no change is not copied.
 */
abstract class Respeller {
  /** The value last read, as SQL spells it. */
  final Text result = new Text();

  /** Returns whether the text, which is not empty and has no spaces around it, is a value. */
  final boolean read(byte[] bytes, int from, int to) {
    if (isCanonical(bytes, from, to)) {
      result.view(bytes, from, to);
      return true;
    }
    String respelt = respell(new String(bytes, from, to - from, UTF_8));
    if (respelt == null) {
      return false;
    }
    byte[] canonical = respelt.getBytes(UTF_8);
    result.view(canonical, 0, canonical.length);
    return measure(canonical, 0, canonical.length);
  }

  /** Whether the text is spelt as SQL spells it, and means the same in this convention. */
  boolean isCanonical(byte[] bytes, int from, int to) {
    return measure(bytes, from, to);
  }

  /** Notes what kind of value a text in SQL's spelling is, and returns whether it is one. */
  abstract boolean measure(byte[] bytes, int from, int to);

  abstract @Nullable String respell(String text);
}
