package io.rangefold.runtime.value;

import io.rangefold.runtime.column.ByteStrings;
import io.rangefold.runtime.column.LittleEndian;

/** A hash of words and bytes. The function {@code hash} is made of it, so it must never change. */
public final class SplitMix {
  public static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private SplitMix() {}

  public static long ofBytes(long seed, byte[] bytes, int from, int to) {
    long hash = seed + (to - from) * GOLDEN;
    int at = from;
    for (; to - at > Long.BYTES; at += Long.BYTES) {
      hash = absorb(hash, LittleEndian.getLong(bytes, at));
    }
    return absorb(hash, ByteStrings.word(bytes, at, to));
  }

  /** One step of SplitMix64, in which every bit of the word affects every bit of the result. */
  public static long absorb(long hash, long word) {
    long mixed = (hash ^ word) + GOLDEN;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
