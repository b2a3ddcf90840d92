package io.rangefold.engine.file.format;

import io.rangefold.runtime.memory.Reservation;

/** A reusable byte array from a reservation, which recycles it. No batch may refer to it. */
public final class Scratch {
  /** Lets a decoder load whole words at the end of its input. */
  public static final int PADDING = 64;

  private final Reservation memory;
  private byte[] bytes = new byte[0];

  public Scratch(Reservation memory) {
    this.memory = memory;
  }

  /** An array of at least {@code length + PADDING} bytes, with any contents. */
  public byte[] ensure(int length) {
    if (bytes.length - PADDING < length) {
      memory.free(bytes);
      bytes = memory.byteArray(length + PADDING);
    }
    return bytes;
  }
}
