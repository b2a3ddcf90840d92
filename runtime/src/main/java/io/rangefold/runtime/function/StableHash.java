package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.TypeKind.STRUCT;
import static io.rangefold.runtime.value.SplitMix.absorb;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.SplitMix;
import io.rangefold.runtime.value.Text;
import java.math.BigInteger;

/**
 * The function {@code hash}. Users store its results, so they must never change. They depend on the
 * values and not on how those are held: an exact number hashes alike in every exact type.
 */
public final class StableHash {
  private static final long OF_NULL = 0x6A09E667F3BCC908L;

  private StableHash() {}

  /** It is never negative, so that a remainder of it names a bucket. */
  @Total
  public static long hash(@Sql(STRUCT) Text values, NestedCodec codec, Derived<Text> view) {
    return ofParts(0, codec, values.bytes(), values.start(), values.end(), view.once(Text::new))
        >>> 1;
  }

  private static long ofParts(
      long seed, NestedCodec codec, byte[] bytes, int from, int to, Text view) {
    long hash = seed;
    int count = 0;
    for (int at = from; at < to; at = codec.part(count++).skip(bytes, at)) {
      hash = ofPart(hash, codec.part(count), bytes, at, view);
    }
    return absorb(hash, count);
  }

  private static long ofPart(long hash, NestedCodec codec, byte[] bytes, int at, Text view) {
    DataType type = codec.type();
    if (NestedCodec.isNull(bytes, at)) {
      return absorb(hash, OF_NULL);
    } else if (type.hasDictionary()) {
      codec.view(bytes, at, view);
      return type.isNested()
          ? ofParts(hash + SplitMix.GOLDEN, codec, bytes, view.start(), view.end(), view)
          : SplitMix.ofBytes(hash, view.bytes(), view.start(), view.end());
    }
    long word = codec.word(bytes, at);
    long high = type.isWide() ? codec.high(bytes, at) : word >> 63;
    if (type.kind() == TypeKind.INTERVAL) {
      return absorb(absorb(hash, Interval.orderDays(high, word)), Interval.orderMicros(word));
    }
    return ofNumber(hash, high, word, type.scale());
  }

  /** Trailing zeros after the point are dropped first. */
  private static long ofNumber(long hash, long high, long low, int scale) {
    if (high == low >> 63) {
      return scale > 0 && low % 10 == 0
          ? ofNumber(hash, high, low / 10, scale - 1)
          : absorb(hash + scale * OF_NULL, low);
    }
    if (scale > 0) {
      BigInteger[] tenth =
          Decimals.toBigDecimal(high, low, 0).toBigInteger().divideAndRemainder(BigInteger.TEN);
      if (tenth[1].signum() == 0) {
        return ofNumber(
            hash, tenth[0].shiftRight(Long.SIZE).longValue(), tenth[0].longValue(), scale - 1);
      }
    }
    return absorb(absorb(hash + scale * OF_NULL, high), low);
  }
}
