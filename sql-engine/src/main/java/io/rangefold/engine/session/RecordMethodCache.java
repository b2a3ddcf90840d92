package io.rangefold.engine.session;

import io.rangefold.engine.statement.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Java 17 links the {@code equals}, {@code hashCode} and {@code toString} of records through static
 * method handles, each of which remembers the last type that it was adapted to. That keeps the
 * engine's class loader alive after its application has gone. Later versions hold the type softly.
 */
final class RecordMethodCache {
  private RecordMethodCache() {}

  /** Links the three methods for a class of the JDK, which takes the place of ours. */
  static void clear() {
    if (Runtime.version().feature() > 17) {
      return;
    }
    MethodHandle getter = MethodHandles.identity(String.class);
    try {
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, String.class, "value", getter);
      }
    } catch (Throwable e) {
      throw Failures.translate(e);
    }
  }
}
