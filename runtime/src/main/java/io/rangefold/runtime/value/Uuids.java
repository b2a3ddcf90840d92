package io.rangefold.runtime.value;

import java.util.HexFormat;
import java.util.UUID;

/** UUIDs as two words. The top bit is flipped, so that the signed order is that of the text. */
public final class Uuids {
  private static final int DIGITS = 32;
  private static final int DIGIT_BITS = 4;

  private Uuids() {}

  /** Turns the first eight bytes of a UUID, read big-endian, into its high word, and back. */
  public static long flip(long high) {
    return high ^ Long.MIN_VALUE;
  }

  static UUID box(long high, long low) {
    return new UUID(flip(high), low);
  }

  /** As in PostgreSQL, braces are optional, and a hyphen may follow any group of four digits. */
  static final class Parser extends TypeParser {
    @Override
    boolean parse(Scanner in) {
      boolean braced = in.accept('{');
      for (int digits = 1; digits <= DIGITS; digits++) {
        if (!HexFormat.isHexDigit(in.peek())) {
          return false;
        }
        high = high << DIGIT_BITS | word >>> (Long.SIZE - DIGIT_BITS);
        word = word << DIGIT_BITS | HexFormat.fromHexDigit(in.next());
        if (digits % 4 == 0 && digits < DIGITS) {
          in.accept('-');
        }
      }
      high = flip(high);
      return (!braced || in.accept('}')) && in.atEnd();
    }
  }
}
