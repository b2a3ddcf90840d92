package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.runtime.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Expands one GROUP BY clause into its keys, and the sets of them by which rows are grouped. */
final class GroupingSets {
  private static final int MOST_SETS = 4096;

  final List<RexNode> keys = new ArrayList<>();
  private final Function<SqlNode, RexNode> validator;

  GroupingSets(Function<SqlNode, RexNode> validator) {
    this.validator = validator;
  }

  /** Every way to take one set from each element. */
  List<ImmutableBitSet> product(List<SqlNode> elements) {
    List<ImmutableBitSet> sets = List.of(ImmutableBitSet.of());
    for (SqlNode element : elements) {
      sets = cross(sets, expand(element), element);
    }
    return sets;
  }

  ImmutableBitSet add(RexNode key) {
    if (!keys.contains(key)) {
      keys.add(key);
    }
    return ImmutableBitSet.of(keys.indexOf(key));
  }

  private List<ImmutableBitSet> expand(SqlNode element) {
    List<ImmutableBitSet> sets = new ArrayList<>();
    switch (element.getKind()) {
      case GROUPING_SETS -> operands(element).forEach(each -> sets.addAll(expand(each)));
      case ROLLUP -> {
        sets.add(ImmutableBitSet.of());
        operands(element).forEach(each -> sets.add(Util.last(sets).union(set(each))));
      }
      case CUBE -> {
        List<ImmutableBitSet> cube = List.of(ImmutableBitSet.of());
        for (SqlNode each : operands(element)) {
          cube = cross(cube, List.of(ImmutableBitSet.of(), set(each)), element);
        }
        sets.addAll(cube);
      }
      default -> sets.add(set(element));
    }
    return sets;
  }

  /** One key, or several or none in parentheses. */
  private ImmutableBitSet set(SqlNode element) {
    if (element instanceof SqlNodeList) {
      return ImmutableBitSet.of();
    }
    return element.getKind() == SqlKind.ROW
        ? ImmutableBitSet.union(operands(element).stream().map(this::set).toList())
        : add(validator.apply(element));
  }

  private static List<ImmutableBitSet> cross(
      List<ImmutableBitSet> some, List<ImmutableBitSet> others, SqlNode element) {
    if ((long) some.size() * others.size() > MOST_SETS) {
      throw SqlErrors.at(
          element,
          ErrorCode.LIMIT_EXCEEDED,
          "The limit of " + MOST_SETS + " grouping sets is exceeded");
    }
    return some.stream().flatMap(one -> others.stream().map(one::union)).toList();
  }

  private static List<SqlNode> operands(SqlNode call) {
    return ((SqlCall) call).getOperandList();
  }
}
