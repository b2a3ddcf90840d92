package io.rangefold.engine.validate;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.translate.PivotCells;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.runtime.function.ListSearches;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Finds the column of a PIVOT to which a row belongs by one lookup of its key among the values.
 *
 * @param ofColumns the cell of each column; a value that is listed twice has one cell
 */
record CellNumbers(PivotCells cells, List<Integer> ofColumns) {
  /**
   * Returns null unless all the values of a key are compared with it in the same way.
   *
   * @param columns for each column, a test of each key: that it equals a constant, or is NULL
   */
  static @Nullable CellNumbers of(List<List<RexNode>> columns, Casts casts) {
    List<RexNode> keys = new ArrayList<>();
    for (int place = 0; place < columns.get(0).size(); place++) {
      int at = place;
      RexNode key = commonKey(columns.stream().map(tests -> tests.get(at)).toList());
      if (key == null) {
        return null;
      }
      keys.add(Types.of(key).kind() == TypeKind.VARCHAR ? casts.to(key, DataType.VARCHAR) : key);
    }
    NestedCalls calls = new NestedCalls(casts);
    RexNode sought = calls.tuple(keys);
    Map<RexNode, Integer> numbers = new LinkedHashMap<>();
    List<Integer> ofColumns = new ArrayList<>();
    for (List<RexNode> tests : columns) {
      RexNode values =
          calls.pack(Types.of(sought), tests.stream().map(test -> value(test, casts)).toList());
      numbers.putIfAbsent(values, numbers.size() + 1);
      ofColumns.add(numbers.get(values));
    }
    DataType list = DataType.list(Types.of(sought));
    RexNode number =
        calls.routine(
            ListSearches.class,
            "position",
            DataType.BIGINT,
            calls.pack(list, List.copyOf(numbers.keySet())),
            calls.pack(list, List.of(sought)));
    return new CellNumbers(new PivotCells(number, numbers.size()), ofColumns);
  }

  /** Equal intervals can be different constants, which would get different cells. */
  private static @Nullable RexNode commonKey(List<RexNode> tests) {
    Set<RexNode> keys = new HashSet<>();
    for (RexNode test : tests) {
      if (test instanceof RexCall call
          && call.isA(SqlKind.EQUALS)
          && Constants.isConstant(call.operands.get(1))) {
        keys.add(call.operands.get(0));
      } else if (!test.isA(SqlKind.IS_NULL)) {
        return null;
      }
    }
    RexNode key = keys.size() == 1 ? keys.iterator().next() : null;
    return key == null || Types.of(key).contains(DataType.INTERVAL::equals) ? null : key;
  }

  private static RexNode value(RexNode test, Casts casts) {
    return test.isA(SqlKind.EQUALS) ? ((RexCall) test).operands.get(1) : casts.untypedNull();
  }
}
