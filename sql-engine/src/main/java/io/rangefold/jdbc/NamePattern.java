package io.rangefold.jdbc;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name patterns of {@link java.sql.DatabaseMetaData}. As names do, they ignore case. */
final class NamePattern {
  private NamePattern() {}

  /** Reads {@code %}, {@code _} and the escape {@code \}. Null matches every name. */
  static Predicate<String> like(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    StringBuilder regex = new StringBuilder();
    int[] points = pattern.codePoints().toArray();
    for (int i = 0; i < points.length; i++) {
      if (points[i] == '%' || points[i] == '_') {
        regex.append(points[i] == '%' ? ".*" : ".");
      } else {
        i += points[i] == '\\' && i + 1 < points.length ? 1 : 0;
        regex.append(Pattern.quote(Character.toString(points[i])));
      }
    }
    int flags = Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    return Pattern.compile(regex.toString(), flags).asMatchPredicate();
  }

  /** Null matches every name. */
  static Predicate<String> exactly(@Nullable String wanted) {
    return name -> wanted == null || wanted.equalsIgnoreCase(name);
  }
}
