package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.LIST;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;

/** Functions that cut a text into a list of texts, or join one. */
public final class TextLists {
  private static final NestedCodec TEXT = new NestedCodec(DataType.VARCHAR);

  private TextLists() {}

  /** An empty separator lies between all characters. */
  @Total
  public static Text split(Text text, Text separator, Text out) {
    int start = text.start();
    while (true) {
      int end =
          separator.length() == 0
              ? CodePoints.forward(text, start, 1)
              : CodePoints.find(text, start, separator);
      boolean isLast = end < 0 || end == text.end();
      TEXT.appendBytes(text.bytes(), start, isLast ? text.end() : end, out);
      if (isLast) {
        return out;
      }
      start = end + separator.length();
    }
  }

  /** An empty match at either end, or straight after another match, separates nothing. */
  @Total(ifConstant = {1, 2})
  public static Text splitRegex(
      Text text, Text pattern, Text flags, Derived<Regex> compiled, Query query, Text out) {
    Regex regex = Matching.regex(pattern, flags, compiled, query).on(text);
    int start = 0;
    while (regex.find()) {
      if (regex.end() > start && regex.start() < regex.length()) {
        TEXT.appendText(regex.piece(start, regex.start()), out);
        start = regex.end();
      }
    }
    TEXT.appendText(regex.piece(start, regex.length()), out);
    return out;
  }

  /** A group of each match, or NULL where it took no part. */
  @Total(ifConstant = {1, 2, 3})
  public static Text extractAll(
      Text text,
      Text pattern,
      long group,
      Text flags,
      Derived<Regex> compiled,
      Query query,
      Text out) {
    Regex regex = Matching.regex(pattern, flags, compiled, query).on(text);
    while (regex.find()) {
      Text piece = regex.group(group);
      if (piece == null) {
        TEXT.appendNull(out);
      } else {
        TEXT.appendText(piece, out);
      }
    }
    return out;
  }

  /** NULLs are left out. */
  @Total
  public static Text join(@Sql(LIST) Text texts, Text separator, Derived<Text> view, Text out) {
    Text element = view.once(Text::new);
    boolean begun = false;
    for (int at = texts.start(); at < texts.end(); at = TEXT.skip(texts.bytes(), at)) {
      if (!NestedCodec.isNull(texts.bytes(), at)) {
        (begun ? out.append(separator) : out).append(TEXT.view(texts.bytes(), at, element));
        begun = true;
      }
    }
    return out;
  }
}
