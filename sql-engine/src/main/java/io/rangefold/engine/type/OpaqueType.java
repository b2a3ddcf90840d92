package io.rangefold.engine.type;

import io.rangefold.runtime.type.DataType;
import org.apache.calcite.sql.type.AbstractSqlType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A nested type, UUID or JSON as Calcite sees it: a scalar that it knows nothing of. Its own arrays
 * and rows would invite rules that flatten or compare them otherwise than we do.
 */
final class OpaqueType extends AbstractSqlType {
  final DataType type;

  OpaqueType(DataType type, boolean nullable) {
    super(SqlTypeName.OTHER, nullable, null);
    this.type = type;
    computeDigest();
  }

  @Override
  protected void generateTypeString(StringBuilder text, boolean withDetail) {
    text.append(type);
  }
}
