package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.typing.Predicates;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Validates one FROM clause. */
final class FromValidator {
  /**
   * A part of the clause, with the columns that a star over it gives.
   *
   * @param beforeComma how many of the columns USING and NATURAL do not see, because a comma that
   *     was moved into the join follows them
   */
  record Part(BoundQuery.From from, List<Column> columns, int beforeComma) {
    List<Column> matching(Predicate<Column> test) {
      return columns.stream().filter(test).toList();
    }

    List<Column> joinable() {
      return columns.subList(beforeComma, columns.size());
    }
  }

  private final Validator validator;
  private final SelectValidator select;
  private final Predicates predicates;
  private final Map<String, Set<String>> aliases = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  FromValidator(Validator validator, SelectValidator select) {
    this.validator = validator;
    this.select = select;
    this.predicates = new Predicates(validator.analysis.casts);
  }

  Part validate(SqlNode node) {
    return node instanceof SqlJoin join ? join(join) : item(node);
  }

  private Part item(SqlNode node) {
    String alias = SqlValidatorUtil.alias(node);
    TableName stored = validator.tables.storedName(node);
    if (alias != null && !claim(alias, stored)) {
      throw SqlErrors.at(
          node,
          ErrorCode.AMBIGUOUS_NAME,
          "FROM has two tables named \"" + alias + "\"; give one an alias");
    }
    Validated rows = validator.relation(node);
    int first = validator.analysis.newNumbers(rows.labels().size());
    SqlValidatorNamespace namespace = Objects.requireNonNull(validator.getNamespace(node));
    List<Column> columns = validator.columns.add(namespace, alias, stored, rows, first, select);
    String function = validator.analysis.generatorItems.get(node);
    if (columns.size() == 1 && function != null) {
      validator.columns.nameAfterItem(namespace, function);
    }
    return new Part(new BoundQuery.Item(rows.query(), rows.types(), first), columns, 0);
  }

  /**
   * Whether an alias is free. Two tables may share their own name if their schemas tell them apart.
   */
  private boolean claim(String alias, @Nullable TableName stored) {
    Set<String> taken = aliases.computeIfAbsent(alias, key -> new HashSet<>());
    // An item that is in no schema claims the alias in all of them.
    String anySchema = "";
    return stored == null
        ? taken.isEmpty() && taken.add(anySchema)
        : !taken.contains(anySchema) && taken.add(stored.folded().schema());
  }

  private Part join(SqlJoin join) {
    Part left = validate(join.getLeft());
    Part right = validate(join.getRight());
    JoinRelType type = type(join.getJoinType());
    List<Column> columns = new ArrayList<>(left.columns);
    if (type.projectsRight()) {
      columns.addAll(right.columns);
    }
    SqlNode written = join.getCondition();
    RexNode condition;
    if (written == null || written instanceof SqlNodeList) {
      condition = using(join, type, left, right, columns);
    } else {
      SqlValidatorScope scope = validator.getJoinScope(join);
      validator.columns.putBehind(left.columns.subList(0, left.beforeComma), scope);
      condition = new ExpressionValidator(validator, scope, select).condition(written, "ON");
    }
    boolean lateral = SqlUtil.stripAs(join.getRight()).getKind() == SqlKind.LATERAL;
    return new Part(
        new BoundQuery.Join(
            type,
            left.from,
            right.from,
            lateral,
            join instanceof SqlAsofJoin,
            condition,
            join.getParserPosition()),
        columns,
        join.getJoinType() == JoinType.COMMA ? left.columns.size() : left.beforeComma);
  }

  /** The condition of USING or NATURAL. Each pair of columns becomes one, before the others. */
  private RexNode using(
      SqlJoin join, JoinRelType type, Part left, Part right, List<Column> columns) {
    if (join.isNatural()) {
      validator.analysis.namespace.noteAllColumns();
    }
    List<SqlIdentifier> names = commonNames(join, left, right);
    boolean asof = join instanceof SqlAsofJoin;
    List<RexNode> terms = new ArrayList<>();
    for (SqlIdentifier name : names) {
      Column one = named(name, left);
      Column other = named(name, right);
      SqlOperator comparison =
          asof && terms.size() == names.size() - 1
              ? SqlStdOperatorTable.GREATER_THAN_OR_EQUAL
              : SqlStdOperatorTable.EQUALS;
      try {
        terms.add(predicates.compare(comparison, one.value(), other.value()));
      } catch (RangefoldException e) {
        throw SqlErrors.locate(e, name.getParserPosition());
      }
      if (type.projectsRight() && columns.remove(one) && columns.remove(other)) {
        columns.add(
            left.beforeComma + terms.size() - 1,
            validator.columns.merge(one, other, merge(type, one, other)));
      }
    }
    return predicates.combine(SqlStdOperatorTable.AND, terms);
  }

  private RexNode merge(JoinRelType type, Column left, Column right) {
    return switch (type) {
      case FULL -> predicates.coalesce(List.of(left.value(), right.value()), "USING");
      case RIGHT -> right.value();
      default -> left.value();
    };
  }

  private static List<SqlIdentifier> commonNames(SqlJoin join, Part left, Part right) {
    Map<String, SqlIdentifier> names = new LinkedHashMap<>();
    if (join.getCondition() instanceof SqlNodeList written) {
      written.forEach(
          name -> names.put(name.toString().toLowerCase(Locale.ROOT), (SqlIdentifier) name));
    } else if (join.isNatural()) {
      for (Column column : left.joinable()) {
        if (right.columns.stream()
            .anyMatch(other -> other.name().equalsIgnoreCase(column.name()))) {
          names.put(column.name(), new SqlIdentifier(column.name(), join.getParserPosition()));
        }
      }
    }
    return List.copyOf(names.values());
  }

  private static Column named(SqlIdentifier name, Part side) {
    Column column =
        Columns.only(
            name,
            side.joinable().stream()
                .filter(each -> each.name().equalsIgnoreCase(name.getSimple()))
                .toList());
    if (column == null) {
      throw Columns.unknown(name, side.joinable().stream().map(Column::name).toList());
    }
    return column;
  }

  private static JoinRelType type(JoinType type) {
    return switch (type) {
      case INNER, CROSS, COMMA -> JoinRelType.INNER;
      case LEFT_SEMI_JOIN -> JoinRelType.SEMI;
      case LEFT_ANTI_JOIN -> JoinRelType.ANTI;
      default -> JoinRelType.valueOf(type.name());
    };
  }
}
