package io.rangefold.runtime.function;

import java.util.List;
import java.util.function.UnaryOperator;

/** A piece of a {@link DateFormat}. */
sealed interface DateElement {
  default boolean readsClock() {
    return (this instanceof Digits digits && digits.field().readsClock())
        || (this instanceof Name name && name.field().readsClock());
  }

  /** Text that stands for itself. */
  record Fixed(String text) implements DateElement {}

  /** A field as a number, with leading zeros if it is padded. */
  record Digits(DateField field, boolean padded) implements DateElement {}

  /** A field as one of these names, chosen by its value. */
  record Name(DateField field, List<String> names) implements DateElement {
    static Name of(DateField field, UnaryOperator<String> spelling) {
      return new Name(field, field.names().stream().map(spelling).toList());
    }

    static String abbreviate(String name) {
      return name.substring(0, Math.min(3, name.length()));
    }
  }
}
