package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.Text;

/** The action ERROR of a MERGE. SQL cannot name it. */
public final class MergeErrors {
  private MergeErrors() {}

  /** Not deterministic, so that it is called only for a row that reaches it. */
  @Scalar(deterministic = false)
  @SuppressWarnings("DoNotCallSuggester") // Generated code calls it.
  public static int refuse(Text message) {
    throw new RangefoldException(ErrorCode.MERGE_REFUSED, message.toString());
  }
}
