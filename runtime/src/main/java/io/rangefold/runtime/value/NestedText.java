package io.rangefold.runtime.value;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;

/**
 * Writes nested values as DuckDB prints them: {@code [1, 2]}, <code>{'a': 1}</code>, {@code (1, 2)}
 * and <code>{a=1}</code>. A part is in quotes where {@link NestedParser} could misread it.
 */
public final class NestedText {
  private static final String SPECIAL = "\"'(),:=[]{}\\";
  private static final String NULL = "NULL";

  private NestedText() {}

  public static Text append(NestedCodec codec, Text value, Zone zone, Text out) {
    DataType type = codec.type();
    boolean named = type.kind() == TypeKind.STRUCT && !type.isTuple();
    String brackets = type.kind() == TypeKind.LIST ? "[]" : type.isTuple() ? "()" : "{}";
    byte[] bytes = value.bytes();
    out.appendByte(brackets.charAt(0));
    int index = 0;
    for (int at = value.start(); at < value.end(); at = codec.part(index++).skip(bytes, at)) {
      NestedCodec part = codec.part(index);
      out.append(index == 0 ? "" : ", ");
      if (named) {
        appendQuoted(Text.constant(Values.bytes(type.fields().get(index).name())), out);
        out.append(": ");
      }
      if (type.kind() == TypeKind.MAP) {
        appendQuotedIfNeeded(part.part(0), bytes, at + 1, zone, out).appendByte('=');
        appendQuotedIfNeeded(part.part(1), bytes, part.part(0).skip(bytes, at + 1), zone, out);
      } else if (type.kind() == TypeKind.LIST && part.type().kind() == TypeKind.JSON) {
        appendPart(part, bytes, at, zone, out);
      } else {
        appendQuotedIfNeeded(part, bytes, at, zone, out);
      }
    }
    return out.append(type.isTuple() && index == 1 ? "," : "").appendByte(brackets.charAt(1));
  }

  /** Appends the part at a place as a cast to text gives it, or the word NULL. */
  public static Text appendPart(NestedCodec part, byte[] bytes, int at, Zone zone, Text out) {
    DataType type = part.type();
    if (NestedCodec.isNull(bytes, at)) {
      return out.append(NULL);
    } else if (!type.hasDictionary()) {
      long high = type.isWide() ? part.high(bytes, at) : 0;
      return TextForm.append(type, high, part.word(bytes, at), zone, out);
    }
    Text value = part.view(bytes, at, new Text());
    if (type.isNested()) {
      return append(part, value, zone, out);
    }
    return type.kind() == TypeKind.VARBINARY
        ? TextForm.appendBinary(value, out)
        : out.append(value);
  }

  private static Text appendQuotedIfNeeded(
      NestedCodec part, byte[] bytes, int at, Zone zone, Text out) {
    if (part.type().isNested() || part.type().kind().isNumber() || NestedCodec.isNull(bytes, at)) {
      return appendPart(part, bytes, at, zone, out);
    }
    Text text = appendPart(part, bytes, at, zone, new Text());
    return needsQuotes(text) ? appendQuoted(text, out) : out.append(text);
  }

  private static boolean needsQuotes(Text text) {
    byte[] bytes = text.bytes();
    for (int at = text.start(); at < text.end(); at++) {
      if (SPECIAL.indexOf(bytes[at]) >= 0) {
        return true;
      }
    }
    return text.length() == 0
        || Scanner.isSpace(bytes[text.start()])
        || Scanner.isSpace(bytes[text.end() - 1])
        || spellsNull(text);
  }

  static boolean spellsNull(Text text) {
    return text.length() == NULL.length() && text.toString().equalsIgnoreCase(NULL);
  }

  private static Text appendQuoted(Text text, Text out) {
    out.appendByte('\'');
    for (int at = text.start(); at < text.end(); at++) {
      byte next = text.bytes()[at];
      out.append(next == '\'' || next == '\\' ? "\\" : "").appendByte(next);
    }
    return out.appendByte('\'');
  }
}
