package io.rangefold.engine.typing;

import io.rangefold.engine.Product;
import io.rangefold.engine.function.FunctionCatalog;
import io.rangefold.engine.syntax.Generators;
import io.rangefold.engine.syntax.JsonAggregates;
import io.rangefold.engine.syntax.LambdaSyntax;
import io.rangefold.engine.type.NestedIntervals;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.aggregate.AggregateDeclaration;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Calls of scalar functions: the catalog's, and those that are only another way to write CASE. */
public record Functions(FunctionCatalog catalog, Casts casts, String schema) {
  private static final List<String> OWN =
      List.of(
          "coalesce",
          "ifnull",
          "nvl",
          "nullif",
          "if",
          "iif",
          "mod",
          "typeof",
          "pg_typeof",
          "date",
          "version",
          "current_schema",
          "current_database");

  /** The functions that operators and keywords are made of, which an application cannot hide. */
  public static Functions builtIn(Casts casts) {
    return new Functions(FunctionCatalog.BUILT_IN, casts, Product.SCHEMA);
  }

  /** Whether some form of a built-in function takes a LIST, a STRUCT or a MAP. */
  public static boolean takesNested(String name) {
    return NestedFunctions.names().contains(name);
  }

  public RexNode call(String name, List<RexNode> arguments) {
    boolean chooses = name.equals("least") || name.equals("greatest");
    if (chooses && arguments.stream().map(Types::of).anyMatch(NestedIntervals::occurIn)) {
      NestedCalls calls = new NestedCalls(casts);
      return new ListMeasures(calls).extreme(calls.list(arguments), name.equals("greatest"));
    }
    boolean choosesTime =
        chooses && arguments.stream().anyMatch(each -> Types.of(each).kind().hasNanos());
    return choosesTime
        ? casts.oneOf(arguments, name.toUpperCase(Locale.ROOT), typed -> resolve(name, typed))
        : resolve(name, arguments);
  }

  private RexNode resolve(String name, List<RexNode> arguments) {
    RexNode call = catalog.isRegistered(name) ? null : NestedFunctions.call(name, arguments, casts);
    if (call == null && JsonCalls.NAMES.contains(name) && !catalog.isRegistered(name)) {
      call = new JsonCalls(casts).call(name, arguments);
    }
    if (call == null) {
      call = catalog.call(casts.builder(), name, operands(name, arguments), casts::to);
    }
    if (call == null) {
      call = own(name, arguments);
    }
    if (call == null) {
      throw unknown(name, arguments);
    }
    return call;
  }

  /** The overload of an application's aggregate that suits some arguments. */
  public AggregateDeclaration userAggregate(String name, List<RexNode> arguments) {
    AggregateDeclaration declaration = catalog.aggregate(name, arguments);
    if (declaration == null) {
      throw mismatch(name, arguments, String.join(", ", catalog.signatures(name)));
    }
    return declaration;
  }

  /** An explicit CAST, which cuts text to the length of its type. */
  public RexNode cast(RexNode value, DataType type, boolean safe) {
    if (type.kind() == TypeKind.VARCHAR && type.precision() > 0) {
      RexNode length = casts.constant(DataType.INTEGER, type.precision());
      List<RexNode> operands = List.of(casts.to(value, DataType.VARCHAR), length);
      return casts.to(builtIn(casts).call("left", operands), type);
    }
    return safe ? casts.tryTo(value, type) : casts.narrowed(value, type);
  }

  /** Whatever is joined to text becomes text. */
  private List<RexNode> operands(String name, List<RexNode> arguments) {
    return name.equals("||")
            && arguments.stream().noneMatch(each -> Types.of(each).equals(DataType.VARBINARY))
        ? arguments.stream().map(each -> casts.to(each, DataType.VARCHAR)).toList()
        : arguments;
  }

  private @Nullable RexNode own(String name, List<RexNode> arguments) {
    Predicates predicates = new Predicates(casts);
    String place = name.toUpperCase(Locale.ROOT);
    if (name.equals("coalesce") && !arguments.isEmpty()) {
      return predicates.coalesce(arguments, place);
    }
    return switch (name + "/" + arguments.size()) {
      case "ifnull/2", "nvl/2" -> predicates.coalesce(arguments, place);
      case "nullif/2" -> predicates.nullIf(arguments.get(0), arguments.get(1));
      case "if/3", "iif/3" ->
          predicates.choose(arguments.subList(0, 1), arguments.subList(1, 3), place);
      case "mod/2" ->
          new Arithmetic(casts).apply(SqlStdOperatorTable.MOD, arguments.get(0), arguments.get(1));
      case "date/1" -> casts.to(arguments.get(0), DataType.DATE);
      case "version/0" -> casts.constant(DataType.VARCHAR, Product.TITLE);
      case "current_schema/0" -> casts.constant(DataType.VARCHAR, schema);
      case "current_database/0" -> casts.constant(DataType.VARCHAR, Product.CATALOG);
      case "typeof/1", "pg_typeof/1" ->
          casts.constant(DataType.VARCHAR, Casts.ownType(arguments.get(0)).toString());
      default -> null;
    };
  }

  private RangefoldException unknown(String name, List<RexNode> arguments) {
    if (catalog.names().contains(name) || names(catalog).contains(name)) {
      List<String> forms = new ArrayList<>(catalog.signatures(name));
      forms.addAll(catalog.isRegistered(name) ? List.of() : NestedFunctions.signatures(name));
      return mismatch(name, arguments, String.join(", ", forms));
    }
    return new RangefoldException(
        ErrorCode.UNKNOWN_FUNCTION,
        "Unknown function \"" + name + '"' + NearMatch.hint(name, names(catalog)));
  }

  /** The names of the scalar, aggregate and window functions that users call, in order. */
  public static Set<String> names(FunctionCatalog catalog) {
    Set<String> names = new TreeSet<>(catalog.names());
    names.addAll(OWN);
    Stream.of(JsonCalls.NAMES, JsonAggregates.ARRAYS, JsonAggregates.OBJECTS)
        .forEach(names::addAll);
    names.addAll(NestedFunctions.names());
    names.addAll(Generators.NAMES);
    Stream.of(LambdaSyntax.TRANSFORMS, LambdaSyntax.FILTERS, LambdaSyntax.REDUCTIONS)
        .forEach(names::addAll);
    names.addAll(AggregateSyntax.names());
    names.addAll(WindowFunction.names());
    names.removeIf(name -> catalog.isInternal(name) || name.chars().noneMatch(Character::isLetter));
    return names;
  }

  /** The error for a known function with arguments that it does not take. */
  static RangefoldException mismatch(String name, List<RexNode> arguments, String forms) {
    String given = arguments.stream().map(Casts::describe).collect(Collectors.joining(", "));
    return new RangefoldException(
        ErrorCode.UNKNOWN_FUNCTION,
        "There is no function %s(%s)%s"
            .formatted(name, given, forms.isEmpty() ? "" : "; it takes " + forms));
  }
}
