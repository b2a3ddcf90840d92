package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.type.DataType;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of an aggregate: its names, its signature, its traits and its factory. The
 * validator, the planner and the operators read nothing else.
 *
 * <p>To add an aggregate, write an {@link AggregateFunction} if its partial results merge, or else
 * a {@link RunFunction}. Declare it in the same file, as {@link Bitwise} and {@link Concatenation}
 * do, and list the declaration in {@link Aggregates}.
 */
public final class AggregateDeclaration {
  private final List<String> names;
  private final List<Argument> arguments;
  private final boolean variadic;
  private final Function<List<DataType>, DataType> result;
  private final Set<Trait> traits;
  private final @Nullable Function<Call, AggregateFunction> merging;
  private final @Nullable Function<Call, RunFunction> holistic;

  /** A validated call, from which a factory makes its function. */
  public record Call(List<DataType> arguments, DataType result, Order order) {
    public Call {
      arguments = List.copyOf(arguments);
    }

    /** The type of the first argument. */
    public DataType argument() {
      return arguments.get(0);
    }
  }

  /** The ORDER BY of a call. */
  public enum Order {
    NONE,
    /** By the first argument. */
    ASCENDING,
    /** By the first argument, so that quantiles and ties of the mode count from the greatest. */
    DESCENDING,
    /** By something else. */
    OTHER
  }

  private AggregateDeclaration(
      Builder builder, @Nullable Function<Call, AggregateFunction> merging) {
    names = builder.names;
    arguments = builder.arguments;
    variadic = builder.variadic;
    result = builder.result;
    holistic = builder.holistic;
    this.merging = merging;
    Set<Trait> all = EnumSet.copyOf(builder.traits);
    if (merging != null) {
      all.add(Trait.MERGES);
    }
    traits = Collections.unmodifiableSet(all);
  }

  /** Begins a declaration. The first name is the one that plans show. */
  public static Builder named(String... names) {
    return new Builder(List.of(names));
  }

  public String name() {
    return names.get(0);
  }

  public List<String> names() {
    return names;
  }

  public List<Argument> arguments() {
    return arguments;
  }

  /** Whether the only argument may be given any number of times. */
  public boolean isVariadic() {
    return variadic;
  }

  /** The type of the result, for arguments that have been coerced. */
  public DataType resultType(List<DataType> argumentTypes) {
    return result.apply(argumentTypes);
  }

  public Set<Trait> traits() {
    return traits;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The function of a call whose partial results merge, or else null. */
  public @Nullable AggregateFunction merging(Call call) {
    return merging == null ? null : merging.apply(call);
  }

  /** The function of a call for which {@link #merging} has none. */
  public RunFunction holistic(Call call) {
    if (holistic == null) {
      throw new IllegalStateException(name() + " has no holistic form");
    }
    return holistic.apply(call);
  }

  @Override
  public String toString() {
    return name();
  }

  /** By default an aggregate takes any one value, gives its type, and has no traits. */
  public static final class Builder {
    private final List<String> names;
    private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
    private List<Argument> arguments = List.of(Argument.ANY);
    private boolean variadic;
    private Function<List<DataType>, DataType> result = types -> types.get(0);
    private @Nullable Function<Call, RunFunction> holistic;

    private Builder(List<String> names) {
      this.names = names;
    }

    public Builder takes(Argument... accepted) {
      arguments = List.of(accepted);
      return this;
    }

    public Builder takesMany(Argument accepted) {
      variadic = true;
      return takes(accepted);
    }

    public Builder gives(DataType type) {
      return gives(types -> type);
    }

    /** Derives the type of the result from those of the arguments. */
    public Builder gives(Function<List<DataType>, DataType> rule) {
      result = rule;
      return this;
    }

    public Builder is(Trait... properties) {
      Collections.addAll(traits, properties);
      return this;
    }

    /** Declares an aggregate whose partial results merge. */
    public AggregateDeclaration merging(Function<Call, AggregateFunction> factory) {
      return new AggregateDeclaration(this, factory);
    }

    /** Declares an aggregate that needs all the rows of a group at once. */
    public AggregateDeclaration holistic(Function<Call, RunFunction> factory) {
      holistic = factory;
      return new AggregateDeclaration(this, null);
    }

    /** Declares a name that is written as an aggregate, and is rewritten before it runs. */
    public AggregateDeclaration rewritten() {
      return new AggregateDeclaration(this, null);
    }
  }
}
