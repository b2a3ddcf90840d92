package io.rangefold.engine.syntax;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Gives a call inside {@code {fn ...}} the meaning that appendix C of JDBC specifies. */
final class JdbcFunctions {
  /** By name and number of arguments, the functions that we know by another name. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "log/1", "ln",
          "truncate/2", "trunc",
          "char/1", "chr",
          "concat/2", "||",
          "curdate/0", "current_date",
          "curtime/0", "localtime",
          "database/0", "current_database");

  private JdbcFunctions() {}

  /** Anything that JDBC does not define, or defines as we do, stays as it is. */
  static SqlNode translate(SqlNode value) {
    if (!Construct.CALL.matches(value)) {
      return value;
    }
    FunctionCall call = FunctionCall.from(value);
    SqlParserPos place = call.place();
    List<SqlNode> given = call.arguments();
    String signature = call.name() + "/" + given.size();
    String renamed = RENAMED.get(signature);
    if (renamed != null) {
      return FunctionCall.of(place, renamed, given);
    }
    return switch (signature) {
      case "length/1", "length/2" -> length(FunctionCall.of("rtrim", given.get(0)), given);
      case "char_length/2", "character_length/2" -> length(given.get(0), given);
      case "substring/4" -> substring(given);
      case "insert/4" ->
          FunctionCall.of("overlay", given.get(0), given.get(3), given.get(1), given.get(2));
      case "space/1" ->
          FunctionCall.of("repeat", SqlLiteral.createCharString(" ", place), given.get(0));
      case "dayofweek/1" ->
          Expressions.call(
              SqlStdOperatorTable.PLUS, value, SqlLiteral.createExactNumeric("1", place));
      case "user/0" -> SqlLiteral.createCharString("", place);
      case "convert/2" -> new Cast(given.get(0), type(given.get(1)), false).toNode();
      default -> value;
    };
  }

  /** {@code POSITION(part IN text, unit)}. */
  static SqlNode position(SqlNode part, SqlNode text, SqlNode unit) {
    return countsOctets(unit)
        ? FunctionCall.of("strpos", encode(text), encode(part))
        : FunctionCall.of("strpos", text, part);
  }

  private static SqlNode length(SqlNode text, List<SqlNode> given) {
    boolean octets = given.size() > 1 && countsOctets(given.get(1));
    return FunctionCall.of(octets ? "octet_length" : "length", text);
  }

  private static SqlNode substring(List<SqlNode> given) {
    boolean octets = countsOctets(given.get(3));
    SqlNode whole = octets ? encode(given.get(0)) : given.get(0);
    SqlNode part = FunctionCall.of("substring", whole, given.get(1), given.get(2));
    return octets ? FunctionCall.of("decode", part) : part;
  }

  private static SqlNode encode(SqlNode text) {
    return FunctionCall.of("encode", text);
  }

  private static boolean countsOctets(SqlNode unit) {
    return switch (word(unit)) {
      case "OCTETS" -> true;
      case "CHARACTERS" -> false;
      default -> throw SqlErrors.at(unit, ErrorCode.SYNTAX, "CHARACTERS or OCTETS is needed here");
    };
  }

  private static DataType type(SqlNode word) {
    String name = word(word).replaceFirst("^SQL_", "");
    return switch (name) {
      case "" ->
          throw SqlErrors.at(word, ErrorCode.SYNTAX, "A type, such as SQL_INTEGER, is needed here");
      case "BIT" -> DataType.BOOLEAN;
      case "NCHAR", "LONGVARCHAR", "LONGNVARCHAR", "CLOB", "NCLOB" -> DataType.VARCHAR;
      case "LONGVARBINARY" -> DataType.VARBINARY;
      case "TIMESTAMP_WITH_TIMEZONE" -> DataType.TIMESTAMPTZ;
      default -> TypeNames.resolve(word.getParserPosition(), name, List.of(), false);
    };
  }

  /** A bare word in capitals; empty for anything else. */
  private static String word(SqlNode node) {
    return node instanceof SqlIdentifier name && name.isSimple()
        ? name.getSimple().toUpperCase(Locale.ROOT)
        : "";
  }
}
