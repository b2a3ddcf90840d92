package io.rangefold.engine.validate;

import io.rangefold.engine.syntax.Construct;
import io.rangefold.engine.syntax.FunctionCall;
import io.rangefold.engine.syntax.Generators;
import io.rangefold.engine.syntax.Queries;
import io.rangefold.engine.syntax.SqlErrors;
import io.rangefold.engine.syntax.StatementLimits;
import io.rangefold.engine.syntax.TableName;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Copies a query for Calcite's validator, which changes what it is given, and meanwhile finds what
 * each name in a FROM clause means. Every table, view, file, function call and WITH item gets a
 * unique name in the copy, with the name that was written as its alias.
 */
final class TableResolver extends SqlShuttle {
  /** A WITH item, while it is in scope. */
  static final class WithItem {
    final String name;
    final String uniqueName;
    final int number;

    /** Whether it may read a recursion's work table, and so must be computed anew each round. */
    final boolean withinRecursion;

    final boolean materialized;

    SqlNode query;
    boolean open;
    boolean recursive;

    WithItem(SqlWithItem item, int number, boolean withinRecursion) {
      this.name = item.name.getSimple();
      this.uniqueName = name + "#" + number;
      this.number = number;
      this.withinRecursion = withinRecursion;
      this.materialized = Queries.isMaterialized(item);
      this.query = item.query;
    }
  }

  final CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
  final Map<String, Validated> relations = new HashMap<>();
  final Map<String, WithItem> withItems = new HashMap<>();
  final Set<SqlNode> selfReferences = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Map<String, TableName> storedNames = new HashMap<>();
  private final Analysis analysis;
  private final Deque<WithItem> inScope = new ArrayDeque<>();
  private int depth;

  TableResolver(Analysis analysis) {
    this.analysis = analysis;
  }

  /** A name by which a query that is yet to be resolved can read these rows. */
  SqlIdentifier register(Validated relation, SqlParserPos place) {
    // No name that is written can hold a line break.
    String name = "\n" + analysis.newNumbers(1);
    relations.put(name, relation);
    schema.add(
        name,
        new AbstractTable() {
          @Override
          public RelDataType getRowType(RelDataTypeFactory factory) {
            return Types.rowType(factory, relation.fields());
          }
        });
    return new SqlIdentifier(name, place);
  }

  /** As {@link #register(Validated, SqlParserPos)}, for the rows of a table or view. */
  SqlIdentifier register(TableName stored, Validated relation, SqlParserPos place) {
    SqlIdentifier name = register(relation, place);
    storedNames.put(name.getSimple(), analysis.namespace.qualify(stored));
    return name;
  }

  /**
   * The qualified name of a resolved FROM item that is a table or view under its own name; else
   * null.
   */
  @Nullable TableName storedName(SqlNode item) {
    TableName stored =
        SqlUtil.stripAs(item) instanceof SqlIdentifier name
            ? storedNames.get(name.getSimple())
            : null;
    return stored != null && stored.name().equalsIgnoreCase(SqlValidatorUtil.alias(item))
        ? stored
        : null;
  }

  SqlNode resolve(SqlNode node) {
    return Objects.requireNonNull(node.accept(this));
  }

  /** Brings the items of a resolved WITH into scope again, for all that is resolved from now on. */
  void reopen(SqlWith with) {
    for (SqlNode item : with.withList) {
      inScope.push(Objects.requireNonNull(withItems.get(((SqlWithItem) item).name.getSimple())));
    }
  }

  @Override
  public SqlNode visit(SqlCall call) {
    analysis.cancellation.check();
    if (call instanceof SqlWith with) {
      return with(with);
    }
    StatementLimits.checkDepth(++depth, call.getParserPosition());
    List<@Nullable SqlNode> operands = new ArrayList<>(call.getOperandList());
    for (int i = 0; i < operands.size(); i++) {
      SqlNode operand = operands.get(i);
      if (operand != null) {
        boolean isFrom = call instanceof SqlSelect && i == SqlSelect.FROM_OPERAND;
        operands.set(i, isFrom ? from(operand) : resolve(operand));
      }
    }
    depth--;
    return call instanceof SqlBasicCall
        ? new SqlBasicCall(call.getOperator(), operands, call.getParserPosition())
        : call.getOperator().createCall(call.getParserPosition(), operands);
  }

  private SqlNode from(SqlNode item) {
    SqlNode resolved = resolveItem(item);
    String function =
        Generators.isGenerator(item) ? Generators.nameOf(item) : analysis.generatorItems.get(item);
    if (function != null) {
      analysis.generatorItems.put(resolved, function);
    }
    return resolved;
  }

  private SqlNode resolveItem(SqlNode item) {
    if (item instanceof SqlJoin join) {
      StatementLimits.checkDepth(++depth, join.getParserPosition());
      SqlNode left = from(join.getLeft());
      SqlNode right = from(join.getRight());
      SqlNode condition = join.getCondition() == null ? null : resolve(join.getCondition());
      depth--;
      return Queries.join(
          join.getParserPosition(),
          left,
          join.isNatural(),
          join instanceof SqlAsofJoin,
          join.getJoinType(),
          right,
          condition);
    }
    SqlNode source = SqlUtil.stripAs(item);
    String alias = SqlValidatorUtil.alias(item);
    if (source.isA(SqlKind.QUERY) || source.getKind() == SqlKind.LATERAL) {
      // Calcite would name the only column of an aliased VALUES after the alias.
      SqlNode query =
          resolve(
              alias != null && source.getKind() == SqlKind.VALUES
                  ? Queries.selectAll(source)
                  : source);
      return alias == null ? query : Queries.as(query, alias);
    }
    try {
      String name = alias != null ? alias : defaultAlias(source);
      return Queries.as(Generators.isCall(source) ? function(source, name) : table(source), name);
    } catch (RangefoldException e) {
      throw SqlErrors.locate(e, source.getParserPosition());
    }
  }

