package io.rangefold.engine.statement;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;

/** Turns whatever went wrong in a statement into the one exception that callers see. */
public final class Failures {
  private static final int MAX_CAUSES = 32;

  private Failures() {}

  /** Calcite wraps what its callbacks throw, so the causes are searched too. */
  public static RangefoldException translate(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      if (cause instanceof RangefoldException ours) {
        return ours;
      } else if (cause instanceof StackOverflowError) {
        return new RangefoldException(
            ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply for this thread's stack");
      } else if (cause instanceof OutOfMemoryError) {
        return new RangefoldException(
            ErrorCode.OUT_OF_MEMORY,
            "Out of memory: the Java heap is full; lower memory_limit, so that queries spill sooner, or enlarge the heap",
            cause);
      }
      cause = cause.getCause();
    }
    return new RangefoldException(
        ErrorCode.INTERNAL,
        "Internal error: this is a bug in Rangefold; please report it with the statement and the stack trace",
        failure);
  }
}
