package io.rangefold.engine.function;

import io.rangefold.runtime.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The scalar functions that SQL can name. Immutable. */
public final class FunctionCatalog {
  public static final FunctionCatalog BUILT_IN = new FunctionCatalog(Map.of());

  private final Map<String, UserFunction> userFunctions;

  private FunctionCatalog(Map<String, UserFunction> userFunctions) {
    this.userFunctions = userFunctions;
  }

  /** This catalog with a function that takes the place of any other of its name. */
  public FunctionCatalog with(UserFunction function) {
    Map<String, UserFunction> extended = new HashMap<>(userFunctions);
    extended.put(function.name().toLowerCase(Locale.ROOT), function);
    return new FunctionCatalog(extended);
  }

  /** Every function's name, in lower case. */
  public Set<String> names() {
    Set<String> names = new TreeSet<>(Overloads.names());
    names.addAll(CallBuilder.COMPOSED);
    names.addAll(userFunctions.keySet());
    return names;
  }

  /** Whether a name is that of a function which only serves to build others. */
  public boolean isInternal(String name) {
    return !userFunctions.containsKey(name)
        && Overloads.named(name).stream().anyMatch(Routine::isInternal);
  }

  /** The forms of a function, such as {@code left(VARCHAR, BIGINT)}, for an error message. */
  public List<String> signatures(String name) {
    UserFunction user = userFunctions.get(name);
    List<List<DataType>> forms =
        user != null
            ? List.of(user.parameters())
            : Overloads.named(name).stream().map(Routine::operandTypes).toList();
    return forms.stream()
        .map(
            types ->
                types.stream()
                    .map(type -> type.kind().name())
                    .collect(Collectors.joining(", ", name + "(", ")")))
        .sorted()
        .toList();
  }

  /**
   * Builds a call, or returns null if no function of this lower-case name accepts the operands.
   *
   * @param operands one whose type is NULL fits any parameter, and so does a text literal
   * @param cast gives an operand a type; it is the caller's chance to type a {@code ?}
   */
  public @Nullable RexNode call(
      RexBuilder builder,
      String name,
      List<RexNode> operands,
      BiFunction<RexNode, DataType, RexNode> cast) {
    CallBuilder calls = new CallBuilder(builder, cast);
    UserFunction user = userFunctions.get(name);
    return user != null ? calls.user(user, operands) : calls.builtIn(name, operands);
  }
}
