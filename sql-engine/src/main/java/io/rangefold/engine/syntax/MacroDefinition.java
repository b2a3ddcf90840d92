package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlVisitor;
import org.jspecify.annotations.Nullable;

/**
 * What follows a macro's name in CREATE MACRO.
 *
 * @param table whether the body is a query, for use in FROM, and not an expression
 */
public record MacroDefinition(List<Parameter> parameters, boolean table, SqlNode body) {
  /** An argument is cast to the type, if there is one. */
  public record Parameter(
      SqlIdentifier name, @Nullable DataType type, @Nullable SqlNode byDefault) {}

  public MacroDefinition {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    boolean optional = false;
    for (Parameter each : parameters) {
      if (!names.add(each.name.getSimple())) {
        throw SqlErrors.at(
            each.name,
            ErrorCode.AMBIGUOUS_NAME,
            "A macro has the parameter \"" + each.name + "\" twice");
      } else if (optional && each.byDefault == null) {
        throw SqlErrors.at(
            each.name,
            ErrorCode.SYNTAX,
            "The parameter \"" + each.name + "\" needs a default, since one before it has");
      }
      optional = each.byDefault != null;
    }
  }

  /** Visits the body and the defaults. */
  public void accept(SqlVisitor<?> visitor) {
    body.accept(visitor);
    parameters.stream()
        .map(Parameter::byDefault)
        .filter(Objects::nonNull)
        .forEach(value -> value.accept(visitor));
  }

  /** The argument that a call writes for each parameter, or null where the default applies. */
  public List<@Nullable SqlNode> match(FunctionCall call) {
    List<@Nullable SqlNode> matched = new ArrayList<>(Collections.nCopies(parameters.size(), null));
    int position = 0;
    boolean anyNamed = false;
    for (SqlNode argument : call.arguments()) {
      boolean named = argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT;
      int place = named ? placeOf(((SqlCall) argument).operand(1)) : position++;
      if (anyNamed && !named) {
        throw SqlErrors.at(
            argument, ErrorCode.SYNTAX, "An argument after a named one needs a name");
      } else if (place >= parameters.size()) {
        throw mismatch(call, "has too many arguments");
      } else if (place < 0) {
        throw mismatch(call, "has no parameter \"" + ((SqlCall) argument).operand(1) + '"');
      } else if (matched.set(place, named ? ((SqlCall) argument).operand(0) : argument) != null) {
        throw mismatch(call, "is given \"" + parameters.get(place).name + "\" twice");
      }
      anyNamed = named;
    }
    for (int i = 0; i < parameters.size(); i++) {
      if (matched.get(i) == null && parameters.get(i).byDefault == null) {
        throw mismatch(call, "needs an argument for \"" + parameters.get(i).name + '"');
      }
    }
    return matched;
  }

  private int placeOf(SqlIdentifier name) {
    return IntStream.range(0, parameters.size())
        .filter(i -> parameters.get(i).name.getSimple().equalsIgnoreCase(name.getSimple()))
        .findFirst()
        .orElse(-1);
  }

  private RangefoldException mismatch(FunctionCall call, String problem) {
    String names =
        parameters.stream().map(each -> each.name.getSimple()).collect(Collectors.joining(", "));
    return new RangefoldException(
        ErrorCode.UNKNOWN_FUNCTION, "The macro %s(%s) %s".formatted(call.name(), names, problem));
  }
}
