package io.rangefold.jdbc;

import io.rangefold.engine.client.Statements.Expected;
import io.rangefold.engine.session.KeyRequest;
import io.rangefold.engine.session.Prepared;
import io.rangefold.engine.session.Session;
import io.rangefold.engine.statement.Rows;
import io.rangefold.jdbc.defaults.PreparedStatementDefaults;
import io.rangefold.jdbc.defaults.Unsupported;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.NestedValue;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that is compiled once and then run with the values of its parameters. */
final class JdbcPreparedStatement extends JdbcStatement implements PreparedStatementDefaults {
  /** Marks a parameter that has no value, which is not the same as NULL. */
  private static final Object UNSET = new Object();

  private final Session session;
  private final Prepared prepared;
  private final boolean wantsKeys;
  private final @Nullable Object[] parameters;
  private final LegacyTimes localTimes = new LegacyTimes(null);
  private List<@Nullable Object[]> batch = new ArrayList<>();

  JdbcPreparedStatement(JdbcConnection connection, String sql, @Nullable KeyRequest keys)
      throws SQLException {
    super(connection);
    Session opened = connection.session();
    session = opened;
    wantsKeys = keys != null;
    prepared =
        start(
            cancellation ->
                opened.prepare(
                    keys == null ? sql : opened.returning(sql, keys, cancellation), cancellation));
    parameters = new Object[prepared.parameterTypes().size()];
    clearParameters();
    setPoolable(true);
  }

  @Override
  public boolean execute() throws SQLException {
    run(Expected.EITHER);
    return getResultSet() != null;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    run(Expected.ROWS);
    return requireResult();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    run(Expected.COUNT);
    return getLargeUpdateCount();
  }

  private void run(Expected expected) throws SQLException {
    List<@Nullable Object> values = Arrays.asList(values());
    present(
        start(cancellation -> session.execute(expected.check(prepared), values, cancellation)),
        expected == Expected.COUNT || (wantsKeys && expected == Expected.EITHER));
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(values());
  }

  @Override
  public void clearBatch() {
    batch = new ArrayList<>();
  }

  /** Applies all of the batch or, if any row fails, none of it. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    checkOpen();
    List<@Nullable Object[]> rows = batch;
    clearBatch();
    try {
      Session.BatchOutcome outcome =
          start(
              cancellation ->
                  session.executeBatch(Expected.COUNT.check(prepared), rows, cancellation));
      if (outcome.total() instanceof Rows returned) {
        present(returned, true);
      }
      return outcome.counts();
    } catch (SQLException e) {
      throw batchFailure(e, new long[0]);
    }
  }

  private @Nullable Object[] values() throws SQLException {
    checkOpen();
    for (int i = 0; i < parameters.length; i++) {
      if (UNSET.equals(parameters[i])) {
        throw SqlExceptions.of(
            ErrorCode.MISSING_PARAMETER, "Parameter " + (i + 1) + " has no value");
      }
    }
    return parameters.clone();
  }

  @Override
  public void clearParameters() {
    Arrays.fill(parameters, UNSET);
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    set(number, value, localTimes);
  }

  @Override
  public void setConverted(int number, @Nullable Object value, int type, int scale)
      throws SQLException {
    DataType target = TargetTypes.of(type);
    if (value == null || type == Types.OTHER || type == Types.JAVA_OBJECT) {
      setObject(number, value);
    } else if (type == Types.ARRAY || type == Types.STRUCT) {
      setNested(number, value, type == Types.ARRAY ? TypeKind.LIST : TypeKind.STRUCT);
    } else if (target == null) {
      throw Unsupported.feature("The type " + type + " of java.sql.Types");
    } else {
      int index = SqlExceptions.index(number, parameters.length, "parameter");
      try {
        parameters[index] = convert(value, target, scale, typeOf(index).kind());
      } catch (RangefoldException e) {
        throw SqlExceptions.of(e.in("parameter " + number));
      }
    }
  }

  /** JDBC's code tells only the kind, so the value must tell the rest, or be text. */
  private void setNested(int number, Object value, TypeKind kind) throws SQLException {
    setObject(number, value);
    Object boxed = parameters[number - 1];
    if (boxed instanceof NestedValue nested
        ? nested.type().kind() != kind
        : !(boxed instanceof String)) {
      parameters[number - 1] = UNSET;
      throw Unsupported.feature("Converting a " + value.getClass().getTypeName() + " to a " + kind);
    }
  }

  private @Nullable Object convert(Object value, DataType target, int scale, TypeKind place)
      throws SQLException {
    if (target.kind() == TypeKind.DATE
        && value instanceof java.util.Date legacy
        && !(value instanceof Time)) {
      return localTimes.toSqlDate(legacy, place);
    }
    boolean zoned = target.kind().isZoned() || (target.kind().isTimestamp() && place.isZoned());
    // Frameworks name TIMESTAMP for either kind, and a wall clock would lose an hour that repeats.
    DataType type = zoned ? DataType.TIMESTAMPTZ : target;
    Object boxed = new JdbcValues(connection(), localTimes).toSql(value, type);
    return boxed == null
        ? null
        : TargetTypes.convert(boxed, type, scale, session.settings().timeZone());
  }

  /** The type that a parameter's place suggests. */
  private DataType typeOf(int index) {
    DataType type = prepared.parameterTypes().get(index);
    return prepared.meetsInstant(index) && !type.isNested() ? DataType.TIMESTAMPTZ : type;
  }

  @Override
  public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    set(number, value, new LegacyTimes(calendar));
  }

  @Override
  public void setTime(int number, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    set(number, value, new LegacyTimes(calendar));
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(number, value, new LegacyTimes(calendar));
  }

  private void set(int number, @Nullable Object value, LegacyTimes times) throws SQLException {
    int index = SqlExceptions.index(number, parameters.length, "parameter");
    try {
      parameters[index] = new JdbcValues(connection(), times).toSql(value, typeOf(index));
    } catch (RangefoldException e) {
      throw SqlExceptions.of(e.in("parameter " + number));
    }
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() {
    return prepared.returnsRows() ? new JdbcResultSetMetaData(prepared.fields()) : null;
  }

  @Override
  public ParameterMetaData getParameterMetaData() {
    return new JdbcParameterMetaData(prepared.parameterTypes());
  }

  @Override
  boolean executeText(String sql, Expected expected, @Nullable KeyRequest keys)
      throws SQLException {
    throw otherSql();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw otherSql();
  }

  private static SQLException otherSql() {
    return SqlExceptions.of(
        ErrorCode.INVALID_CALL, "A PreparedStatement runs only the SQL that it was prepared with");
  }
}
