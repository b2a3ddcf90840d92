package io.rangefold.runtime.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites SQL's patterns in the syntax of {@link Pattern}. */
final class RegexSyntax {
  /**
   * A quotation, an escaped character, a bracket expression, or a dollar sign. What is not closed
   * runs to the end, so that no part of a pattern is searched twice.
   */
  private static final Pattern SPECIAL =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\.|\\[\\^?+\\]?+(?:\\[:\\w+:\\]|\\\\.|[^\\]])*+\\]?|\\$",
          Pattern.DOTALL);

  private static final Pattern IN_BRACKETS = Pattern.compile("(?<!^)\\[(?::(\\w+):\\])?|&|\\\\.");

  private RegexSyntax() {}

  /**
   * Rewrites a POSIX pattern.
   *
   * @param lines whether {@code $} matches at the end of every line, or else only of the text
   */
  static String fromPosix(String pattern, boolean lines) {
    boolean keepsDollar = lines || pattern.startsWith("(?m");
    return SPECIAL
        .matcher(pattern)
        .replaceAll(special -> Matcher.quoteReplacement(rewrite(special.group(), keepsDollar)));
  }

  /** The POSIX pattern for one of SIMILAR TO. */
  static String fromSimilar(String pattern, String escape) {
    int escapeCharacter = LikePattern.escapeCharacter(escape);
    StringBuilder regex = new StringBuilder();
    int brackets = 0;
    int[] characters = pattern.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      int character = characters[i];
      if (character == escapeCharacter && i + 1 < characters.length) {
        regex.append('\\').appendCodePoint(characters[++i]);
      } else if (character == '\\' || (brackets == 0 && ".^$".indexOf(character) >= 0)) {
        regex.append('\\').appendCodePoint(character);
      } else if (brackets == 0 && (character == '%' || character == '_')) {
        regex.append(character == '%' ? ".*" : ".");
      } else {
        brackets = Math.max(0, brackets + (character == '[' ? 1 : character == ']' ? -1 : 0));
        regex.appendCodePoint(character);
      }
    }
    return regex.toString();
  }

  private static String rewrite(String special, boolean keepsDollar) {
    return switch (special) {
      case "$" -> keepsDollar ? "$" : "\\z";
      case "\\y" -> "(?U:\\b)";
      case "\\m" -> "(?U:\\b(?=\\w))";
      case "\\M" -> "(?U:\\b(?<=\\w))";
      default -> special.startsWith("[") ? rewriteBrackets(special) : special;
    };
  }

  /** Java nests and intersects classes, and spells {@code [:alpha:]} as a property. */
  private static String rewriteBrackets(String brackets) {
    return IN_BRACKETS
        .matcher(brackets)
        .replaceAll(
            part -> {
              String name = part.group(1);
              String escaped = part.group().length() == 1 ? "\\" + part.group() : part.group();
              return Matcher.quoteReplacement(name == null ? escaped : property(name));
            });
  }

  /** As in PostgreSQL, a class holds the characters of every script, but digits are ASCII. */
  private static String property(String name) {
    return switch (name) {
      case "word" -> "\\p{IsAlnum}_";
      case "ascii" -> "\\p{ASCII}";
      case "digit" -> "\\d";
      case "xdigit" -> "\\p{XDigit}";
      case "punct" -> "\\p{P}\\p{S}";
      default -> "\\p{Is" + name + "}";
    };
  }
}
