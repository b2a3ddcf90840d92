package io.rangefold.runtime.value;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The boxed form of a LIST, STRUCT or MAP. Immutable. */
public final class NestedValue {
  private final DataType type;
  private final byte[] bytes;

  /** Takes over the bytes that a column holds for a value; see {@link NestedCodec}. */
  public NestedValue(DataType type, byte[] bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  /** A value of boxed parts that fit their types. Those of a MAP are STRUCTs of key and value. */
  public static NestedValue of(DataType type, List<? extends @Nullable Object> parts) {
    return of(new NestedCodec(type), parts);
  }

  /** The same, for a caller that makes many values of a type. */
  public static NestedValue of(NestedCodec codec, List<? extends @Nullable Object> parts) {
    DataType type = codec.type();
    Text out = new Text();
    int index = 0;
    for (Object value : parts) {
      NestedCodec part = codec.part(index++);
      if (value == null) {
        part.appendNull(out);
      } else if (part.type().hasDictionary()) {
        byte[] held = Values.bytes(value);
        part.appendBytes(held, 0, held.length, out);
      } else {
        part.appendWords(Values.high(part.type(), value), Values.word(part.type(), value), out);
      }
    }
    if (type.kind() == TypeKind.MAP) {
      MapKeys.check(codec, out);
    }
    return new NestedValue(type, out.toBytes());
  }

  public DataType type() {
    return type;
  }

  /** The boxed elements, fields or entries. */
  public List<@Nullable Object> parts() {
    return parts(new NestedCodec(type));
  }

  /** The same, for a caller that keeps the codec of this type. */
  public List<@Nullable Object> parts(NestedCodec codec) {
    List<@Nullable Object> parts = new ArrayList<>();
    for (int at = 0; at < bytes.length; ) {
      NestedCodec part = codec.part(parts.size());
      parts.add(NestedCodec.isNull(bytes, at) ? null : box(part, at));
      at = part.skip(bytes, at);
    }
    return parts;
  }

  /** The value as CAST gives it in another type of its kind, to which it can be cast. */
  NestedValue convert(DataType target, ZoneId zone) {
    if (type.equals(target)) {
      return this;
    }
    List<@Nullable Object> parts = parts();
    List<@Nullable Object> converted = new ArrayList<>();
    boolean isStruct = target.kind() == TypeKind.STRUCT;
    for (int i = 0; i < (isStruct ? target.fields().size() : parts.size()); i++) {
      int source = isStruct ? type.counterpart(target, i) : i;
      converted.add(
          source < 0 ? null : Conversions.convert(parts.get(source), target.part(i), zone));
    }
    return of(target, converted);
  }

  /** The encoding, which the caller must not change. */
  byte[] bytes() {
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NestedValue value
        && type.equals(value.type)
        && Arrays.equals(bytes, value.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return TextForm.format(type, this, ZoneOffset.UTC);
  }

  private Object box(NestedCodec part, int at) {
    DataType held = part.type();
    if (!held.hasDictionary()) {
      return Values.box(held, held.isWide() ? part.high(bytes, at) : 0, part.word(bytes, at));
    }
    Text text = part.view(bytes, at, new Text());
    return Values.box(held, text.bytes(), text.start(), text.end());
  }
}
