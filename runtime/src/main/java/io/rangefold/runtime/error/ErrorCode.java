package io.rangefold.runtime.error;

/** Why a statement failed, with the SQLSTATE that JDBC reports for it. */
public enum ErrorCode {
  MISSING_PARAMETER("07001"),
  INVALID_INDEX("07009"),
  CONNECTION_CLOSED("08003"),
  MORE_THAN_ONE_ROW("21000"),
  VALUE_TOO_LONG("22001"),
  NULL_NOT_ALLOWED("22002"),
  NUMBER_OUT_OF_RANGE("22003"),
  INVALID_DATETIME("22007"),
  DATETIME_OUT_OF_RANGE("22008"),
  IDENTITY_EXHAUSTED("2200H"),
  DIVISION_BY_ZERO("22012"),
  INVALID_CAST("22018"),
  INVALID_ENCODING("22021"),
  INVALID_ARGUMENT("22023"),
  BAD_FILE("22P04"),
  /** A MERGE reached a clause with the action ERROR. */
  MERGE_REFUSED("23000"),
  NOT_NULL_VIOLATION("23502"),
  UNIQUE_VIOLATION("23505"),
  CHECK_VIOLATION("23514"),
  INVALID_CURSOR_STATE("24000"),
  INVALID_TRANSACTION_STATE("25000"),
  DEPENDENT_OBJECTS("2BP01"),
  /** A user function threw. */
  FUNCTION_FAILED("38000"),
  UNKNOWN_SCHEMA("3F000"),
  WRITE_CONFLICT("40001"),
  /** Class 42 rather than 0A000, on which HikariCP discards the connection. */
  UNSUPPORTED("42000"),
  ACCESS_DENIED("42501"),
  SYNTAX("42601"),
  DUPLICATE_COLUMN("42701"),
  AMBIGUOUS_NAME("42702"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_CONSTRAINT("42704"),
  UNGROUPED_COLUMN("42803"),
  TYPE_MISMATCH("42804"),
  WRONG_OBJECT_KIND("42809"),
  UNKNOWN_FUNCTION("42883"),
  GENERATED_ALWAYS("428C9"),
  UNKNOWN_TABLE("42P01"),
  ALREADY_EXISTS("42P07"),
  /** ON CONFLICT does not identify a key of its table. */
  UNKNOWN_KEY("42P10"),
  DISK_FULL("53100"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  CANCELLED("57014"),
  TIMED_OUT("57014"),
  IO("58030"),
  FILE_NOT_FOUND("58P01"),
  FILE_EXISTS("58P02"),
  /** A method was called at a time, or on a statement, that it does not suit. */
  INVALID_CALL("HY010"),
  /** A bug in Rangefold. */
  INTERNAL("XX000");

  private final String sqlState;

  ErrorCode(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }

  /** Whether a value caused the error, so that a plan which never looks at that value succeeds. */
  public boolean isDataError() {
    return sqlState.startsWith("22") || this == FUNCTION_FAILED;
  }
}
