package io.rangefold.engine.file.format;

import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/** A reusable byte array that is declared to a reservation as it grows. */
public final class Scratch {
  /** Lets a decoder load whole words at the end of its input. */
  public static final int PADDING = 64;

  private final Reservation memory;
  private byte[] bytes = new byte[0];

  public Scratch(Reservation memory) {
    this.memory = memory;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** An array of at least {@code length + PADDING} bytes, with the earlier contents. */
  public byte[] ensure(int length) {
    if (bytes.length - PADDING < length) {
      long wanted = Math.max((long) length + PADDING, bytes.length + (long) bytes.length / 2);
      int capacity = (int) Math.min(Integer.MAX_VALUE - PADDING, wanted);
      memory.grow(capacity - bytes.length);
      bytes = Arrays.copyOf(bytes, capacity);
    }
    return bytes;
  }
}
