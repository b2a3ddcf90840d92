package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.syntax.Statement.ColumnDefinition;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Arranges the values that a statement gives as a row of its table, with defaults for the rest. If
 * the table has an identity column, a BOOLEAN follows the row, and says whether to generate it.
 */
final class Insertion {
  private final Analysis analysis;
  private final List<ColumnDefinition> table;

  /** The places of the columns that are given. */
  private final List<Integer> given;

  private final boolean listed;
  private final boolean overriding;
  private final boolean hasIdentity;
  private final Validator validator;

  /**
   * Prepares for rows of some columns.
   *
   * @param columns empty for all of them
   * @param overriding whether a column that is GENERATED ALWAYS may be given a value
   */
  Insertion(
      Analysis analysis, List<String> columns, List<ColumnDefinition> table, boolean overriding) {
    this.analysis = analysis;
    this.table = table;
    this.overriding = overriding;
    listed = !columns.isEmpty();
    given = listed ? named(columns, table) : IntStream.range(0, table.size()).boxed().toList();
    hasIdentity = table.stream().anyMatch(column -> column.identity() != null);
    validator = new Validator(analysis);
  }

  private static List<Integer> named(List<String> names, List<ColumnDefinition> table) {
    Map<String, Integer> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    table.forEach(column -> byName.put(column.name(), byName.size()));
    Set<Integer> places = new LinkedHashSet<>();
    for (String name : names) {
      Integer place = byName.get(name);
      if (place == null) {
        throw Columns.unknown(new SqlIdentifier(name, SqlParserPos.ZERO), byName.keySet());
      } else if (!places.add(place)) {
        throw new RangefoldException(ErrorCode.SYNTAX, "Column \"" + name + "\" is given twice");
      }
    }
    return List.copyOf(places);
  }

  List<DataType> types() {
    return Stream.concat(
            table.stream().map(ColumnDefinition::type),
            Stream.ofNullable(hasIdentity ? DataType.BOOLEAN : null))
        .toList();
  }

  Validated ofDefaults() {
    return result(new BoundQuery.Values(List.of(complete(new LinkedHashMap<>()))));
  }

  /** Each value is cast to its column's type, so the rows need not agree among themselves. */
  Validated ofValues(SqlCall values) {
    List<List<RexNode>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<SqlNode> written = ((SqlCall) row).getOperandList();
      rows.add(complete(assign(written, row.getParserPosition(), validator::validateExpression)));
    }
    return result(new BoundQuery.Values(rows));
  }

  Validated ofQuery(Validated source) {
    int width = source.labels().size();
    checkWidth(width, SqlParserPos.ZERO);
    int first = analysis.newNumbers(width);
    List<DataType> types = given.stream().map(place -> table.get(place).type()).toList();
    List<RexNode> columns =
        IntStream.range(0, width)
            .<RexNode>mapToObj(
                i -> new RexInputRef(first + i, analysis.casts.nullable(types.get(i))))
            .toList();
    return result(
        BoundQuery.Select.of(
            new BoundQuery.Item(source.query(), types, first),
            complete(assign(columns, SqlParserPos.ZERO)),
            names()));
  }

  /** The given columns' values by their places in the row. One may be the word DEFAULT. */
  Map<Integer, RexNode> assign(
      List<SqlNode> written, SqlParserPos place, Function<SqlNode, RexNode> validate) {
    checkWidth(written.size(), place);
    Map<Integer, RexNode> row = new LinkedHashMap<>();
    for (int i = 0; i < written.size(); i++) {
      SqlNode value = written.get(i);
      try {
        if (value.getKind() == SqlKind.DEFAULT) {
          putDefault(row, given.get(i));
        } else {
          put(row, given.get(i), validate.apply(value));
        }
      } catch (RangefoldException e) {
        throw SqlErrors.locate(e, value.getParserPosition());
      }
    }
    return row;
  }

  /** As the other {@code assign}, for values that are validated already. */
  Map<Integer, RexNode> assign(List<RexNode> values, SqlParserPos place) {
    checkWidth(values.size(), place);
    Map<Integer, RexNode> row = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      put(row, given.get(i), values.get(i));
    }
    return row;
  }

  /** Fills in the defaults of the columns that a row lacks, and lists its values in order. */
  List<RexNode> complete(Map<Integer, RexNode> row) {
    for (int place = 0; place < table.size(); place++) {
      if (!row.containsKey(place)) {
        putDefault(row, place);
      }
    }
    if (hasIdentity) {
      row.putIfAbsent(table.size(), analysis.casts.constant(DataType.BOOLEAN, false));
    }
    return IntStream.range(0, row.size()).mapToObj(row::get).toList();
  }

  private void put(Map<Integer, RexNode> row, int place, RexNode value) {
    ColumnDefinition column = table.get(place);
    Statement.Identity identity = column.identity();
    if (identity != null && identity.always() && !overriding) {
      throw new RangefoldException(
          ErrorCode.GENERATED_ALWAYS,
          "Column \"%s\" is GENERATED ALWAYS; leave it out, write DEFAULT, or insert with OVERRIDING SYSTEM VALUE"
              .formatted(column.name()));
    }
    row.put(place, analysis.casts.to(value, column.type()));
  }

  private void putDefault(Map<Integer, RexNode> row, int place) {
    ColumnDefinition column = table.get(place);
    Statement.Expression fallback = column.defaultValue();
    RexNode value =
        fallback == null
            ? analysis.casts.untypedNull()
            : validator.validateExpression(fallback.tree());
    row.put(place, analysis.casts.to(value, column.type()));
    if (column.identity() != null) {
      row.put(table.size(), analysis.casts.constant(DataType.BOOLEAN, true));
    }
  }

  /** Unlike PostgreSQL, a row that is short is an error: it is more often a slip than meant. */
  private void checkWidth(int width, SqlParserPos place) {
    if (width != given.size()) {
      throw SqlErrors.at(
          place,
          ErrorCode.SYNTAX,
          "A row needs a value for each column %s: %d, not %d"
              .formatted(listed ? "listed" : "of the table", given.size(), width));
    }
  }

  private List<String> names() {
    return Stream.concat(
            table.stream().map(ColumnDefinition::name),
            Stream.ofNullable(hasIdentity ? "generate" : null))
        .toList();
  }

  private Validated result(BoundQuery query) {
    return Validated.of(query, names(), types(), analysis.casts);
  }
}
