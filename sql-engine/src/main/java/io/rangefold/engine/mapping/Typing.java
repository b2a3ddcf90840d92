package io.rangefold.engine.mapping;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * What is known, besides some objects, when their SQL type is chosen.
 *
 * @param isSample whether others will follow, for which the type must leave room
 * @param expected the type that their place suggests, if any
 * @param depth the number of objects that enclose them
 */
public record Typing(boolean isSample, @Nullable DataType expected, int depth) {
  public static final Typing ALL = new Typing(false, null, 0);
  public static final Typing SAMPLE = new Typing(true, null, 0);

  Typing expecting(@Nullable DataType type) {
    return new Typing(isSample, type, depth);
  }

  /** The expected type, if it is of this kind. */
  @Nullable DataType expected(TypeKind kind) {
    return expected != null && expected.kind() == kind ? expected : null;
  }

  /** For the parts of the objects. */
  Typing part(@Nullable DataType type) {
    if (depth == DataType.MAX_DEPTH) {
      throw tooDeep();
    }
    return new Typing(isSample, type, depth + 1);
  }

  public static RangefoldException tooDeep() {
    return new RangefoldException(
        ErrorCode.LIMIT_EXCEEDED,
        "An object contains itself, or is nested more than " + DataType.MAX_DEPTH + " levels deep");
  }
}