  /** A function's name, or a file's without its folder and extensions. */
  private static String defaultAlias(SqlNode source) {
    return source instanceof SqlLiteral path
        ? path.getValueAs(String.class).replaceFirst("(?s).*[/\\\\]", "").replaceFirst("\\..*", "")
        : Generators.call(source).name();
  }

  private SqlIdentifier table(SqlNode source) {
    SqlParserPos place = source.getParserPosition();
    if (source instanceof SqlLiteral literal) {
      String path = literal.getValueAs(String.class);
      return register(scan(path, analysis.namespace.file(path)), place);
    }
    SqlIdentifier name = (SqlIdentifier) source;
    if (relations.containsKey(name.names.get(0))) {
      return new SqlIdentifier(name.names.get(0), place);
    }
    for (WithItem item : inScope) {
      if (name.isSimple() && item.name.equalsIgnoreCase(name.getSimple())) {
        SqlIdentifier reference = new SqlIdentifier(item.uniqueName, place);
        if (item.open) {
          item.recursive = true;
          selfReferences.add(reference);
        }
        return reference;
      }
    }
    TableName stored = analysis.tableName(name);
    return register(stored, stored(stored, name), place);
  }

  private Validated stored(TableName name, SqlIdentifier written) {
    Table table = analysis.namespace.table(name);
    if (table != null) {
      return scan(name.name(), table);
    }
    Namespace.ViewQuery view = analysis.namespace.view(name);
    if (view != null) {
      return analysis.view(written, view);
    }
    List<String> known = new ArrayList<>(analysis.namespace.namesLike(name));
    inScope.forEach(item -> known.add(item.name));
    throw new RangefoldException(
        ErrorCode.UNKNOWN_TABLE,
        "Unknown table \"" + name + '"' + NearMatch.hint(name.toString(), known));
  }

  private SqlNode function(SqlNode source, String alias) {
    SqlNode macro = MacroCall.inFrom(source, analysis);
    if (macro != null) {
      return resolve(macro);
    }
    FunctionCall call = Generators.call(source);
    Table table =
        Construct.CALL.matches(source) ? new TableFunctionCall(call, analysis).table() : null;
    return table == null
        ? SqlStdOperatorTable.LATERAL.createCall(
            call.place(), resolve(Generators.query(source, alias)))
        : register(scan(call.name(), table), call.place());
  }

  private Validated scan(String name, Table table) {
    return analysis.scan(analysis.relOptTable(name, table));
  }

  private SqlNode with(SqlWith with) {
    List<SqlNode> items = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlNode node : with.withList) {
      SqlWithItem written = (SqlWithItem) node;
      if (!names.add(written.name.getSimple())) {
        throw SqlErrors.at(
            written.name, ErrorCode.AMBIGUOUS_NAME, "WITH names \"" + written.name + "\" twice");
      }
      StatementLimits.checkDepth(++depth, written.getParserPosition());
      items.add(withItem(written));
    }
    SqlNode body = resolve(Queries.require(with.body));
    items.forEach(item -> inScope.pop());
    depth -= items.size();
    return Queries.with(items, body);
  }

  private SqlNode withItem(SqlWithItem written) {
    boolean withinRecursion = inScope.stream().anyMatch(item -> item.open);
    WithItem item = new WithItem(written, analysis.newNumbers(1), withinRecursion);
    withItems.put(item.uniqueName, item);
    SqlNodeList columns = Objects.requireNonNull(written.columnList);
    if (written.recursive.booleanValue() && written.query.getKind() == SqlKind.UNION) {
      item.query = recursion(item, (SqlCall) written.query, columns);
    } else {
      item.query = resolve(Queries.renameColumns(written.query, columns));
      inScope.push(item);
    }
    SqlParserPos place = written.getParserPosition();
    return new SqlWithItem(
        place,
        new SqlIdentifier(item.uniqueName, place),
        null,
        item.query,
        SqlLiteral.createBoolean(item.recursive, place));
  }

  /** Only the last part of the UNION sees the item's own name. */
  private SqlNode recursion(WithItem item, SqlCall union, SqlNodeList columns) {
    SqlParserPos place = union.getParserPosition();
    List<SqlNode> parts = union.getOperandList();
    List<SqlNode> seeds = Util.skipLast(parts);
    SqlNode seed =
        seeds.size() == 1 ? seeds.get(0) : new SqlBasicCall(union.getOperator(), seeds, place);
    SqlNode resolvedSeed = resolve(Queries.renameColumns(seed, columns));
    inScope.push(item);
    item.open = true;
    SqlNode step = resolve(Util.last(parts));
    item.open = false;
    return new SqlBasicCall(union.getOperator(), List.of(resolvedSeed, step), place);
  }
}
