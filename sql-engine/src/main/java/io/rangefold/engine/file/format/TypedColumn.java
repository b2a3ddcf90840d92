package io.rangefold.engine.file.format;

import io.rangefold.runtime.type.DataType;
import org.jspecify.annotations.Nullable;

/** A column as its file declares it. */
public interface TypedColumn {
  String name();

  /** Null if no SQL type holds it. */
  @Nullable DataType type();

  /** What the format calls its type. */
  String typeName();

  /** The type to which it is decoded. With {@code floorsNanos}, a timestamp has microseconds. */
  default @Nullable DataType type(boolean floorsNanos) {
    DataType own = type();
    return floorsNanos && own != null && own.kind().hasNanos() ? own.inMicros() : own;
  }
}
