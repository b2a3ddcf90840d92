package io.rangefold.runtime.function;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Text;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one call keeps between rows, such as a pattern compiled from a text. It is made when the
 * first row needs it, and again whenever the operand changes. It serves one thread.
 */
public final class Derived<T> {
  static final Text NO_OPTIONS = Text.constant(new byte[0]);

  private final Query query;
  private final Text source = new Text();
  private final Text options = new Text();
  private @Nullable T value;

  /** The operands if they were constants. One branch of a CASE may be, and the next not. */
  private @Nullable Text constantSource;

  private @Nullable Text constantOptions;

  public Derived(Query query) {
    this.query = query;
  }

  /** Working space, or whatever else follows from the operands' types alone. */
  public T once(Function<Query, T> make) {
    if (value == null) {
      value = make.apply(query);
    }
    return value;
  }

  T from(Text text, Function<String, T> derive) {
    return isKnown(text, NO_OPTIONS)
        ? requireNonNull(value)
        : refresh(text, NO_OPTIONS, (one, none) -> derive.apply(one));
  }

  T from(Text text, Text withOptions, BiFunction<String, String, T> derive) {
    return isKnown(text, withOptions) ? requireNonNull(value) : refresh(text, withOptions, derive);
  }

  @SuppressWarnings("ReferenceEquality") // A constant is the same object for every row.
  private boolean isKnown(Text text, Text withOptions) {
    return text == constantSource && withOptions == constantOptions;
  }

  private T refresh(Text text, Text withOptions, BiFunction<String, String, T> derive) {
    if (value == null || !source.sameAs(text) || !options.sameAs(withOptions)) {
      value = derive.apply(text.toString(), withOptions.toString());
      source.clear().append(text);
      options.clear().append(withOptions);
      constantSource = text.isConstant() ? text : null;
      constantOptions = withOptions.isConstant() ? withOptions : null;
    }
    return requireNonNull(value);
  }
}
