package io.rangefold.engine.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserUtil;

/** Builds the trees of UNION, INTERSECT and EXCEPT. */
public final class SetOperations {
  private static final String BY_NAME = " BY NAME";

  private SetOperations() {}

  /** Whether a set operation matches its inputs' columns by their labels. */
  public static boolean isByName(SqlCall operation) {
    return operation.getOperator().getName().endsWith(BY_NAME);
  }

  static SqlSetOperator union(boolean all, boolean byName) {
    SqlSetOperator plain = all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
    return byName
        ? new SqlSetOperator(plain.getName() + BY_NAME, SqlKind.UNION, plain.getLeftPrec(), all)
        : plain;
  }

  /** Applies precedence to alternating queries and operators; a run of UNIONs is one node. */
  static SqlNode tree(List<Object> parts) {
    if (parts.size() == 1) {
      return (SqlNode) parts.get(0);
    }
    for (int i = 0; i < parts.size(); i += 2) {
      Queries.require((SqlNode) parts.get(i));
    }
    SqlCall top = (SqlCall) SqlParserUtil.toTree(new ArrayList<>(parts));
    if (top.getKind() != SqlKind.UNION) {
      return top;
    }
    Deque<SqlNode> inputs = new ArrayDeque<>(top.getOperandList());
    while (inputs.getFirst() instanceof SqlCall first
        && first.getOperator().equals(top.getOperator())) {
      inputs.removeFirst();
      for (int i = first.operandCount() - 1; i >= 0; i--) {
        inputs.addFirst(first.operand(i));
      }
    }
    return Expressions.call(top.getParserPosition(), top.getOperator(), List.copyOf(inputs));
  }
}
