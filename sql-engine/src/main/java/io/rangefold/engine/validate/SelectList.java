package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.NestedCalls;
import io.rangefold.engine.validate.Columns.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.type.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** The items of one SELECT, with stars expanded, as other clauses refer to them. */
final class SelectList {
  final List<RexNode> items = new ArrayList<>();
  final List<String> labels = new ArrayList<>();
  private final Validator validator;
  private final SqlValidatorScope scope;

  SelectList(Validator validator, SqlValidatorScope scope) {
    this.validator = validator;
    this.scope = scope;
  }

  /**
   * Validates the next item.
   *
   * @param from the columns that a star gives
   */
  void add(SqlNode item, List<Column> from, ExpressionValidator expressions) {
    if (Construct.STAR.matches(item)) {
      addStar((SqlCall) item, from, expressions);
    } else if (Construct.RENAME.matches(item)) {
      addRenamed(((SqlCall) item).operand(0), from);
    } else {
      new GeneratorValidator(expressions)
          .item(SqlUtil.stripAs(item), label(item))
          .forEach(column -> add(column.name(), column.value()));
    }
    StatementLimits.checkColumns(items.size(), item.getParserPosition());
  }

  /** Adds columns that a statement makes up. A second {@code a} becomes {@code a_1}. */
  void addDistinctlyNamed(List<Column> columns) {
    validator.analysis.namespace.noteAllColumns();
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(labels);
    for (Column column : columns) {
      String name = column.name();
      for (int suffix = 1; !taken.add(name); suffix++) {
        name = column.name() + "_" + suffix;
      }
      add(name, column.value());
    }
  }

  /** The item with this label; null if there is none. */
  @Nullable RexNode labelled(SqlIdentifier name) {
    RexNode found = null;
    for (int i = 0; name.isSimple() && i < items.size(); i++) {
      if (labels.get(i).equalsIgnoreCase(name.getSimple())) {
        if (found != null && !found.equals(items.get(i))) {
          throw SqlErrors.at(
              name,
              ErrorCode.AMBIGUOUS_NAME,
              "\"" + name.getSimple() + "\" is ambiguous: two selected columns have that name");
        }
        found = items.get(i);
      }
    }
    return found;
  }

  /**
   * The item whose position a key of GROUP BY or ORDER BY gives; null if the key is no position.
   */
  @Nullable RexNode numbered(SqlNode key) {
    if (!(key instanceof SqlNumericLiteral number && number.isInteger() && number.isExact())) {
      return null;
    }
    double position = number.getValueAs(BigDecimal.class).doubleValue();
    if (position < 1 || position > items.size()) {
      throw SqlErrors.at(
          key,
          ErrorCode.UNKNOWN_COLUMN,
          "Position " + number.toValue() + " is not in the select list of " + items.size());
    }
    return items.get((int) position - 1);
  }

  private void add(String label, RexNode value) {
    labels.add(label);
    items.add(value);
  }

  private static String label(SqlNode item) {
    return Objects.requireNonNull(SqlValidatorUtil.alias(item));
  }

  private void addRenamed(SqlNodeList names, List<Column> from) {
    if (names.size() > from.size()) {
      throw SqlErrors.at(
          names,
          ErrorCode.SYNTAX,
          "There are more column names (" + names.size() + ") than columns (" + from.size() + ")");
    }
    for (Column column : from) {
      add(
          items.size() < names.size() ? label(names.get(items.size())) : column.name(),
          validator.columns.use(column, names.getParserPosition()));
    }
  }

  private void addStar(SqlCall item, List<Column> from, ExpressionValidator expressions) {
    SqlIdentifier star = item.operand(0);
    validator.analysis.namespace.noteAllColumns();
    List<Column> columns =
        new ArrayList<>(star.names.size() == 1 ? from : within(star.skipLast(1), expressions));
    for (SqlNode excluded : item.<SqlNodeList>operand(1)) {
      columns.removeAll(matching(excluded, columns));
    }
    if (columns.isEmpty()) {
      throw SqlErrors.at(star, ErrorCode.SYNTAX, "There are no columns for * to select");
    }
    IdentityHashMap<Column, RexNode> replacements = new IdentityHashMap<>();
    for (SqlNode replacement : item.<SqlNodeList>operand(2)) {
      RexNode value = expressions.validate(SqlUtil.stripAs(replacement));
      SqlNode name = new SqlIdentifier(label(replacement), replacement.getParserPosition());
      matching(name, columns).forEach(column -> replacements.put(column, value));
    }
    IdentityHashMap<Column, String> names = new IdentityHashMap<>();
    for (SqlNode renaming : item.<SqlNodeList>operand(3)) {
      matching(SqlUtil.stripAs(renaming), columns)
          .forEach(column -> names.put(column, label(renaming)));
    }
    for (Column column : columns) {
      RexNode replacement = replacements.get(column);
      add(
          names.getOrDefault(column, column.name()),
          replacement != null
              ? replacement
              : validator.columns.use(column, star.getParserPosition()));
    }
  }

  /** The columns of a table, or the fields of a STRUCT. */
  private List<Column> within(SqlIdentifier name, ExpressionValidator expressions) {
    RexNode struct = expressions.struct(name);
    if (struct == null) {
      return validator.columns.ofTable(name, scope);
    }
    List<Column> fields = new ArrayList<>();
    for (Field field : Types.of(struct).fields()) {
      RexNode value = new NestedCalls(expressions.casts).field(struct, fields.size());
      fields.add(Column.computed(field.name(), value));
    }
    return fields;
  }

  private List<Column> matching(SqlNode written, List<Column> columns) {
    if (!(written instanceof SqlIdentifier name)) {
      throw SqlErrors.at(written, ErrorCode.SYNTAX, "EXCLUDE and RENAME take the names of columns");
    }
    Column qualified = name.isSimple() ? null : validator.columns.find(name, scope);
    List<Column> found =
        columns.stream()
            .filter(
                column ->
                    qualified == null
                        ? column.name().equalsIgnoreCase(name.getSimple())
                        : column.sources().contains(qualified.sources()))
            .toList();
    if (found.isEmpty()) {
      throw Columns.unknown(name, columns.stream().map(Column::name).toList());
    }
    return found;
  }
}
