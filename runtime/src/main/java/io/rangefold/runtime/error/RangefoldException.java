package io.rangefold.runtime.error;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A failed statement. The message names the cause, the place and, where there is one, the fix. */
public final class RangefoldException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String IN = "In ";

  private final ErrorCode code;
  private final String reason;
  private final @Nullable SqlPosition position;

  public RangefoldException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public RangefoldException(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, message, cause, null);
  }

  private RangefoldException(
      ErrorCode code, String reason, @Nullable Throwable cause, @Nullable SqlPosition position) {
    super(
        position == null
            ? reason
            : reason + " (line " + position.line() + ", column " + position.column() + ")",
        cause);
    this.code = code;
    this.reason = reason;
    this.position = position;
  }

  /** The result of some work, or null if a value in the data made it fail. */
  public static <T extends @Nullable Object> @Nullable T unlessDataError(Supplier<T> work) {
    try {
      return work.get();
    } catch (RangefoldException failure) {
      if (!failure.code.isDataError()) {
        throw failure;
      }
      return null;
    }
  }

  /** The same failure, placed at this position in the SQL instead of any that it had. */
  public RangefoldException at(SqlPosition place) {
    return new RangefoldException(code, reason, getCause(), place);
  }

  /**
   * The same failure, with a message that begins by naming where the value was, as in {@code In
   * column "home", field "zip": ...}. An enclosing place is added later, and goes in front.
   */
  public RangefoldException in(String place) {
    String rest = reason.startsWith(IN) ? ", " + reason.substring(IN.length()) : ": " + reason;
    return new RangefoldException(code, IN + place + rest, getCause(), position);
  }

  /** The result of some work, whose failure names a place. */
  public static <T extends @Nullable Object> T in(String place, Supplier<T> work) {
    try {
      return work.get();
    } catch (RangefoldException failure) {
      throw failure.in(place);
    }
  }

  public ErrorCode code() {
    return code;
  }

  /** The message without the position. */
  public String reason() {
    return reason;
  }

  public @Nullable SqlPosition position() {
    return position;
  }
}
