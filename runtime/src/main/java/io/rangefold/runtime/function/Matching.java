package io.rangefold.runtime.function;

import static io.rangefold.runtime.function.Derived.NO_OPTIONS;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.value.Text;

/** LIKE, SIMILAR TO and regular expressions. */
public final class Matching {
  private static final Text BACKSLASH = Text.constant(new byte[] {'\\'});

  private Matching() {}

  @Total
  @Scalar
  public static boolean like(Text text, Text pattern, Derived<LikePattern> compiled) {
    return likeEscaped(text, pattern, BACKSLASH, compiled);
  }

  @Total(ifConstant = 2)
  @Scalar("like")
  public static boolean likeEscaped(
      Text text, Text pattern, Text escape, Derived<LikePattern> compiled) {
    return compiled.from(pattern, escape, (p, e) -> new LikePattern(p, e, false)).matches(text);
  }

  @Total
  @Scalar
  public static boolean ilike(Text text, Text pattern, Derived<LikePattern> compiled) {
    return ilikeEscaped(text, pattern, BACKSLASH, compiled);
  }

  @Total(ifConstant = 2)
  @Scalar("ilike")
  public static boolean ilikeEscaped(
      Text text, Text pattern, Text escape, Derived<LikePattern> compiled) {
    return compiled.from(pattern, escape, (p, e) -> new LikePattern(p, e, true)).matches(text);
  }

  @Total(ifConstant = 1)
  @Scalar(internal = true)
  public static boolean similarTo(Text text, Text pattern, Derived<Regex> compiled, Query query) {
    return similarToEscaped(text, pattern, BACKSLASH, compiled, query);
  }

  @Total(ifConstant = {1, 2})
  @Scalar(value = "similar_to", internal = true)
  public static boolean similarToEscaped(
      Text text, Text pattern, Text escape, Derived<Regex> compiled, Query query) {
    return compiled
        .from(pattern, escape, (p, e) -> new Regex(RegexSyntax.fromSimilar(p, e), "", query))
        .on(text)
        .matchesWhole();
  }

  @Total(ifConstant = 1)
  @Scalar({"regexp_matches", "regexp_like"})
  public static boolean matches(Text text, Text pattern, Derived<Regex> compiled, Query query) {
    return regex(pattern, NO_OPTIONS, compiled, query).on(text).find();
  }

  @Total(ifConstant = {1, 2})
  @Scalar({"regexp_matches", "regexp_like"})
  public static boolean matchesWith(
      Text text, Text pattern, Text flags, Derived<Regex> compiled, Query query) {
    return regex(pattern, flags, compiled, query).on(text).find();
  }

  @Total(ifConstant = 1)
  @Scalar
  public static boolean regexpFullMatch(
      Text text, Text pattern, Derived<Regex> compiled, Query query) {
    return regex(pattern, NO_OPTIONS, compiled, query).on(text).matchesWhole();
  }

  @Total(ifConstant = 1)
  @Scalar
  public static int regexpCount(Text text, Text pattern, Derived<Regex> compiled, Query query) {
    Regex regex = regex(pattern, NO_OPTIONS, compiled, query).on(text);
    int count = 0;
    while (regex.find()) {
      count++;
    }
    return count;
  }

  @Total(ifConstant = 1)
  @Scalar
  public static Text regexpExtract(
      Text text, Text pattern, Derived<Regex> compiled, Query query, Text out) {
    return extractGroup(text, pattern, 0, compiled, query, out);
  }

  /** What {@code substring(text FROM pattern)} takes: the first group if there is one. */
  @Total(ifConstant = 1)
  @Scalar(internal = true)
  public static Text regexpCapture(
      Text text, Text pattern, Derived<Regex> compiled, Query query, Text out) {
    int group = regex(pattern, NO_OPTIONS, compiled, query).hasGroups() ? 1 : 0;
    return extractGroup(text, pattern, group, compiled, query, out);
  }

  /** A group of the first match, or the empty text if there is none. */
  @Total(ifConstant = {1, 2})
  @Scalar("regexp_extract")
  public static Text extractGroup(
      Text text, Text pattern, long group, Derived<Regex> compiled, Query query, Text out) {
    Regex regex = regex(pattern, NO_OPTIONS, compiled, query).on(text);
    return regex.find() ? regex.appendGroup(group, out) : out;
  }

  @Total(ifConstant = {1, 2})
  @Scalar
  public static Text regexpReplace(
      Text text, Text pattern, Text replacement, Derived<Regex> compiled, Query query, Text out) {
    return replaceWith(text, pattern, replacement, NO_OPTIONS, compiled, query, out);
  }

  @Total(ifConstant = {1, 2, 3})
  @Scalar("regexp_replace")
  public static Text replaceWith(
      Text text,
      Text pattern,
      Text replacement,
      Text flags,
      Derived<Regex> compiled,
      Query query,
      Text out) {
    return regex(pattern, flags, compiled, query).on(text).replace(replacement, out);
  }

  static Regex regex(Text pattern, Text flags, Derived<Regex> compiled, Query query) {
    return compiled.from(pattern, flags, (p, f) -> new Regex(p, f, query));
  }
}
