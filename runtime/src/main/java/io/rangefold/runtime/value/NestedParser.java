package io.rangefold.runtime.value;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of one nested type's values: what {@link NestedText} writes, and PostgreSQL's
 * arrays, which are in braces and have double quotes. It serves one thread.
 */
public final class NestedParser {
  private final NestedCodec codec;
  private final List<NestedParser> parts = new ArrayList<>();
  private final @Nullable TextParser words;
  private final Scanner scanner = new Scanner();
  private final Text token = new Text();
  private final Text value = new Text();

  /** A STRUCT's fields may come in any order, so each is encoded here first. */
  private final Text field = new Text();

  public NestedParser(DataType type, ZoneId zone) {
    this(new NestedCodec(type), zone);
  }

  private NestedParser(NestedCodec codec, ZoneId zone) {
    this.codec = codec;
    words = codec.type().hasDictionary() ? null : new TextParser(codec.type(), zone);
    for (int i = 0; i < codec.type().fields().size(); i++) {
      parts.add(new NestedParser(codec.part(i), zone));
    }
  }

  /** Appends the value that a text stands for to an empty buffer, or throws. */
  public Text parse(Text text, Text out) {
    scanner.reset(text.bytes(), text.start(), text.end());
    if (!readParts(scanner, out) || !scanner.atEnd()) {
      throw new RangefoldException(
          ErrorCode.INVALID_CAST,
          TextParser.quote(text.bytes(), text.start(), text.end())
              + " is not a valid "
              + codec.type());
    }
    return out;
  }

  private boolean readParts(Scanner in, Text out) {
    TypeKind kind = codec.type().kind();
    int opening = in.peek();
    if (!in.accept('{') && !in.accept(kind == TypeKind.LIST ? '[' : '(')) {
      return false;
    }
    char closing = opening == '{' ? '}' : opening == '[' ? ']' : ')';
    int start = out.end();
    parts.forEach(part -> part.field.clear());
    in.skipSpaces();
    for (int index = 0; !in.accept(closing); index++) {
      boolean read =
          switch (kind) {
            case LIST -> parts.get(0).readPart(in, "," + closing, out);
            case MAP -> parts.get(0).readEntry(in, "," + closing, out);
            default -> readField(in, closing, index);
          };
      if (!read || (!in.accept(',') && in.peek() != closing)) {
        return false;
      }
      in.skipSpaces();
    }
    if (kind == TypeKind.MAP) {
      MapKeys.check(codec, value.view(out.bytes(), start, out.end()));
    } else if (kind == TypeKind.STRUCT) {
      parts.forEach(part -> part.appendField(out));
    }
    return true;
  }

  private void appendField(Text out) {
    if (field.length() == 0) {
      codec.appendNull(out);
    } else {
      out.append(field);
    }
  }

  private boolean readEntry(Scanner in, String stops, Text out) {
    codec.open(out);
    return parts.get(0).readPart(in, "=" + stops, out)
        && in.accept('=')
        && parts.get(1).readPart(in, stops, out);
  }

  /** Fields in parentheses go by position, and those in braces by name. */
  private boolean readField(Scanner in, char closing, int position) {
    int index = position;
    if (closing == '}') {
      boolean named = (readQuoted(in) || readPlain(in, ":,}")) && in.accept(':');
      index = named ? codec.type().fieldIndex(token.toString()) : -1;
    }
    return index >= 0
        && index < parts.size()
        && parts.get(index).field.length() == 0
        && parts.get(index).readPart(in, "," + closing, parts.get(index).field);
  }

  private boolean readPart(Scanner in, String stops, Text out) {
    in.skipSpaces();
    if (codec.type().isNested()) {
      boolean read = true;
      if (in.accept("null")) {
        codec.appendNull(out);
      } else {
        codec.open(out);
        read = readParts(in, out);
        codec.close(out);
      }
      in.skipSpaces();
      return read;
    }
    // A JSON string keeps its own double quotes.
    boolean isJson = codec.type().kind() == TypeKind.JSON;
    boolean quoted = !(isJson && in.peek() == '"') && readQuoted(in);
    if (!quoted && !readPlain(in, stops)) {
      return false;
    }
    if (!quoted && (isJson ? token.toString().equals("NULL") : NestedText.spellsNull(token))) {
      codec.appendNull(out);
    } else {
      appendToken(out);
    }
    return true;
  }

  private void appendToken(Text out) {
    if (words != null) {
      long word = words.require(token.bytes(), token.start(), token.end());
      codec.appendWords(words.high(), word, out);
    } else if (codec.type().kind() == TypeKind.VARBINARY) {
      codec.appendText(TextParser.parseBinary(token, value.clear()), out);
    } else if (codec.type().kind() == TypeKind.JSON) {
      codec.appendText(Json.check(token), out);
    } else {
      codec.appendText(Conversions.checkLength(token, codec.type()), out);
    }
  }

  /** Reads a text in either kind of quotes, in which a backslash escapes the next character. */
  private boolean readQuoted(Scanner in) {
    int first = in.position();
    int quote = in.peek();
    if (!in.accept('\'') && !in.accept('"')) {
      return false;
    }
    token.clear();
    while (!in.accept(quote)) {
      in.accept('\\');
      if (in.atEnd()) {
        in.moveTo(first);
        return false;
      }
      token.appendByte(in.next());
    }
    in.skipSpaces();
    return true;
  }

  /** Reads up to one of the stops that lies outside all brackets and double quotes. */
  private boolean readPlain(Scanner in, String stops) {
    token.clear();
    int kept = 0;
    int depth = 0;
    boolean inQuotes = false;
    while (!in.atEnd() && (inQuotes || depth > 0 || stops.indexOf(in.peek()) < 0)) {
      int next = in.next();
      token.appendByte(next);
      if (inQuotes && next == '\\' && !in.atEnd()) {
        token.appendByte(in.next());
      } else if (next == '"') {
        inQuotes = !inQuotes;
      } else if (!inQuotes) {
        depth += "[{(".indexOf(next) >= 0 ? 1 : "]})".indexOf(next) >= 0 ? -1 : 0;
      }
      kept = Scanner.isSpace((byte) next) ? kept : token.length();
    }
    token.view(token.bytes(), 0, kept);
    return kept > 0;
  }
}
