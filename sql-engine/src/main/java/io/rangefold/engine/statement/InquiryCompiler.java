package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.InformationSchema;
import io.rangefold.engine.catalog.ListedTable;
import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.physical.PlanBuilder;
import io.rangefold.engine.statement.Action.Control;
import io.rangefold.engine.statement.Action.Read;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.engine.validate.Analyzer;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.function.Function;

/** Plans SHOW and DESCRIBE. */
record InquiryCompiler(Binder binder, Analyzer analyzer) {
  /** Any other statement is taken to concern the session. */
  Action compile(Statement statement) {
    if (statement instanceof Statement.ShowTables) {
      return listing(InformationSchema.TABLE_NAMES, InformationSchema::tableNames);
    } else if (statement instanceof Statement.Describe describe) {
      return listing(
          InformationSchema.DESCRIPTION,
          snapshot -> InformationSchema.describe(describe.table(), snapshot));
    } else if (statement instanceof Statement.DescribeQuery describe) {
      List<Field> fields = analyzer.query(describe.query()).fields();

      return listing(InformationSchema.DESCRIPTION, snapshot -> InformationSchema.describe(fields));
    } else if (statement instanceof Statement.ShowOption show) {
      return new Control(List.of(new Field(show.name(), DataType.VARCHAR, false)));
    }
    return new Control(List.of());
  }

  private Read listing(List<Field> fields, Function<Snapshot, ListedTable> list) {
    int place = binder.listing(list);
    return new Read(
        fields,
        new Deferred(
            Field.types(fields),
            query -> ((ListedTable) query.bound(PlanBuilder.TABLES).get(place)).scan()));
  }
}
