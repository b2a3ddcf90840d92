package io.rangefold.harness;

import static java.util.Objects.requireNonNull;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.logical.TableStatistics;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.Lex;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Translates SQL with Calcite's own parser, types and operators, and simplifies as little as it
 * can. Table a has 1,000 rows, b 100,000 and c 10; u and v have no statistics. All have the same
 * columns: id is the key, k has up to 10 values, and the others up to 1,000.
 */
public final class Queries {
  private static final SchemaPlus SCHEMA = Frameworks.createRootSchema(false);

  private static final SqlOperatorTable OPERATORS =
      SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(
          SqlLibrary.STANDARD, SqlLibrary.ORACLE);

  static {
    SCHEMA.add("a", new Counted(1000));
    SCHEMA.add("b", new Counted(100_000));
    SCHEMA.add("c", new Counted(10));
    SCHEMA.add("u", new Uncounted());
    SCHEMA.add("v", new Uncounted());
  }

  private Queries() {}

  /** The logical plan, with its subqueries as they are written, in a new Volcano planner. */
  public static RelNode logical(String sql) {
    JavaTypeFactoryImpl types = new JavaTypeFactoryImpl();
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    planner.addRelTraitDef(RelCollationTraitDef.INSTANCE);
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(
            CalciteSchema.from(SCHEMA), List.of(), types, CalciteConnectionConfig.DEFAULT);
    SqlValidator validator =
        SqlValidatorUtil.newValidator(
            OPERATORS, catalog, types, SqlValidator.Config.DEFAULT.withIdentifierExpansion(true));
    SqlToRelConverter.Config literally =
        SqlToRelConverter.config()
            .withRemoveSortInSubQuery(false)
            .addRelBuilderConfigTransform(
                builder -> builder.withSimplify(false).withAggregateUnique(true));
    RelOptCluster cluster = RelOptCluster.create(planner, new RexBuilder(types));
    return new Converter(validator, catalog, cluster, literally)
        .convertQuery(parse(sql.startsWith("FROM") ? "SELECT * " + sql : sql), true, true)
        .project();
  }

  private static SqlNode parse(String sql) {
    try {
      return SqlParser.create(sql, SqlParser.config().withLex(Lex.JAVA)).parseQuery();
    } catch (SqlParseException e) {
      throw new IllegalArgumentException(sql, e);
    }
  }

  /** Marks the readers of a WITH item, which is MATERIALIZED if that is its name. */
  private static final class Converter extends SqlToRelConverter {
    private final List<SqlWithItem> items = new ArrayList<>();

    Converter(
        SqlValidator validator,
        CalciteCatalogReader catalog,
        RelOptCluster cluster,
        Config config) {
      super(null, validator, catalog, cluster, StandardConvertletTable.INSTANCE, config);
    }

    @Override
    protected void convertFrom(
        Blackboard scope, @Nullable SqlNode from, @Nullable List<String> names) {
      super.convertFrom(scope, from, names);
      if (from instanceof SqlWithItem item && !item.recursive.booleanValue()) {
        items.add(item);
        boolean materialized = item.name.getSimple().equals("materialized");
        scope.setRoot(
            new Shared(requireNonNull(scope.root), items.indexOf(item), materialized), true);
      }
    }
  }

  private static class Uncounted extends AbstractTable implements ScannableTable {
    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder().add("id", SqlTypeName.INTEGER);
      List.of("k", "x", "y").forEach(name -> row.add(name, SqlTypeName.INTEGER).nullable(true));
      row.add("f", SqlTypeName.DOUBLE).nullable(true);
      row.add("s", SqlTypeName.VARCHAR).nullable(true);
      row.add("d", SqlTypeName.DATE).nullable(true);
      return row.add("t", SqlTypeName.TIMESTAMP).nullable(true).build();
    }

    @Override
    public Enumerable<Object[]> scan(DataContext context) {
      return Linq4j.emptyEnumerable();
    }
  }

  private static final class Counted extends Uncounted implements TableStatistics {
    private final double rows;

    Counted(double rows) {
      this.rows = rows;
    }

    @Override
    public double rowCount() {
      return rows;
    }

    @Override
    public ColumnStatistics column(int index) {
      double values = index == 0 ? rows : Math.min(rows, index == 1 ? 10 : 1000);
      return new ColumnStatistics(values, 0, 0, values);
    }

    @Override
    public List<ImmutableBitSet> keys() {
      return List.of(ImmutableBitSet.of(0));
    }
  }
}
