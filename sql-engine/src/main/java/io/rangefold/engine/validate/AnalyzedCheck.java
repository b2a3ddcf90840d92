package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.ExpressionTemplate;
import io.rangefold.engine.syntax.MergeClause.Match;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.translate.BoundQuery;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * A CHECK's validated condition.
 *
 * @param violations gives, for each row that fails, the columns that the condition reads
 */
public record AnalyzedCheck(ExpressionTemplate condition, AnalyzedQuery violations) {
  static AnalyzedCheck of(ChangeScope scope, String text, SqlNode tree) {
    // Another table could change, and leave rows here that fail. Parameters are refused earlier.
    if (Queries.hasSubqueryOrParameter(tree)) {
      throw SqlErrors.unsupported(tree.getParserPosition(), "A subquery");
    }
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
    ExpressionTemplate condition = ExpressionTemplate.of(text, references);
    List<Integer> used = condition.columns().stream().distinct().sorted().toList();
    // A query needs a column, even if the condition reads none.
    List<Integer> shown = used.isEmpty() ? List.of(0) : used;
    RexNode fails = scope.analysis.casts.builder().makeCall(SqlStdOperatorTable.NOT, validated);
    return new AnalyzedCheck(
        condition,
        scope.analysis.plan(
            BoundQuery.Select.of(
                scope.from,
                fails,
                shown.stream().map(row::get).toList(),
                shown.stream().map(place -> scope.target.columns().get(place).name()).toList(),
                List.of())));
  }
}
