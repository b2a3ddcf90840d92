package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.SetOperations;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.translate.BoundQuery;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.engine.typing.Casts;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.ListTransientTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Validates the queries that are no SELECT: VALUES, set operations and uses of WITH items. */
final class QueryValidator {
  private final Validator validator;
  private final IdentityHashMap<SqlNode, RelOptTable> workTables = new IdentityHashMap<>();

  QueryValidator(Validator validator) {
    this.validator = validator;
  }

  Validated validate(SqlCall query, SqlValidatorScope scope) {
    try {
      return query.getKind() == SqlKind.VALUES ? values(query, scope) : setOperation(query);
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, query.getParserPosition());
    }
  }

  Validated withItem(SqlIdentifier name) {
    TableResolver.WithItem item =
        Objects.requireNonNull(validator.tables.withItems.get(name.getSimple()));
    if (validator.tables.selfReferences.contains(name)) {
      return validator.analysis.scan(
          workTables.computeIfAbsent(item.query, union -> workTable(item)));
    }
    Validated rows = validator.result(item.query);
    return item.withinRecursion
        ? rows
        : new Validated(
            new BoundQuery.Reused(rows.query(), rows.types(), item.number, item.materialized),
            rows.labels(),
            rows.samples());
  }

  /** The rows of the last round have the types of the first, except that text may grow. */
  private RelOptTable workTable(TableResolver.WithItem item) {
    List<Field> fields = new ArrayList<>();
    for (Field field : validator.result(((SqlCall) item.query).operand(0)).fields()) {
      boolean text = field.type().kind() == TypeKind.VARCHAR;
      fields.add(text ? new Field(field.name(), DataType.VARCHAR, true) : field);
    }
    RelDataType row = Types.rowType(validator.getTypeFactory(), fields);
    return validator.analysis.relOptTable(
        item.uniqueName, new ListTransientTable(item.uniqueName, row));
  }

  private Validated values(SqlCall values, SqlValidatorScope scope) {
    ExpressionValidator expressions = new ExpressionValidator(validator, scope, null);
    List<List<RexNode>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      rows.add(expressions.validateAll(((SqlCall) row).getOperandList()));
    }
    List<RexNode> samples = samples(rows, values);
    List<String> labels =
        IntStream.rangeClosed(1, samples.size()).mapToObj(i -> "column" + i).toList();
    return new Validated(
        new OpenEnds(validator.analysis.casts, samples).fit(new BoundQuery.Values(rows)),
        labels,
        samples);
  }

  private Validated setOperation(SqlCall operation) {
    List<Validated> written = operation.getOperandList().stream().map(validator::result).toList();
    if (SetOperations.isByName(operation) && workTables.containsKey(operation)) {
      throw SqlErrors.unsupported(operation.getParserPosition(), "BY NAME in a recursion");
    }
    List<Validated> inputs =
        SetOperations.isByName(operation)
            ? NameAlignment.align(written, validator.analysis)
            : written;
    List<RexNode> samples = samples(inputs.stream().map(Validated::samples).toList(), operation);
    List<String> labels = inputs.get(0).labels();
    boolean all = ((SqlSetOperator) operation.getOperator()).isAll();
    RelOptTable workTable = workTables.get(operation);
    if (workTable == null) {
      OpenEnds ends = new OpenEnds(validator.analysis.casts, samples);
      List<BoundQuery> queries = inputs.stream().map(input -> ends.fit(input.query())).toList();
      List<DataType> types = samples.stream().map(Casts::ownType).toList();
      return new Validated(
          new BoundQuery.SetOperation(operation.getKind(), all, queries, types), labels, samples);
    }
    List<DataType> types = Types.columnTypes(workTable.getRowType());
    for (int i = 0; i < types.size(); i++) {
      checkNothingIsRounded(labels.get(i), types.get(i), Types.of(samples.get(i)));
    }
    BoundQuery recursion =
        new BoundQuery.Recursion(inputs.get(0).query(), inputs.get(1).query(), all, workTable);
    return Validated.of(recursion, labels, types, validator.analysis.casts);
  }

  private static void checkNothingIsRounded(String column, DataType first, DataType later) {
    boolean finer = later.kind().isFloating() || later.scale() > first.scale();
    if ((Coercion.isExact(first) && finer)
        || (later.kind().hasNanos() && !first.kind().hasNanos())) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          "Recursive column \"%s\" starts as %s but goes on as %s; add a CAST"
              .formatted(column, first, later));
    }
  }

  /** The columns that hold the rows of a VALUES, or the inputs of a set operation. */
  private List<RexNode> samples(List<List<RexNode>> rows, SqlCall query) {
    String place = query.getKind().name();
    int width = rows.get(0).size();
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i).size() != width) {
        throw SqlErrors.at(
            query.<SqlNode>operand(i),
            ErrorCode.SYNTAX,
            "Each part of %s needs the same number of columns, but one has %d and another %d"
                .formatted(place, width, rows.get(i).size()));
      }
    }
    return IntStream.range(0, width)
        .mapToObj(i -> rows.stream().map(row -> row.get(i)).toList())
        .map(column -> Validated.sample(column, place, validator.analysis.casts))
        .toList();
  }
}
