package io.rangefold.runtime.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts JSON to one SQL type, for casts and for files. JSON's null and a missing key are NULL. A
 * value that does not fit is an error with the code {@code INVALID_CAST}. It serves one thread.
 */
public final class JsonDecoder {
  /** What becomes of JSON that does not fit the type. */
  public enum Mode {
    /** Such a value is an error, and so is a key that a STRUCT lacks. */
    STRICT,
    /** Such a value is an error, and such a key is passed over. */
    PARTIAL,
    /** Such a value is NULL, and such a key is passed over, as is the second of two equal ones. */
    LENIENT,
    /** As STRICT, but a value fits only if the type may be inferred from it. */
    INFERRED,
    /** As INFERRED, but a key that a STRUCT lacks is passed over. */
    INFERRED_PARTIAL;

    public boolean isInferred() {
      return this == INFERRED || this == INFERRED_PARTIAL;
    }

    public boolean skipsKeys() {
      return this != STRICT && this != INFERRED;
    }
  }

  private final NestedCodec codec;
  private final TypeKind kind;
  private final Mode mode;
  private final ZoneId zone;
  private final JsonDecoder[] parts;
  private final @Nullable JsonScalars scalars;
  private final @Nullable JsonKeys keys;
  private final Text buffer;

  /** A STRUCT's fields may come in any order, so each is encoded here first. */
  private final Text field;

  /** Its buffers are siblings of {@code like}, and so count toward the same memory. */
  public JsonDecoder(DataType type, Mode mode, ZoneId zone, Text like) {
    this(new NestedCodec(type), mode, zone, like);
  }

  private JsonDecoder(NestedCodec codec, Mode mode, ZoneId zone, Text like) {
    DataType type = codec.type();
    this.codec = codec;
    this.kind = type.kind();
    this.mode = mode;
    this.zone = zone;
    parts = new JsonDecoder[type.fields().size()];
    Arrays.setAll(parts, i -> new JsonDecoder(codec.part(i), mode, zone, like));
    scalars = type.hasDictionary() ? null : new JsonScalars(type, mode.isInferred(), zone);
    List<String> names = type.fields().stream().map(Field::name).toList();
    keys = kind == TypeKind.STRUCT ? new JsonKeys(names, false) : null;
    buffer = like.newSibling();
    field = like.newSibling();
  }

  /** Appends a checked text's value as a part of a nested value. An error names its path. */
  public Text appendPart(Text json, Text out) {
    try (JsonReader in = new JsonReader(json)) {
      try {
        in.next();
        appendPart(in, out);
        return out;
      } catch (RangefoldException e) {
        String path = in.path(0);
        throw path.isEmpty() || !e.code().isDataError()
            ? e
            : new RangefoldException(e.code(), e.reason() + ", at $" + path);
      }
    }
  }

  /** Adds the reader's current value to a column, and moves to its last token. */
  public void add(JsonReader in, ColumnBuilder column) {
    if (in.token() == JsonToken.VALUE_NULL) {
      column.addNull();
    } else if (scalars != null && scalars.read(in)) {
      column.addWide(scalars.high(), scalars.word());
    } else {
      Text value = !opens(in) ? string(in) : appendParts(in, buffer.clear());
      if (value == null) {
        throw misfit(in, codec.type());
      }
      column.addBytes(value.bytes(), value.start(), value.end());
    }
  }

  /** The error for the reader's current value. */
  public static RangefoldException misfit(JsonReader in, DataType type) {
    JsonToken token = in.token();
    String value;
    if (token.isStructStart()) {
      value = token == JsonToken.START_ARRAY ? "array" : "object";
    } else {
      Text text = in.appendValue(new Text());
      String quoted = TextParser.quote(text.bytes(), 0, text.end());
      value = "value " + quoted.substring(1, quoted.length() - 1);
    }
    return new RangefoldException(
        ErrorCode.INVALID_CAST, "The JSON %s does not fit the type %s".formatted(value, type));
  }

  private void appendPart(JsonReader in, Text out) {
    if (mode == Mode.LENIENT) {
      appendOrNull(in, out);
    } else if (!appendIfFits(in, out)) {
      throw misfit(in, codec.type());
    }
  }

