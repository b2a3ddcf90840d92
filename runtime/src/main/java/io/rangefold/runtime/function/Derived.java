package io.rangefold.runtime.function;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Text;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one call derives from a text operand, such as a compiled pattern. It is made when the first
 * row needs it, and again whenever the operand changes. It serves one thread.
 */
public final class Derived<T> {
  static final Text NO_OPTIONS = Text.constant(new byte[0]);

  private final Query query;
  private final Text source = new Text();
  private final Text options = new Text();
  private @Nullable T value;
  private @Nullable T forever;

  public Derived(Query query) {
    this.query = query;
  }

  /** Working space, or whatever else follows from the operands' types alone. */
  public T once(Function<Query, T> make) {
    if (forever == null) {
      forever = make.apply(query);
    }
    return forever;
  }

  T from(Text text, Function<String, T> derive) {
    return forever != null ? forever : from(text, NO_OPTIONS, (one, none) -> derive.apply(one));
  }

  T from(Text text, Text withOptions, BiFunction<String, String, T> derive) {
    return forever != null ? forever : refresh(text, withOptions, derive);
  }

  private T refresh(Text text, Text withOptions, BiFunction<String, String, T> derive) {
    if (value == null || !source.sameAs(text) || !options.sameAs(withOptions)) {
      value = derive.apply(text.toString(), withOptions.toString());
      source.clear().append(text);
      options.clear().append(withOptions);
      forever = text.isConstant() && withOptions.isConstant() ? value : null;
    }
    return requireNonNull(value);
  }
}
