package io.rangefold.engine.validate;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A query's logical plan.
 *
 * @param fields the result's columns, whose names are labels and need not be unique
 */
public record AnalyzedQuery(RelNode plan, List<Field> fields, List<DataType> parameterTypes) {
  public double estimatedRows() {
    return plan.getCluster().getMetadataQuery().getRowCount(plan);
  }
}
