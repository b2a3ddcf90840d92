package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.JSON;
import static io.rangefold.runtime.type.TypeKind.LIST;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Json;
import io.rangefold.runtime.value.JsonDecoder;
import io.rangefold.runtime.value.JsonEncoder;
import io.rangefold.runtime.value.JsonText;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Zone;
import java.math.BigInteger;

/**
 * The routines of which the JSON functions and casts are made. One whose result may be NULL returns
 * a list of at most one value.
 */
public final class JsonFunctions {
  private static final NestedCodec STRING = new NestedCodec(DataType.VARCHAR);

  private JsonFunctions() {}

  /** A path, with the form in which its finds are returned. */
  public static final class Extraction implements JsonPath.Sink {
    private final JsonPath path;
    private final boolean asText;
    private final Text buffer;

    private Extraction(JsonPath path, boolean asText, Text buffer) {
      this.path = path;
      this.asText = asText;
      this.buffer = buffer;
    }

    @Override
    public void accept(byte[] bytes, int from, int to, Text out) {
      if (asText && bytes[from] == 'n') {
        STRING.appendNull(out);
      } else if (asText && bytes[from] == '"') {
        STRING.appendText(JsonText.requireUnicode(JsonText.unquote(bytes, from, to, buffer)), out);
      } else {
        STRING.appendText(JsonText.appendCompact(bytes, from, to, buffer.clear()), out);
      }
    }
  }

  /** The list of what a path finds, as JSON or as text, as the result's type says. */
  public static Text extract(
      @Sql(JSON) Text json,
      Text path,
      boolean many,
      DataType operand,
      DataType result,
      Derived<Extraction> derived,
      Text out) {
    Extraction extraction =
        derived.from(
            path,
            text -> {
              JsonPath parsed = new JsonPath(text);
              if (parsed.hasWildcard() && !many) {
                throw JsonPath.invalid(text, "has a wildcard, and so must be one constant");
              }
              return new Extraction(parsed, result.element().kind() != JSON, new Text());
            });
    extraction.path.find(json, extraction, out);
    return out;
  }

  @Total
  @Sql(JSON)
  public static Text compact(@Sql(JSON) Text json, Text out) {
    return JsonText.appendCompact(json.bytes(), json.start(), json.end(), out);
  }

  @Scalar
  @Total
  public static boolean jsonValid(Text text) {
    try {
      Json.check(text);
      return true;
    } catch (RangefoldException e) {
      return false;
    }
  }

  /** The names are DuckDB's. */
  @Total
  public static Text type(@Sql(JSON) Text json, Text out) {
    int start = first(json);
    return out.append(
        switch (json.bytes()[start]) {
          case '{' -> "OBJECT";
          case '[' -> "ARRAY";
          case '"' -> "VARCHAR";
          case 't', 'f' -> "BOOLEAN";
          case 'n' -> "NULL";
          default -> numberType(json.toString().strip());
        });
  }

  /** Anything but an array has none. */
  @Total
  public static long arrayLength(@Sql(JSON) Text json) {
    int start = first(json);
    return json.bytes()[start] == '[' ? JsonPath.count(json.bytes(), start, json.end()) : 0;
  }

  /** Anything but an object has none. */
  public static Text keys(@Sql(JSON) Text json, Text out) {
    byte[] bytes = json.bytes();
    int to = json.end();
    Text view = new Text();
    int at = bytes[first(json)] == '{' ? JsonText.next(bytes, first(json) + 1, to) : -1;
    for (; at >= 0; at = JsonPath.after(bytes, JsonPath.after(bytes, at, to), to)) {
      Text key = JsonText.unquote(bytes, at, JsonText.skip(bytes, at, to), view);
      STRING.appendText(JsonText.requireUnicode(key), out);
    }
    return out;
  }

  /** The JSON of a list's only element. */
  @Sql(JSON)
  public static Text encode(
      @Sql(LIST) Text holder,
      NestedCodec codec,
      Zone zone,
      Derived<JsonEncoder> derived,
      Text out) {
    return derived
        .from(Derived.NO_OPTIONS, none -> new JsonEncoder(codec.part(0), zone, out))
        .appendPart(holder.bytes(), holder.start(), out);
  }

  /** A list of the value in the result's element type. The mode is a constant's name. */
  public static Text decode(
      @Sql(JSON) Text json,
      Text mode,
      DataType operand,
      DataType result,
      Zone zone,
      Derived<JsonDecoder> derived,
      Text out) {
    return derived
        .from(
            mode,
            name ->
                new JsonDecoder(
                    result.element(), JsonDecoder.Mode.valueOf(name), zone.zoneId(), out))
        .appendPart(json, out);
  }

  /** The object of a list of STRUCTs of a text and its JSON. */
  @Sql(JSON)
  public static Text object(@Sql(LIST) Text entries, NestedCodec codec, Text out) {
    byte[] bytes = entries.bytes();
    Text view = new Text();
    out.appendByte('{');
    for (int at = entries.start(); at < entries.end(); at = codec.part(0).skip(bytes, at)) {
      if (NestedCodec.isNull(bytes, at + 1)) {
        throw new RangefoldException(ErrorCode.NULL_NOT_ALLOWED, "A JSON key cannot be NULL");
      }
      out.append(at > entries.start() ? "," : "");
      JsonText.appendQuoted(STRING.view(bytes, at + 1, view), out).appendByte(':');
      int value = STRING.skip(bytes, at + 1);
      if (NestedCodec.isNull(bytes, value)) {
        out.append("null");
      } else {
        compact(STRING.view(bytes, value, view), out);
      }
    }
    return out.appendByte('}');
  }

  private static int first(Text json) {
    return JsonText.skipSpaces(json.bytes(), json.start(), json.end());
  }

  private static String numberType(String number) {
    boolean negative = number.startsWith("-");
    boolean fits =
        number.chars().skip(1).allMatch(Character::isDigit)
            && new BigInteger(number).bitLength() <= (negative ? Long.SIZE - 1 : Long.SIZE);
    return !fits ? "DOUBLE" : negative ? "BIGINT" : "UBIGINT";
  }
}
