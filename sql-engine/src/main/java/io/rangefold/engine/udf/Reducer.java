package io.rangefold.engine.udf;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import io.rangefold.engine.function.Signature;
import io.rangefold.engine.function.UserAggregate;
import io.rangefold.engine.mapping.Converter;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An application's add, merge and finish, over states of its own class.
 *
 * <p>A range join or a window also adds rows and merges states that no result includes, and a plan
 * must not add errors. So an exception there becomes a {@link Failure}, which takes the place of
 * the state and is thrown only if it reaches a result.
 */
public final class Reducer<A, S> {
  private static final int MAX_MESSAGE_LENGTH = 1_000;
  private static final int MAX_CAUSES = 1_024;

  private final String name;
  private final Class<S> stateClass;
  private final StateCodec codec;
  private final S empty;
  private final BiFunction<S, ? super A, S> add;
  private final BinaryOperator<S> merge;
  private final Function<? super S, ? extends @Nullable Object> finish;

  /** A failure travels in a column as its message alone. This finds its stack trace again. */
  private final Cache<String, Exception> causes =
      Caffeine.newBuilder().maximumSize(MAX_CAUSES).softValues().executor(Runnable::run).build();

  /** The state of rows among which one could not be added or merged. */
  record Failure(String message) {}

  @SuppressWarnings("unchecked") // It is the class of an S.
  public Reducer(
      String name,
      S empty,
      BiFunction<S, ? super A, S> add,
      BinaryOperator<S> merge,
      Function<? super S, ? extends @Nullable Object> finish) {
    this.name = name;
    stateClass = (Class<S>) Objects.requireNonNull(empty, "The empty state is null").getClass();
    codec = new StateCodec(stateClass);
    this.empty = stateClass.cast(codec.copy(empty));
    this.add = Objects.requireNonNull(add);
    this.merge = Objects.requireNonNull(merge);
    this.finish = Objects.requireNonNull(finish);
  }

  /** The aggregate of one argument or, if its class is a record, of one for each component. */
  public UserAggregate toAggregate(Class<A> argument, Class<?> result, ZoneId zone) {
    JavaArguments<A> arguments = JavaArguments.of(argument, zone);
    Signature signature = JavaFunctions.signature(arguments.types(), result);
    Converter results = JavaFunctions.resultConverter(result, signature);
    return new UserAggregate(
        name,
        signature,
        call ->
            new JavaAggregate<>(this, arguments, call.arguments(), results, call.result(), zone));
  }

  StateCodec codec() {
    return codec;
  }

  long emptyBytes() {
    return codec.heapBytes(empty);
  }

  /** Adds a row to a state, which is null before the first row and may be changed. */
  Object add(@Nullable Object state, Supplier<A> row) {
    if (state instanceof Failure) {
      return state;
    }
    try {
      return checked(
          add.apply(stateClass.cast(state == null ? codec.copy(empty) : state), row.get()));
    } catch (Exception e) {
      return failure("add", e);
    }
  }

  /** Merges two states. Either may be changed, or be returned. */
  Object merge(@Nullable Object state, Object other) {
    if (state instanceof Failure) {
      return state;
    } else if (state == null || other instanceof Failure) {
      return other;
    }
    try {
      return checked(merge.apply(stateClass.cast(state), stateClass.cast(other)));
    } catch (Exception e) {
      return failure("merge", e);
    }
  }

  /** The result of a state, passed through a conversion that may fail too. */
  @Nullable Object finish(Object state, Function<@Nullable Object, @Nullable Object> conversion) {
    if (state instanceof Failure failure) {
      throw thrown(failure.message, causes.getIfPresent(failure.message));
    }
    try {
      return conversion.apply(finish.apply(stateClass.cast(state)));
    } catch (Exception e) {
      throw thrown(message("finish", e), e);
    }
  }

  private Object checked(@Nullable Object state) {
    if (state == null || state.getClass() != stateClass) {
      throw new IllegalStateException(
          "It must return a "
              + stateClass.getTypeName()
              + ", but returned "
              + (state == null ? null : "a " + state.getClass().getTypeName()));
    }
    return state;
  }

  private Failure failure(String step, Exception cause) {
    String message = message(step, cause);
    causes.put(message, cause);
    return new Failure(message);
  }

  private String message(String step, Exception cause) {
    return Ascii.truncate(
        "The aggregate " + name + " failed in " + step + ": " + cause, MAX_MESSAGE_LENGTH, "...");
  }

  private static RangefoldException thrown(String message, @Nullable Throwable cause) {
    return new RangefoldException(ErrorCode.FUNCTION_FAILED, message, cause);
  }
}
