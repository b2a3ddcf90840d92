package io.rangefold.engine.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rangefold.engine.syntax.Statement.IfExists;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.error.SqlPosition;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ParserTest {
  @Test
  void keysAreCollectedFromColumnsAndFromTheTable() {
    Statement.CreateTable table =
        (Statement.CreateTable)
            Parser.parse(
                """
                CREATE OR REPLACE TEMP TABLE temp.t (
                  key INT PRIMARY KEY, Value NUMERIC(5) DEFAULT 1 + 2 NOT NULL,
                  time TIMESTAMP(3) WITH TIME ZONE, CONSTRAINT u UNIQUE (Value, time));
                """);
    assertThat(table.name()).isEqualTo(new TableName("temp", "t"));
    assertThat(table.ifExists()).isEqualTo(IfExists.REPLACE);
    assertThat(table.constraints())
        .containsExactly(
            new Statement.Key(null, List.of("key"), true),
            new Statement.Key("u", List.of("Value", "time"), false));
    assertThat(table.columns())
        .extracting(Statement.ColumnDefinition::type)
        .containsExactly(DataType.INTEGER, DataType.decimal(5, 0), DataType.TIMESTAMPTZ);
    assertThat(table.columns().get(1).notNull()).isTrue();
    assertThat(table.columns().get(1).defaultValue().text()).isEqualTo("1 + 2");
  }

  @Test
  void copyTakesOptionsInEitherForm() {
    Statement expected =
        new Statement.CopyFrom(
            TableName.unqualified("t"),
            List.of("a"),
            "f",
            Map.of("format", "csv", "header", true, "delimiter", ";"));
    assertThat(Parser.parse("COPY t (a) FROM 'f' (FORMAT CSV, HEADER, DELIMITER ';')"))
        .isEqualTo(expected);
    assertThat(Parser.parse("COPY t (a) FROM 'f' WITH CSV HEADER DELIMITER AS ';'"))
        .isEqualTo(expected);
  }

  @Test
  void everySpellingOfTheTimeZoneSettingIsOne() {
    for (String sql :
        List.of("SET TIME ZONE 'UTC'", "SET TimeZone TO 'UTC'", "set time_zone=UTC")) {
      assertThat(Parser.parse(sql)).isEqualTo(new Statement.SetOption("time_zone", "UTC"));
    }
  }

  @Test
  void parametersAreCountedOutsideQuotes() {
    assertThat(Parser.countParameters("SELECT ?, '?', ? -- ?")).isEqualTo(2);
    assertThat(Parser.countParameters("SELECT $3, $1, $3")).isEqualTo(3);
  }

  @Test
  void syntaxErrorsPointAtTheirCause() {
    assertError("SELECT 1\n\tFROM WHERE", "at \"WHERE\"", 2, 7);
    assertError("SELECT 1 +", "the statement is incomplete", 1, 10);
    assertError("SELECT 'abc", "string that is never closed", 1, 8);
    assertError("SELECT 1 /* abc", "comment that is never closed", 1, 10);
    assertError("SELECT 1 @ 2", "character that SQL does not use", 1, 10);
    assertError("SELECT 0x1F", "number \"0x1F\"", 1, 8);
    assertError("SELECT 1; SELECT 2", "only one statement", 1, 11);
    assertError("SELECT order FROM t", "write it in double quotes", 1, 8);
  }

  @Test
  void deepNestingIsRefused() {
    for (String opener : List.of("(", "NOT ", "- ", "f(", "(SELECT * FROM ", "CASE WHEN ")) {
      assertThat(failure("SELECT " + opener.repeat(100_000) + "x").code())
          .isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }
  }

  private static void assertError(String sql, String reason, int line, int column) {
    RangefoldException error = failure(sql);
    assertThat(error.code()).isEqualTo(ErrorCode.SYNTAX);
    assertThat(error.reason()).contains(reason);
    assertThat(error.position()).isEqualTo(new SqlPosition(line, column));
  }

  private static RangefoldException failure(String sql) {
    return catchThrowableOfType(RangefoldException.class, () -> Parser.parse(sql));
  }
}
