package io.rangefold.engine.syntax;

import static java.util.Map.entry;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.NearMatch;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The names by which PostgreSQL and DuckDB know our types. */
final class TypeNames {
  private static final int FLOAT_BITS_OF_REAL = 24;
  private static final Map<String, DataType> TYPES = new TreeMap<>();

  static {
    for (Map.Entry<String, DataType> names :
        List.of(
            entry("BOOLEAN BOOL", DataType.BOOLEAN),
            entry("TINYINT INT1", DataType.TINYINT),
            entry("SMALLINT INT2 INT16 SHORT", DataType.SMALLINT),
            entry("INTEGER INT INT4 INT32", DataType.INTEGER),
            entry("BIGINT INT8 INT64 LONG", DataType.BIGINT),
            entry("HUGEINT", DataType.decimal(DataType.MAX_DIGITS, 0)),
            entry("REAL FLOAT4", DataType.REAL),
            entry("DOUBLE FLOAT FLOAT8", DataType.DOUBLE),
            entry("DECIMAL NUMERIC DEC", DataType.decimal(DataType.MAX_DIGITS, 9)),
            entry("VARCHAR TEXT STRING CHAR CHARACTER BPCHAR NVARCHAR", DataType.VARCHAR),
            entry("VARBINARY BINARY BLOB BYTEA", DataType.VARBINARY),
            entry("DATE", DataType.DATE),
            entry("TIME", DataType.TIME),
            entry("TIMESTAMP DATETIME", DataType.TIMESTAMP),
            entry("TIMESTAMPTZ", DataType.TIMESTAMPTZ),
            entry("TIMESTAMP_NS", DataType.TIMESTAMP_NS),
            entry("TIMESTAMPTZ_NS", DataType.TIMESTAMPTZ_NS),
            entry("UUID", DataType.UUID),
            entry("JSON JSONB", DataType.JSON),
            entry("INTERVAL", DataType.INTERVAL))) {
      for (String name : names.getKey().split(" ", -1)) {
        TYPES.put(name, names.getValue());
      }
    }
  }

  private TypeNames() {}

  /**
   * The type with this name.
   *
   * @param numbers what is in the parentheses after the name
   * @param zoned whether WITH TIME ZONE follows
   */
  static DataType resolve(SqlParserPos place, String name, List<Integer> numbers, boolean zoned) {
    String upper = name.toUpperCase(Locale.ROOT);
    DataType type = TYPES.get(upper);
    if (type == null) {
      throw SqlErrors.at(
          place,
          ErrorCode.UNSUPPORTED,
          "Unknown type \"" + name + '"' + NearMatch.hint(name, TYPES.keySet()));
    }
    if (zoned && (!type.kind().isTimestamp() || type.kind().isZoned())) {
      throw SqlErrors.unsupported(place, upper + " WITH TIME ZONE");
    } else if (type.kind().isTimestamp()) {
      return timestamp(place, type.kind(), numbers.isEmpty() ? 0 : numbers.get(0), zoned);
    } else if (numbers.isEmpty()) {
      return type;
    }
    int precision = numbers.get(0);
    return switch (type.kind()) {
      case DECIMAL -> decimal(place, precision, numbers.size() > 1 ? numbers.get(1) : 0);
      case VARCHAR -> new DataType(TypeKind.VARCHAR, precision, 0);
      case DOUBLE ->
          upper.equals("FLOAT") && precision <= FLOAT_BITS_OF_REAL ? DataType.REAL : type;
      default -> type;
    };
  }

  /** The type of the identity column that a word such as SERIAL declares; null for another word. */
  static @Nullable DataType serial(Token word) {
    return switch (word.image.toUpperCase(Locale.ROOT)) {
      case "SMALLSERIAL", "SERIAL2" -> DataType.SMALLINT;
      case "SERIAL", "SERIAL4" -> DataType.INTEGER;
      case "BIGSERIAL", "SERIAL8" -> DataType.BIGINT;
      default -> null;
    };
  }

  /** Whether a word before parentheses is the name of a nested kind. */
  static boolean isNested(String word) {
    return List.of("STRUCT", "ROW", "TUPLE", "MAP").contains(word.toUpperCase(Locale.ROOT));
  }

  static boolean hasNames(Token kind) {
    return !Expressions.isWord(kind, "map") && !Expressions.isWord(kind, "tuple");
  }

  static DataType nested(Token kind, List<String> names, List<DataType> types) {
    if (!Expressions.isWord(kind, "map")) {
      return hasNames(kind) ? DataType.struct(names, types) : DataType.tuple(types);
    } else if (types.size() != 2) {
      throw SqlErrors.at(
          Expressions.position(kind), ErrorCode.SYNTAX, "MAP takes the types of a key and a value");
    }
    return DataType.map(types.get(0), types.get(1));
  }

  private static DataType timestamp(SqlParserPos place, TypeKind named, int digits, boolean zoned) {
    if (digits > 9) {
      throw SqlErrors.at(
          place, ErrorCode.SYNTAX, "A TIMESTAMP has at most 9 digits after the point");
    }
    return DataType.timestamp(zoned || named.isZoned(), digits > 6 || named.hasNanos());
  }

  private static DataType decimal(SqlParserPos place, int precision, int scale) {
    if (precision < 1 || precision > DataType.MAX_DIGITS || scale > precision) {
      throw SqlErrors.at(
          place,
          ErrorCode.SYNTAX,
          "A DECIMAL has from 1 to 38 digits, and its scale is at most their number");
    }
    return DataType.decimal(precision, scale);
  }
}
