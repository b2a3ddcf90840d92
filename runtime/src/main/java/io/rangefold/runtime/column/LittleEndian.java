package io.rangefold.runtime.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Moves numbers between words and the packed little-endian bytes of Arrow and Parquet. */
public final class LittleEndian {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private LittleEndian() {}

  public static short getShort(byte[] bytes, int at) {
    return (short) SHORTS.get(bytes, at);
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    INTS.set(bytes, at, value);
  }

  public static void putLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }

  /** Reads signed integers of 1, 2, 4 or 8 bytes into {@code words[0, count)}. */
  public static void widen(byte[] bytes, int from, int width, long[] words, int count) {
    switch (width) {
      case Byte.BYTES -> {
        for (int i = 0; i < count; i++) {
          words[i] = bytes[from + i];
        }
      }
      case Short.BYTES -> {
        for (int i = 0; i < count; i++) {
          words[i] = getShort(bytes, from + Short.BYTES * i);
        }
      }
      case Integer.BYTES -> {
        for (int i = 0; i < count; i++) {
          words[i] = getInt(bytes, from + Integer.BYTES * i);
        }
      }
      default ->
          ByteBuffer.wrap(bytes, from, Long.BYTES * count)
              .order(ByteOrder.LITTLE_ENDIAN)
              .asLongBuffer()
              .get(words, 0, count);
    }
  }

  /** Writes the low {@code width} bytes of each word. The array needs 8 bytes to spare. */
  public static void narrow(long[] words, int count, int width, byte[] bytes, int from) {
    for (int i = 0; i < count; i++) {
      putLong(bytes, from + width * i, words[i]);
    }
  }

  private static VarHandle view(Class<?> arrayClass) {
    return MethodHandles.byteArrayViewVarHandle(arrayClass, ByteOrder.LITTLE_ENDIAN);
  }
}
