package io.rangefold.runtime.value;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.Arrays;

/**
 * Writes the values of one SQL type as compact JSON. Numbers keep all their digits. What JSON has
 * no type for, such as a date or NaN, is its text in a string. It serves one thread.
 */
public final class JsonEncoder {
  private final NestedCodec codec;
  private final DataType type;
  private final Zone zone;
  private final JsonEncoder[] parts;

  /** For each field of a STRUCT, its quoted name and a colon. */
  private final Text[] keys;

  private final Text view;

  /** Its buffers are siblings of {@code like}, and so count toward the same memory. */
  public JsonEncoder(NestedCodec codec, Zone zone, Text like) {
    this.codec = codec;
    this.type = codec.type();
    this.zone = zone;
    parts = new JsonEncoder[type.fields().size()];
    Arrays.setAll(parts, i -> new JsonEncoder(codec.part(i), zone, like));
    keys = type.fields().stream().map(field -> key(field.name())).toArray(Text[]::new);
    view = like.newSibling();
  }

  /** What stands before a value in an object. */
  public static Text key(String name) {
    return JsonText.appendQuoted(new Text().append(name), new Text()).appendByte(':');
  }

  /** Appends one row of a column. */
  public Text append(Column column, int row, Text out) {
    if (column.isNull(row)) {
      return out.append("null");
    }
    return type.hasDictionary()
        ? append(view.view(column.dictionary(), column.words()[row]), out)
        : appendWords(column.high(row), column.words()[row], out);
  }

  /** Appends the part of a nested value that begins at a place. */
  public Text appendPart(byte[] bytes, int at, Text out) {
    if (NestedCodec.isNull(bytes, at)) {
      return out.append("null");
    }
    return type.hasDictionary()
        ? append(codec.view(bytes, at, view), out)
        : appendWords(type.isWide() ? codec.high(bytes, at) : 0, codec.word(bytes, at), out);
  }

  /** Appends a string or a nested value, as a column holds it. */
  public Text append(Text value, Text out) {
    return switch (type.kind()) {
      case JSON -> JsonText.appendCompact(value.bytes(), value.start(), value.end(), out);
      case VARCHAR -> JsonText.appendQuoted(value, out);
      case VARBINARY -> TextForm.appendHex(value, out.append("\"\\\\x")).appendByte('"');
      default -> appendParts(value, out);
    };
  }

  private Text appendWords(long high, long word, Text out) {
    TypeKind kind = type.kind();
    boolean bare =
        kind.isFloating()
            ? Double.isFinite(Double.longBitsToDouble(word))
            : kind.isNumber() || kind == TypeKind.BOOLEAN;
    return bare
        ? TextForm.append(type, high, word, out)
        : TextForm.append(type, high, word, zone, out.appendByte('"')).appendByte('"');
  }

  private Text appendParts(Text value, Text out) {
    boolean isArray = type.kind() == TypeKind.LIST || type.isTuple();
    boolean isStruct = type.kind() == TypeKind.STRUCT;
    byte[] bytes = value.bytes();
    out.appendByte(isArray ? '[' : '{');
    for (int at = value.start(), i = 0; at < value.end(); at = codec.part(i++).skip(bytes, at)) {
      if (i > 0) {
        out.appendByte(',');
      }
      if (type.kind() == TypeKind.MAP) {
        parts[0].appendEntry(bytes, at + 1, out);
      } else {
        parts[isStruct ? i : 0].appendPart(bytes, at, isArray ? out : out.append(keys[i]));
      }
    }
    return out.appendByte(isArray ? ']' : '}');
  }

  private void appendEntry(byte[] bytes, int key, Text out) {
    JsonText.appendQuoted(
        NestedText.appendPart(codec.part(0), bytes, key, zone, view.clear()), out);
    parts[1].appendPart(bytes, codec.part(0).skip(bytes, key), out.appendByte(':'));
  }
}