  /** A value may turn out not to fit when some of it is written, as a MAP does by a late key. */
  private void appendOrNull(JsonReader in, Text out) {
    int start = out.end();
    int depth = in.depth() - (in.token().isStructStart() ? 1 : 0);
    try {
      if (appendIfFits(in, out)) {
        return;
      }
    } catch (RangefoldException e) {
      if (!e.code().isDataError()) {
        throw e;
      }
    }
    while (in.depth() > depth) {
      in.next();
    }
    codec.appendNull(out.view(out.bytes(), out.start(), start));
  }

  private boolean appendIfFits(JsonReader in, Text out) {
    if (in.token() == JsonToken.VALUE_NULL) {
      codec.appendNull(out);
    } else if (scalars != null && scalars.read(in)) {
      codec.appendWords(scalars.high(), scalars.word(), out);
    } else if (opens(in)) {
      codec.open(out);
      codec.close(appendParts(in, out));
    } else {
      Text value = string(in);
      if (value == null) {
        return false;
      }
      codec.appendText(value, out);
    }
    return true;
  }

  /** Whether the type is nested, and the current token begins such a value. */
  private boolean opens(JsonReader in) {
    return kind.isNested()
        && in.token() == (kind == TypeKind.LIST ? JsonToken.START_ARRAY : JsonToken.START_OBJECT);
  }

  /**
   * The current value as a VARCHAR, VARBINARY or JSON; null if it is none, or the type is another.
   */
  private @Nullable Text string(JsonReader in) {
    boolean quoted = in.token() == JsonToken.VALUE_STRING;
    return switch (kind) {
      case JSON -> in.appendValue(buffer.clear());
      case VARCHAR ->
          !quoted && mode.isInferred()
              ? null
              : Conversions.checkLength(
                  quoted ? JsonText.requireUnicode(in.string()) : in.appendValue(buffer.clear()),
                  codec.type());
      case VARBINARY ->
          quoted
              ? TextParser.parseBinary(JsonText.requireUnicode(in.string()), buffer.clear())
              : null;
      default -> null;
    };
  }

  private Text appendParts(JsonReader in, Text out) {
    if (keys != null) {
      appendFields(keys, in, out);
    } else if (kind == TypeKind.MAP) {
      appendEntries(in, out);
    } else {
      while (in.next() != JsonToken.END_ARRAY) {
        parts[0].appendPart(in, out);
      }
    }
    return out;
  }

  /** Fields are written in place for as long as they come in the type's order. */
  private void appendFields(JsonKeys names, JsonReader in, Text out) {
    names.begin();
    int written = 0;
    for (int index = names.next(in); index != JsonKeys.END; index = names.next(in)) {
      if (index != JsonKeys.UNKNOWN && !(mode == Mode.LENIENT && names.isRepeated())) {
        names.checkNotRepeated(in);
        parts[index].appendPart(in, index == written ? out : parts[index].field.clear());
        written += index == written ? 1 : 0;
      } else if (mode.skipsKeys()) {
        in.skip();
      } else {
        throw new RangefoldException(
            ErrorCode.INVALID_CAST,
            "The key \"%s\" is no field of %s".formatted(in.key(), codec.type()));
      }
    }
    for (; written < parts.length; written++) {
      if (names.wasSeen(written)) {
        out.append(parts[written].field);
      } else {
        parts[written].codec.appendNull(out);
      }
    }
  }

  private void appendEntries(JsonReader in, Text out) {
    int start = out.end();
    JsonDecoder entry = parts[0];
    while (in.next() != JsonToken.END_OBJECT) {
      entry.codec.open(out);
      entry.parts[0].appendKey(JsonText.requireUnicode(in.keyText()), out);
      in.next();
      entry.parts[1].appendPart(in, out);
    }
    MapKeys.check(codec, entry.buffer.view(out.bytes(), start, out.end()));
  }

  private void appendKey(Text key, Text out) {
    DataType type = codec.type();
    if (kind == TypeKind.VARCHAR) {
      codec.appendText(Conversions.checkLength(key, type), out);
    } else if (scalars == null) {
      byte[] held = Values.bytes(requireNonNull(Conversions.convert(key.toString(), type, zone)));
      codec.appendBytes(held, 0, held.length, out);
    } else if (scalars.read(key)) {
      codec.appendWords(scalars.high(), scalars.word(), out);
    } else {
      throw new RangefoldException(
          ErrorCode.INVALID_CAST, "The key \"%s\" does not fit the type %s".formatted(key, type));
    }
  }
}
