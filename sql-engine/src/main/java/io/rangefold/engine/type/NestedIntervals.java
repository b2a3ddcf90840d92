package io.rangefold.engine.type;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;

/**
 * The nested types whose equal values can differ in their bytes, because 1 month equals 30 days.
 * Whatever compares such values must use their comparable form, or refuse them.
 */
public final class NestedIntervals {
  private NestedIntervals() {}

  public static boolean occurIn(DataType type) {
    return type.isNested() && type.contains(DataType.INTERVAL::equals);
  }

  /** Throws if a use that compares bytes is given such a type. */
  public static void refuse(DataType type, String use) {
    if (occurIn(type)) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "%s cannot compare the intervals within the type %s; convert them to seconds with epoch"
              .formatted(use, type));
    }
  }
}
