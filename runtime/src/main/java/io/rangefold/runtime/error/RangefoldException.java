package io.rangefold.runtime.error;

import org.jspecify.annotations.Nullable;

/** A failed statement. The message names the cause, the place and, where there is one, the fix. */
public final class RangefoldException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  public RangefoldException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public RangefoldException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }
}
