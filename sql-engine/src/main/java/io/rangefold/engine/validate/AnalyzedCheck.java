package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.ExpressionTemplate;
import io.rangefold.engine.syntax.MergeClause.Match;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.translate.SubqueryOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/**
 * A CHECK's validated condition.
 *
 * @param macros the keys of those that it calls, directly or through others
 * @param violations gives, for each row that fails, the columns that the condition reads
 */
public record AnalyzedCheck(
    ExpressionTemplate condition, Set<TableName> macros, AnalyzedQuery violations) {
  static AnalyzedCheck of(ChangeScope scope, String text, SqlNode tree) {
    int earlierCalls = scope.analysis.calledMacros.size();
    List<RexNode> row = scope.columns();
    List<RexNode> validated = new ArrayList<>();
    List<ExpressionTemplate.Reference> references =
        scope
            .validator
            .columns
            .usesIn(() -> validated.add(scope.condition(tree, scope.scope(Match.BOTH), "CHECK")))
            .stream()
            .map(use -> new ExpressionTemplate.Reference(use.place(), row.indexOf(use.column())))
            .toList();
    // Another table could change, and leave rows here that fail. Parameters are refused earlier.
    if (SubqueryOperator.occursIn(validated.get(0))) {
      throw SqlErrors.unsupported(tree.getParserPosition(), "A subquery");
    }
    ExpressionTemplate condition = ExpressionTemplate.of(text, references);
    List<Integer> used = condition.columns().stream().distinct().sorted().toList();
    // A query needs a column, even if the condition reads none.
    List<Integer> shown = used.isEmpty() ? List.of(0) : used;
    RexNode fails = scope.analysis.casts.builder().makeCall(SqlStdOperatorTable.NOT, validated);
    return new AnalyzedCheck(
        condition,
        Set.copyOf(Util.skip(scope.analysis.calledMacros, earlierCalls)),
        scope.analysis.plan(
            BoundQuery.Select.of(
                scope.from,
                fails,
                shown.stream().map(row::get).toList(),
                shown.stream().map(place -> scope.target.columns().get(place).name()).toList(),
                List.of())));
  }
}
