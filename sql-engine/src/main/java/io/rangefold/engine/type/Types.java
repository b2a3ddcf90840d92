package io.rangefold.engine.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the runtime's types and Calcite's. TIMESTAMPTZ is Calcite's TIMESTAMP WITH LOCAL
 * TIME ZONE, a timestamp with nanoseconds has the precision 9, and every interval is its INTERVAL
 * DAY TO SECOND, whatever fields the value has.
 */
public final class Types {
  private Types() {}

  public static RelDataTypeFactory newFactory() {
    return new SqlTypeFactoryImpl(TypeSystem.INSTANCE) {
      @Override
      public Charset getDefaultCharset() {
        return UTF_8;
      }

      @Override
      public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
        return type instanceof OpaqueType opaque
            ? canonize(new OpaqueType(opaque.type, nullable))
            : super.createTypeWithNullability(type, nullable);
      }

      /** Values that meet have been cast to one type. */
      @Override
      public @Nullable RelDataType leastRestrictive(
          List<RelDataType> types, SqlTypeMappingRule rule) {
        for (RelDataType type : types) {
          if (type instanceof OpaqueType) {
            return createTypeWithNullability(
                type, types.stream().anyMatch(RelDataType::isNullable));
          }
        }
        return super.leastRestrictive(types, rule);
      }

      /**
       * Calcite's own cache of row types is static, and keeps every label until the heap is full.
       */
      @Override
      protected RelDataType canonize(
          StructKind kind, List<String> names, List<RelDataType> types, boolean nullable) {
        List<RelDataTypeField> fields = new ArrayList<>(names.size());
        for (String name : names) {
          fields.add(new RelDataTypeFieldImpl(name, fields.size(), types.get(fields.size())));
        }
        return canonize(new RelRecordType(kind, fields, nullable));
      }
    };
  }

  public static DataType of(RexNode expression) {
    return toDataType(expression.getType());
  }

  /** The runtime's type. That of a bare NULL is INTEGER. */
  public static DataType toDataType(RelDataType type) {
    if (type instanceof OpaqueType opaque) {
      return opaque.type;
    } else if (type.getIntervalQualifier() != null) {
      return DataType.INTERVAL;
    }
    return switch (type.getSqlTypeName()) {
      case NULL -> DataType.INTEGER;
      case FLOAT -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      case CHAR -> DataType.VARCHAR;
      case VARCHAR -> new DataType(TypeKind.VARCHAR, Math.max(0, type.getPrecision()), 0);
      case BINARY -> DataType.VARBINARY;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          DataType.timestamp(
              type.getSqlTypeName() != SqlTypeName.TIMESTAMP,
              type.getPrecision() > TypeSystem.MICROSECOND_DIGITS);
      default -> DataType.of(TypeKind.valueOf(type.getSqlTypeName().name()));
    };
  }

  public static RelDataType toRelType(RelDataTypeFactory factory, DataType type, boolean nullable) {
    RelDataType converted =
        switch (type.kind()) {
          case DECIMAL ->
              factory.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
          case VARCHAR ->
              type.precision() == 0
                  ? factory.createSqlType(SqlTypeName.VARCHAR)
                  : factory.createSqlType(SqlTypeName.VARCHAR, type.precision());
          case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
              factory.createSqlType(
                  type.kind().isZoned()
                      ? SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
                      : SqlTypeName.TIMESTAMP,
                  type.kind().hasNanos()
                      ? TypeSystem.NANOSECOND_DIGITS
                      : TypeSystem.MICROSECOND_DIGITS);
          case INTERVAL ->
              factory.createSqlIntervalType(
                  new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO));
          case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, VARBINARY, DATE, TIME ->
              factory.createSqlType(SqlTypeName.valueOf(type.kind().name()));
          case UUID, JSON, LIST, STRUCT, MAP -> new OpaqueType(type, nullable);
        };
    return factory.createTypeWithNullability(converted, nullable);
  }

  public static RelDataType rowType(RelDataTypeFactory factory, List<Field> fields) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (Field field : fields) {
      row.add(field.name(), toRelType(factory, field.type(), field.nullable()));
    }
    return row.build();
  }

  public static List<DataType> columnTypes(RelDataType row) {
    return Field.types(fields(row));
  }

  public static List<Field> fields(RelDataType row) {
    return row.getFieldList().stream()
        .map(
            field ->
                new Field(
                    field.getName(), toDataType(field.getType()), field.getType().isNullable()))
        .toList();
  }
}
