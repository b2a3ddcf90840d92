package io.rangefold.engine.function;

import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.ColumnNameMatcher;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.function.Library;
import io.rangefold.runtime.function.Scalar;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The {@link Scalar} methods by SQL name, and the choice among those of one name. */
public final class Overloads {
  private static final int IMPOSSIBLE = 1_000_000;
  private static final int UNTYPED = 100;

  /** The types that an operand without one is best taken as. */
  private static final List<TypeKind> GUESSES =
      List.of(TypeKind.VARCHAR, TypeKind.DOUBLE, TypeKind.TIMESTAMP, TypeKind.BIGINT);

  /** Each type converts to those after it. */
  private static final List<List<TypeKind>> WIDENINGS =
      List.of(
          List.of(
              TypeKind.TINYINT,
              TypeKind.SMALLINT,
              TypeKind.INTEGER,
              TypeKind.BIGINT,
              TypeKind.DECIMAL,
              TypeKind.DOUBLE),
          List.of(TypeKind.REAL, TypeKind.DOUBLE));

  private static final Map<String, List<Routine>> BY_NAME = index();

  private Overloads() {}

  static Set<String> names() {
    return BY_NAME.keySet();
  }

  static List<Routine> named(String name) {
    return BY_NAME.getOrDefault(name, List.of());
  }

  /** The overload that needs the least conversion of the operands, if any accepts them. */
  public static @Nullable Routine best(String name, List<RexNode> operands) {
    return best(
        named(name), Routine::operandTypes, routine -> routine.method().toString(), operands);
  }

  /** The same among any overloads. Of equally good ones, that with the first label wins. */
  static <T> @Nullable T best(
      List<T> overloads,
      Function<T, List<DataType>> parameters,
      Function<T, String> label,
      List<RexNode> operands) {
    return overloads.stream()
        .filter(each -> accepts(parameters.apply(each), operands))
        .min(
            Comparator.comparingInt((T each) -> cost(parameters.apply(each), operands))
                .thenComparing(label))
        .orElse(null);
  }

  private static boolean accepts(List<DataType> parameters, List<RexNode> operands) {
    return parameters.size() == operands.size() && cost(parameters, operands) < IMPOSSIBLE;
  }

  /**
   * Whether an operand takes its type from the parameter: a NULL, a {@code ?} or a text literal.
   */
  static boolean isUntyped(RexNode operand) {
    return operand.getType().getSqlTypeName() == SqlTypeName.NULL
        || (Types.of(operand).kind() == TypeKind.VARCHAR && Constants.isConstant(operand));
  }

  private static int cost(List<DataType> parameters, List<RexNode> operands) {
    int total = 0;
    for (int i = 0; i < parameters.size(); i++) {
      total += cost(parameters.get(i), operands.get(i));
    }
    return total;
  }

  private static int cost(DataType parameter, RexNode operand) {
    if (isUntyped(operand)) {
      int rank = GUESSES.indexOf(parameter.kind());
      return rank == 0 ? 0 : UNTYPED + (rank < 0 ? GUESSES.size() : rank);
    }
    return cost(parameter, Types.of(operand));
  }

  /** Each part of a nested parameter needs a part of the operand that would do for it. */
  private static int cost(DataType parameter, DataType type) {
    if (parameter.equals(DataType.UNTYPED) || type.equals(DataType.UNTYPED)) {
      return UNTYPED;
    } else if (parameter.fields().isEmpty() || type.kind() != parameter.kind()) {
      return cost(parameter.kind(), type);
    }
    DataType spelt = ColumnNameMatcher.respell(type, parameter);
    int total = 0;
    for (int i = 0; i < parameter.fields().size() && total < IMPOSSIBLE; i++) {
      int place = spelt.counterpart(parameter, i);
      total += place < 0 ? IMPOSSIBLE : cost(parameter.part(i), spelt.part(place));
    }
    return total;
  }

  private static int cost(TypeKind parameter, DataType type) {
    if (type.kind().isDated() && parameter.isTimestamp()) {
      return timestampCost(type.kind(), parameter);
    }
    for (List<TypeKind> chain : WIDENINGS) {
      int from = chain.indexOf(type.kind());
      if (from >= 0 && chain.indexOf(parameter) > from) {
        return chain.indexOf(parameter) - from;
      }
    }
    if (type.kind() == parameter) {
      return 0;
    } else if (type.kind() == TypeKind.JSON && parameter == TypeKind.VARCHAR) {
      return 1;
    } else if (Coercion.isUuidAndText(type.kind(), parameter)) {
      return 1;
    }
    // A count may come from SUM, which is a DECIMAL, or be passed to a narrower parameter.
    boolean narrows = parameter.isInteger() && Coercion.isExact(type) && type.scale() == 0;
    boolean rounds = parameter == TypeKind.REAL && Coercion.isNumber(type);
    return narrows || rounds ? UNTYPED / 2 : IMPOSSIBLE;
  }

  /**
   * Any timestamp will do for any other. Losing nanoseconds or the zone costs more than gaining
   * them, so a function needs an overload for either only if its result depends on them.
   */
  private static int timestampCost(TypeKind from, TypeKind to) {
    int cost = from == TypeKind.DATE ? 1 : 0;
    if (from.isZoned() != to.isZoned()) {
      cost += to.isZoned() ? 1 : 16;
    }
    if (from.hasNanos() != to.hasNanos()) {
      cost += to.hasNanos() ? 2 : 8;
    }
    return cost;
  }

  private static Map<String, List<Routine>> index() {
    Pattern wordStart = Pattern.compile("(?=[A-Z])");
    Map<String, List<Routine>> index = new HashMap<>();
    for (Class<?> owner : Library.CLASSES) {
      for (Method method : owner.getDeclaredMethods()) {
        Scalar scalar = method.getAnnotation(Scalar.class);
        if (scalar != null) {
          String own = wordStart.matcher(method.getName()).replaceAll("_").toLowerCase(Locale.ROOT);
          for (String name : scalar.value().length == 0 ? new String[] {own} : scalar.value()) {
            index.computeIfAbsent(name, key -> new ArrayList<>()).add(new Routine(method));
          }
        }
      }
    }
    return index;
  }
}
