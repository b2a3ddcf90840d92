package io.rangefold.engine.typing;

import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The types of parameters whose operator takes two: in {@code ts - ?} and {@code ? + INTERVAL '1'
 * DAY}, an interval or a timestamp will do. Only the rest of the statement can tell, so it is
 * compiled with the first type, and again with the second if that fails.
 */
public final class ParameterGuesses {
  /** Each revision compiles the statement again. */
  private static final int MAX_REVISIONS = 32;

  private final Map<Integer, DataType> revised = new HashMap<>();
  private final Set<Integer> instants = new HashSet<>();
  private @Nullable Guess last;
  private boolean stale;

  private record Guess(int parameter, DataType alternative) {}

  /** Compiles until the guesses hold. If none do, the failure is that of the first ones. */
  public static <T> T settle(Function<ParameterGuesses, T> compile) {
    ParameterGuesses guesses = new ParameterGuesses();
    RangefoldException mismatch = null;
    while (true) {
      guesses.last = null;
      guesses.stale = false;
      try {
        T compiled = compile.apply(guesses);
        if (!guesses.stale) {
          return compiled;
        }
      } catch (RangefoldException failure) {
        if (failure.code() != ErrorCode.TYPE_MISMATCH
            && failure.code() != ErrorCode.UNKNOWN_FUNCTION) {
          throw failure;
        }
        mismatch = mismatch == null ? failure : mismatch;
        if (!guesses.revise()) {
          throw mismatch;
        }
      }
    }
  }

  DataType choose(int parameter, DataType first, DataType second) {
    if (second.kind().isZoned()) {
      instants.add(parameter);
    }
    if (!revised.containsKey(parameter)) {
      last = new Guess(parameter, second);
    }
    return revised.getOrDefault(parameter, first);
  }

  /** Notes that a timestamp becomes an instant, so that a guess in it should have been one. */
  void noteZoned(RexNode time) {
    if (time instanceof RexDynamicParam parameter) {
      stale |= revised.replace(parameter.getIndex(), DataType.TIMESTAMP, DataType.TIMESTAMPTZ);
    } else if (!revised.isEmpty()
        && time instanceof RexCall call
        && Types.of(call).equals(DataType.TIMESTAMP)) {
      call.operands.forEach(this::noteZoned);
    }
  }

  /** Revises the last guess before a failure, as its likeliest cause. False if there is none. */
  private boolean revise() {
    if (last == null || revised.size() == MAX_REVISIONS) {
      return false;
    }
    revised.put(last.parameter, last.alternative);
    return true;
  }

  /** The parameters that stand for an instant if they are given a timestamp. */
  public Set<Integer> instants() {
    return Set.copyOf(instants);
  }
}
