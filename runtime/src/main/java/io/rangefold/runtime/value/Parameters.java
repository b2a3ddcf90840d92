package io.rangefold.runtime.value;

import io.rangefold.runtime.exec.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an execution finds the values of its statement's {@code ?} markers. */
public final class Parameters {
  /** The values in order, each in the {@link Values boxed form} of its declared type. */
  public static final Query.Key<List<@Nullable Object>> KEY = new Query.Key<>();

  private Parameters() {}
}
